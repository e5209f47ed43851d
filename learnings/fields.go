package learnings

import (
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

func scalarOf(node *yaml.Node) (string, error) {
	if node.Kind != yaml.ScalarNode {
		return "", errors.New("want one value; put it in quotes")
	}
	return node.Value, nil
}

// scalarField is a field with one value, which is left out when it is zero.
func scalarField[T comparable](key string, value *T, write func(T) *yaml.Node, read func(string) (T, error)) field {
	return field{
		key: key,
		get: func() *yaml.Node {
			if *value == *new(T) {
				return nil
			}
			return write(*value)
		},
		set: func(node *yaml.Node) error {
			text, err := scalarOf(node)
			if err == nil {
				*value, err = read(text)
			}
			return err
		},
	}
}

// or makes the field write empty where it would be left out.
func (f field) or(empty func() *yaml.Node) field {
	get := f.get
	f.get = func() *yaml.Node {
		if node := get(); node != nil {
			return node
		}
		return empty()
	}
	return f
}

func (f field) orPlain(value string) field {
	return f.or(func() *yaml.Node { return plainNode(value) })
}

func (f field) orEmptyText() field { return f.or(func() *yaml.Node { return textNode("") }) }

func (f field) orEmptyList() field {
	return f.or(func() *yaml.Node { return &yaml.Node{Kind: yaml.SequenceNode} })
}

func asIs(text string) (string, error) { return text, nil }

func textField(key string, value *string) field { return scalarField(key, value, textNode, asIs) }

func intField(key string, value *int) field {
	return scalarField(key, value, func(n int) *yaml.Node { return plainNode(strconv.Itoa(n)) }, func(text string) (int, error) {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return 0, fmt.Errorf("%q is not a whole number", text)
		}
		return int(n), nil
	}).orPlain("0")
}

func boolField(key string, value *bool) field {
	return scalarField(key, value, func(bool) *yaml.Node { return plainNode("true") }, func(text string) (on bool, err error) {
		if plainNode(text).Decode(&on) != nil {
			return false, fmt.Errorf("%q is neither true nor false", text)
		}
		return on, nil
	})
}

// timeField reads a time that makes no sense as no time, and leaves its text in the file.
func timeField(key string, value *time.Time) field {
	write := func(at time.Time) *yaml.Node { return plainNode(at.UTC().Format(time.RFC3339Nano)) }
	return scalarField(key, value, write, func(text string) (at time.Time, _ error) {
		if plainNode(text).Decode(&at) == nil && at.UTC().Year() >= 1 && at.UTC().Year() < 9999 {
			return at.UTC(), nil
		}
		return time.Time{}, nil
	})
}

// listField is a field with a list, which is left out when empty. A lone item reads as a list of one.
func listField[T any](key string, list *[]T, item func(*T) field) field {
	return field{
		key: key,
		get: func() *yaml.Node {
			if len(*list) == 0 {
				return nil
			}
			node := &yaml.Node{Kind: yaml.SequenceNode}
			for i := range *list {
				node.Content = append(node.Content, item(&(*list)[i]).orEmptyText().get())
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

func textsField(key string, list *[]string) field {
	return listField(key, list, func(text *string) field { return textField("", text) })
}

func mappingField(key string, fields []field) field {
	return field{
		key: key,
		get: func() *yaml.Node { return mappingOf(fields) },
		set: func(node *yaml.Node) error { return readFields(node, fields) },
	}
}
