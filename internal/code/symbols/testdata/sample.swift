public protocol Store {
    func size() -> Int
}

@MainActor final class Table: Store {
    class func open() -> Table {
        Table()
    }
}

let limit = 3
