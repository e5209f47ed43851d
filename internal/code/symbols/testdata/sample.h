namespace store {
  using Key = int;

  class LIB_API Table final : public Base {
  public:
    int size() const { return 0; }
  };
}
