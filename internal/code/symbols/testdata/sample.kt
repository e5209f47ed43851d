sealed interface Job

enum class Mode { FAST }

private tailrec fun walk(n: Int) {
}

fun <T> (suspend () -> T).start() {
}
