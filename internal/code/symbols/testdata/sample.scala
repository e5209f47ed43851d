package store

sealed trait Row

object Table {
  type Id = Int

  def open(path: String): Row = {
    load(path)
  }
}
