typedef void (*visit)(void *item);
typedef int compare(int a,
                    int b);

struct list {
  int size;
};

typedef struct {
  int x;
} point;

static struct list *
make(void)
{
  return 0;
}
