package thesaurus

import "bytes"

// MarshalBinary is Bytes, for encoders such as gob.
func (t *Thesaurus) MarshalBinary() ([]byte, error) { return t.Bytes(), nil }

// UnmarshalBinary is FromBytes on a copy of data, for a Thesaurus that is not yet in use.
func (t *Thesaurus) UnmarshalBinary(data []byte) error {
	opened, err := FromBytes(bytes.Clone(data))
	if err == nil {
		*t = *opened
	}
	return err
}
