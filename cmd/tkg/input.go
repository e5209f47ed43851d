package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"
)

// textArgument returns the arguments as one text, or else standard input, up to one byte past limit.
func textArgument(c *cli.Context, args []string, limit int64) (string, error) {
	if len(args) > 0 {
		return strings.Join(args, " "), nil
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", usageError(c, errors.New("give the text as an argument or on standard input"), false)
	}
	var text strings.Builder
	if info, err := os.Stdin.Stat(); err == nil {
		text.Grow(int(min(info.Size(), limit)))
	}
	_, err := io.Copy(&text, io.LimitReader(os.Stdin, limit+1))
	return text.String(), err
}
