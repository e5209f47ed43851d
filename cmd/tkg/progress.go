package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressDelay keeps the bar from flashing up for work that is over at once.
const progressDelay = 300 * time.Millisecond

func indexProgress() (update func(done, total int64), finish func()) {
	return progressBar[int64]("indexing", progressbar.OptionShowBytes(true))
}

func historyProgress() (update func(done, total int64), finish func()) {
	return progressBar[int64]("reading history", progressbar.OptionShowCount())
}

func miningProgress() (update func(done, total int), finish func()) {
	return progressBar[int]("mining", progressbar.OptionShowCount())
}

// progressBar returns a callback that draws a bar on a terminal, and one that clears it.
func progressBar[N int | int64](title string, units progressbar.Option) (update func(done, total N), finish func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	start := time.Now()
	var bar *progressbar.ProgressBar
	update = func(done, total N) {
		if bar == nil && time.Since(start) > progressDelay {
			bar = progressbar.NewOptions64(int64(total),
				progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(title), units,
				progressbar.OptionThrottle(80*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set64(int64(done))
		}
	}
	return update, func() {
		if bar != nil {
			_ = bar.Finish()
			bar = nil
		}
	}
}
