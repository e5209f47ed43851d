export class Table {
  get size() {
    return 0
  }

  async insert(
    row,
  ) {
    check(
      row,
    )
  }
}

export const open = (path) => new Table(path)
