namespace Store;

public sealed class Table<T> : IDisposable
{
    public int Size() => 0;

    void IDisposable.Dispose()
    {
    }
}

public record Row(int Id);
