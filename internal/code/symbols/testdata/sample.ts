export interface Row {}

export abstract class Table<T> {
  merge<U extends T>(
    other: U,
  ): void {}
}
