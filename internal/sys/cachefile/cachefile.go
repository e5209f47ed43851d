// Package cachefile stores small disposable caches. A file that is missing, damaged or of another
// format reads as absent, and one that cannot be written is skipped: caches change only speed.
//
// A file is its payload followed by 8 bytes: the XXH3 of the payload XOR that of the format's name.
package cachefile

import (
	"encoding/binary"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

const maxSize = 2 << 30

// Load returns the payload saved at path under format, a name that changes whenever the payload's
// layout or meaning does.
func Load(path, format string) (*Decoder, bool) {
	data, err := safefile.Read(path, maxSize)
	if err != nil {
		return nil, false
	}
	return verified(data, format)
}

func verified(data []byte, format string) (*Decoder, bool) {
	if len(data) < 8 {
		return nil, false
	}
	payload, sum := data[:len(data)-8], data[len(data)-8:]
	if binary.LittleEndian.Uint64(sum) != checksum(payload, format) {
		return nil, false
	}
	return NewDecoder(payload), true
}

// Save stores what was encoded, for Load.
func Save(path, format string, payload *Encoder) {
	_ = Put(path, payload.Bytes, binary.LittleEndian.AppendUint64(nil, checksum(payload.Bytes, format)))
}

// Put replaces path with the parts, private to the user. Unlike safefile.Write it does not wait for
// the disk, so the content must carry a checksum.
func Put(path string, parts ...[]byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "*.tmp")
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err == nil {
			_, err = file.Write(part)
		}
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

func checksum(payload []byte, format string) uint64 {
	return xxh3.Hash(payload) ^ xxh3.HashString(format)
}
