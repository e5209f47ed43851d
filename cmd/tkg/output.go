package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}
}

// switchFlag is an on-or-off flag. Names after the first are aliases.
func switchFlag(usage string, names ...string) cli.Flag {
	return &cli.BoolFlag{Name: names[0], Aliases: names[1:], Usage: usage, DisableDefaultText: true}
}

// printJSON prints value indented.
func printJSON[T any](value T) error { return encodeJSON(value, "  ") }

// printJSONLine prints value on one line.
func printJSONLine[T any](value T) error { return encodeJSON(value, "") }

func encodeJSON[T any](value T, indent string) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// remark tells the user something that is not a result.
func remark(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "tkg: "+format+"\n", args...)
}

// counted returns "1 file" or "2 files".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
