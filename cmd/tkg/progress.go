package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressDelay keeps the bar from flashing up for work that is over at once.
const progressDelay = 300 * time.Millisecond

// indexProgress returns a callback that draws a bar on a terminal, and one that clears it.
func indexProgress() (update func(done, total int64), finish func()) {
	return progressBar("indexing", progressbar.OptionShowBytes(true))
}

// miningProgress is indexProgress for the files that are mined.
func miningProgress() (update func(done, total int), finish func()) {
	draw, finish := progressBar("mining", progressbar.OptionShowCount())
	if draw == nil {
		return nil, finish
	}
	return func(done, total int) { draw(int64(done), int64(total)) }, finish
}

func progressBar(description string, units progressbar.Option) (update func(done, total int64), finish func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	start := time.Now()
	var bar *progressbar.ProgressBar
	update = func(done, total int64) {
		if bar == nil && time.Since(start) > progressDelay {
			bar = progressbar.NewOptions64(total,
				progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(description), units,
				progressbar.OptionThrottle(80*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set64(done)
		}
	}
	return update, func() {
		if bar != nil {
			_ = bar.Finish()
			bar = nil
		}
	}
}
