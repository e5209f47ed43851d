public @interface Marked {
}

enum Mode {
    FAST {
        void run() {}
    };

    public Mode delete(int from) {
        return this;
    }
}
