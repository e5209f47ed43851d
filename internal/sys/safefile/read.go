// Package safefile is how tkg touches files that matter: bounded reads that cannot hang, writes
// that are whole or absent, and locks that die with their process.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	// ErrTooLarge marks input past its limit.
	ErrTooLarge = errors.New("too large")
	// ErrNotRegular marks a folder, FIFO or device where a file was expected.
	ErrNotRegular = errors.New("not a regular file")
)

// Open is os.Open, but does not wait for a FIFO's writer.
func Open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Read returns a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) { return ReadInto(nil, path, limit) }

// ReadInto is Read using buf's memory when it is large enough.
func ReadInto(buf []byte, path string, limit int64) ([]byte, error) {
	// O_NONBLOCK keeps a FIFO from hanging the open. os.Open would add five system calls a file.
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == nil {
		buf, err = readRegular(buf, fd, limit)
		_ = syscall.Close(fd)
	} else if errors.Is(err, syscall.ENOTDIR) { // nothing exists under a file
		err = syscall.ENOENT
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return buf, nil
}

func readRegular(buf []byte, fd int, limit int64) ([]byte, error) {
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return nil, ErrNotRegular
	}
	if stat.Size > limit {
		return nil, tooLarge(limit)
	}
	buf = slices.Grow(buf[:0], int(stat.Size))
	for len(buf) < int(stat.Size) {
		n, err := syscall.Read(fd, buf[len(buf):stat.Size])
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return nil, err
		case n == 0:
			return buf, nil
		default:
			buf = buf[:len(buf)+n]
		}
	}
	return buf, nil
}

// ReadAll drains a stream, such as standard input, of at most limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	var buf bytes.Buffer
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			buf.Grow(int(min(info.Size(), limit)) + bytes.MinRead)
		}
	}
	if _, err := buf.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(buf.Len()) > limit {
		return nil, tooLarge(limit)
	}
	return buf.Bytes(), nil
}

// ReadText is Read followed by Text.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	return Text(data), err
}

// Text drops a byte-order mark and decodes the UTF-16 that one announces. Other bytes pass as they are.
func Text(data []byte) []byte {
	if len(data) > 0 && data[0] < 0xEF { // no mark, so spare the copy
		return data
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these decoders replace, and never fail
	return text
}

func tooLarge(limit int64) error {
	if limit >= 1<<20 {
		return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	}
	return fmt.Errorf("%w: the limit is %d KiB", ErrTooLarge, limit>>10)
}
