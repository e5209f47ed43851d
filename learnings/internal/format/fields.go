package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// textNode holds a string. Several lines are written as a block when one can hold them exactly.
func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }),
		text != strings.TrimSpace(text), text == "<<", text == "=":
		node.Style = yaml.DoubleQuotedStyle
	case strings.Contains(text, "\n"):
		node.Style = yaml.LiteralStyle
	case slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(text)):
		node.Style = yaml.DoubleQuotedStyle // a boolean to YAML 1.1 readers
	}
	return node
}

func plainNode(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

// scalar is a field with one value, which is left out when it is zero.
func scalar[T comparable](key string, value *T, write func(T) *yaml.Node, read func(string) (T, error)) Field {
	return Field{
		key: key,
		get: func() *yaml.Node {
			if *value == *new(T) {
				return nil
			}
			return write(*value)
		},
		set: func(node *yaml.Node) (err error) {
			if node.Kind != yaml.ScalarNode {
				return errors.New("want one value; put it in quotes")
			}
			*value, err = read(node.Value)
			return err
		},
	}
}

// Plain is a field whose value prints as text that needs no quotes.
func Plain[T comparable](key string, value *T, read func(string) (T, error)) Field {
	return scalar(key, value, func(value T) *yaml.Node { return plainNode(fmt.Sprint(value)) }, read)
}

// Or makes the field write a piece of YAML, such as null or [], where it would be left out.
func (f Field) Or(empty string) Field {
	get := f.get
	f.get = func() *yaml.Node {
		switch empty {
		case "":
			return cmp.Or(get(), textNode(""))
		case "[]":
			return cmp.Or(get(), &yaml.Node{Kind: yaml.SequenceNode})
		}
		return cmp.Or(get(), plainNode(empty))
	}
	return f
}

// Text is a field with a string.
func Text(key string, value *string) Field {
	return Name(key, value, func(text string) string { return text })
}

// Name is a field with a string that has several spellings, and reads as the standard one.
func Name(key string, value *string, standard func(string) string) Field {
	return scalar(key, value, textNode, func(text string) (string, error) { return standard(text), nil })
}

// Int is a field with a whole number, which is always written.
func Int(key string, value *int) Field {
	return Plain(key, value, func(text string) (int, error) {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return 0, fmt.Errorf("%q is not a whole number", text)
		}
		return int(n), nil
	}).Or("0")
}

// Bool is a field that is left out when false.
func Bool(key string, value *bool) Field {
	return Plain(key, value, func(text string) (on bool, _ error) {
		if err := plainNode(text).Decode(&on); err != nil {
			return false, fmt.Errorf("%q is neither true nor false", text)
		}
		return on, nil
	})
}

// Time is a field that reads a time that makes no sense as no time, and leaves its text in the file.
func Time(key string, value *time.Time) Field {
	write := func(at time.Time) *yaml.Node { return plainNode(at.UTC().Format(time.RFC3339Nano)) }
	return scalar(key, value, write, func(text string) (at time.Time, _ error) {
		_ = plainNode(text).Decode(&at)
		if year := at.UTC().Year(); year < 1 || year >= 9999 {
			return time.Time{}, nil
		}
		return at.UTC(), nil
	})
}

// Derived is a field that follows from others, and so is written and never read.
func Derived(key string, value func() string) Field {
	return Field{key, func() *yaml.Node { return plainNode(value()) }, func(*yaml.Node) error { return nil }}
}

// List is a field with a list, which is left out when empty. A lone item reads as a list of one.
func List[T any](key string, list *[]T, item func(*T) Field) Field {
	return Field{
		key: key,
		get: func() *yaml.Node {
			if len(*list) == 0 {
				return nil
			}
			node := &yaml.Node{Kind: yaml.SequenceNode}
			for i := range *list {
				node.Content = append(node.Content, item(&(*list)[i]).Or("").get())
			}
			return node
		},
		set: func(node *yaml.Node) error {
			items := node.Content
			if node.Kind != yaml.SequenceNode {
				items = []*yaml.Node{node}
			}
			for _, child := range items {
				var value T
				if err := item(&value).set(child); err != nil {
					return err
				}
				*list = append(*list, value)
			}
			return nil
		},
	}
}

// Texts is a field with a list of strings.
func Texts(key string, list *[]string) Field {
	return List(key, list, func(text *string) Field { return Text("", text) })
}

// Mapping is a field that holds others.
func Mapping(key string, fields []Field) Field {
	return Field{
		key: key,
		get: func() *yaml.Node { return mappingOf(fields) },
		set: func(node *yaml.Node) error { return readFields(node, fields) },
	}
}
