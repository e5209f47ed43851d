package propose

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraphim/tkg/kgbuild"
)

func offered(root string, files map[string]string) (string, error) {
	for file, text := range files {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	offer, err := Find(context.Background(), kgbuild.DefaultGraph(root), Options{})
	var lines []string
	for _, proposal := range offer.Proposals {
		if concept, err := kgbuild.Parse(proposal.File, []byte(proposal.Markdown)); err != nil || len(concept.Named(kgbuild.DirectiveSynonyms)) != 1 {
			return "", fmt.Errorf("%q does not read back: %w", proposal.Markdown, err)
		}
		lines = append(lines, fmt.Sprintf("%s: %s = %s", proposal.Concept, proposal.Rule, strings.Join(slices.Sorted(slices.Values(proposal.Anchors)), " ")))
	}
	return strings.Join(lines, "\n"), err
}

func TestConcepts(t *testing.T) {
	scattered := map[string]string{"core/show.rs": "pub trait Show {}"}
	for i := range 21 {
		scattered[fmt.Sprintf("app/a%d.rs", i)] = fmt.Sprintf("pub struct Thing%d; impl Show for Thing%[1]d {}", i)
	}
	for i := range 70 {
		scattered["app/misc.rs"] += fmt.Sprintf("pub struct Other%d;\n", i)
	}
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a glob keeps to whole words": {
			map[string]string{"a.py": "class Auth: pass\nclass AuthToken: pass\nclass AuthScheme: pass\nclass Author: pass\n"},
			"auth: Auth[A-Z]*, Auth = Auth AuthScheme AuthToken",
		},
		"C's functions count": {
			map[string]string{"cookie.c": "void cookie_add(){}\nvoid cookie_flush(){}\nvoid cookie_load(){}\n", "util.c": "void other_thing(){}\n"},
			"cookie: cookie_* = cookie_add cookie_flush cookie_load",
		},
		"Go's interfaces are met by methods": {
			map[string]string{"a.go": "package a\ntype Render interface{ Draw() }\ntype Svg struct{}\nfunc (Svg) Draw() {}\ntype Png struct{}\nfunc (Png) Draw() {}\n"},
			"render: Render, impl Render = Png Render Svg",
		},
		"IStore and OAuth are one word each": {
			map[string]string{"a.cs": "public interface IStore {} public class DiskStore {} public class OAuthStore {}"},
			"store: *Store = DiskStore IStore OAuthStore",
		},
		"errors are no concept, even with a base class": {
			map[string]string{"a.py": "class AppError: pass\nclass AError(AppError): pass\nclass BError(AppError): pass\nclass CError(AppError): pass\n"},
			"",
		},
		"tests and examples make no concept": {
			map[string]string{"tests/a.rs": "pub struct Pool; pub struct APool; pub struct BigPool;", "examples/a.rs": "pub struct Cart; pub struct CartRow; pub struct BigCart;"},
			"",
		},
		"an interface counts its private implementations": {
			map[string]string{"a.cs": "public interface ISink {} class Console : ISink {} class Disk : ISink {} class Unrelated {}"},
			"sink: ISink, impl ISink = Console Disk ISink",
		},
		"a Ruby mixin is no interface": {
			map[string]string{"a.rb": "module Limits; end\n", "b.rb": "class Server\ninclude Limits\nend\nclass Client\ninclude Limits\nend\n"},
			"",
		},
		"the README's features come first, and a container is no subject": {
			map[string]string{
				"README.md": "It speaks SMTP.",
				"llist.c":   "void llist_a(){}\nvoid llist_b(){}\nvoid llist_c(){}\nvoid llist_d(){}\nvoid llist_e(){}\n",
				"cookie.c":  "void cookie_a(){}\nvoid cookie_b(){}\nvoid cookie_c(){}\nvoid cookie_d(){}\n",
				"smtp.c":    "void smtp_a(){}\nvoid smtp_b(){}\nvoid smtp_c(){}\n",
			},
			"smtp: smtp_* = smtp_a smtp_b smtp_c\ncookie: cookie_* = cookie_a cookie_b cookie_c cookie_d",
		},
		"a folder of benchmarks makes no concept, however deep": {
			map[string]string{"a/b/c/compile-benchmarks/a.rs": "pub struct Pool; pub struct APool; pub struct BigPool;"},
			"",
		},
		"files whose names start alike are a subject": {
			map[string]string{"web_hook_sender.rb": "class WebHookSender; end", "web_hook_signer.rb": "class WebHookSigner; end",
				"web_hook_retry.rb": "class WebHookRetry; end"},
			"web-hook: WebHook* = WebHookRetry WebHookSender WebHookSigner",
		},
		"a trait that unrelated types have is no concept": {scattered, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TKG_CACHE_DIR", t.TempDir())
			if got, err := offered(t.TempDir(), c.files); got != c.want || err != nil {
				t.Errorf("got %q, %v, want %q", got, err, c.want)
			}
		})
	}
}

// Whatever the names and folders are, what init writes must parse.
func TestOddNamesMakeValidConcepts(t *testing.T) {
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	word := rapid.SampledFrom([]string{"Pool", "Pools", "pool", "_", "$", "I", "O", "Émile", "İ", "会话", "2", "impl", "URL", "s"})
	identifier := rapid.Map(rapid.SliceOfN(word, 1, 3), func(words []string) string { return strings.Join(words, "") })
	folder := rapid.SampledFrom([]string{"pool", "a, b", "[x]{", "!x", "examples/a b", "é\nx", "会话", "x.y", "caf\xe9", strings.Repeat("long/", 60) + "pool"})
	rapid.Check(t, func(r *rapid.T) {
		files := map[string]string{}
		for range rapid.IntRange(1, 14).Draw(r, "classes") {
			files[folder.Draw(r, "folder")+"/a.ts"] += fmt.Sprintf("/** synonyms::a b c */\nexport class %s extends %s {}\n", identifier.Draw(r, "name"), identifier.Draw(r, "base"))
		}
		if _, err := offered(t.TempDir(), files); err != nil && !strings.Contains(err.Error(), "illegal byte sequence") { // macOS wants UTF-8 names
			r.Fatal(err)
		}
	})
}

func TestFirstSentence(t *testing.T) {
	for doc, want := range map[string]string{
		"Wraps a {@link Future#get the future}. More.\n<p>Later":              "Wraps a `Future#get`.",
		"<summary>\nMaps a <see cref=\"Row\"/> to &lt;T&gt;\n</summary>":      "Maps a `Row` to <T>.",
		"Either :class:`Option`\\s or ``args``.\n\nMore.":                     "Either `Option`s or `args`.",
		"Uses a <a\nhref=\"x\">breaker</a> or [Channel] or [[page]], e.g. X.": "Uses a breaker or Channel or page, e.g. X.",
		"Indexes items[0] by key\n@param key the key":                         "Indexes items[0] by key.",
		"TODO: write this up":        "",
		"Copyright 2020 the authors": "",
		"type a = b | c":             "",
		"Too short.":                 "",
	} {
		if got := firstSentence(doc); got != want {
			t.Errorf("%q: got %q, want %q", doc, got, want)
		}
	}
}
