defmodule Store.Table do
  @type t :: map
  @callback load(t) :: t

  def empty?(table) do
    size(table) == 0
  end
end
