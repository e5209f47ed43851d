package searchcore

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

func highlighted(chunk Chunk) string {
	var marked []string
	for _, mark := range chunk.Highlights {
		marked = append(marked, chunk.Content[mark[0]:mark[1]])
	}
	return strings.Join(marked, " ")
}

func TestWordsAreFoundHoweverTheyAreWritten(t *testing.T) {
	for _, c := range []struct{ text, query, marked string }{
		{`puts("\nquota\texceeded");`, "quota exceeded", "quota exceeded"},
		{`open("C:\new\table")`, "table new", "new table"},
		{`"\u4f59\u989d\u4e0d\u8db3"`, "余额不足", `\u4f59 \u989d \u4e0d \u8db3`},
		{`title=\u00dcberweisung`, "uberweisung", `\u00dcberweisung`},
		{"# 결제를 취소한다", "결제 취소", "결제를 취소한다"},
		{"# 결제 취소", "결제를 취소합니다", "결제 취소"},
		{"# 결제취소 시 값을 지운다", "취소 값", "결제취소 값을"},
		{"# 결제 취소", "결제취소", "결제 취소"},
		{"# token을 갱신", "tokens", "token"},
		{"# 決済をキャンセルする", "キャンセル 処理", "キャンセル"},
		{"# Überweisung", "uberweisung", "Überweisung"},
		{"# Überweisung", "Ueberweisung", "Überweisung"},
		{"# Ueberweisung", "Überweisung", "Ueberweisung"},
		{"# uberweisung", "Überweisung", "uberweisung"},
		{"# Ueberweisung wird gebucht", "uberweisung", "Ueberweisung"},
		{"def prüfeGröße():", "groesse pruefe", "prüfe Größe"},
		{"# crédit", "credit", "crédit"},
		{"# credit", "crédit", "credit"},
		{"# Проверка пароля", "пароль", "пароля"},
		{"# Rechnungen prüfen", "Rechnung senden", "Rechnungen"},
		{"# alte Häuser", "haus alt", "alte Häuser"},
		{"# validações", "validação", "validações"},
		{"# validación", "validar", "validación"},
	} {
		engine := openTexts(t, map[string]string{"z.py": c.text, "a.py": "def unrelated(): pass"})
		result := must(engine.Search(Request{Query: c.query}))(t)
		if len(result.Chunks) != 1 || highlighted(result.Chunks[0]) != c.marked || result.Corrections != nil {
			t.Errorf("%q in %q: got %+v, %v", c.query, c.text, result.Chunks, result.Corrections)
		}
	}
}

func TestAnInflectionIsFoundBesideTheWordItself(t *testing.T) {
	engine := openTexts(t, map[string]string{"a.py": "# Rechnungen", "z.py": "# Rechnung"})
	chunks := must(engine.Search(Request{Query: "rechnung senden"}))(t).Chunks
	if len(chunks) != 2 || chunks[0].Source != "z.py" {
		t.Errorf("got %+v", chunks)
	}
}

func TestAKoreanTermOfTheGraphIsFoundBeforeAParticle(t *testing.T) {
	engine := openTexts(t, map[string]string{"z.py": "class Refund: pass"})
	result := must(engine.Search(Request{Query: "환불을 처리", Vocabulary: graphOf([]string{"refund", "환불"})}))(t)
	if len(result.Chunks) != 1 || len(result.Concepts) != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestAWordThatOccursNowhereIsCorrected(t *testing.T) {
	engine := openTexts(t, map[string]string{
		"z.py": "def reconcile(): pass\nclass SessionStore: configuration = state = fatture = документ",
		"a.py": "reconcile()",
	})
	//nolint:misspell // the typos are the input
	for typed, want := range map[string]string{
		"reconcle": "[{reconcle reconcile}]", "reconicle": "[{reconicle reconcile}]",
		"erconcile": "[{erconcile reconcile}]", "reconsile": "[{reconsile reconcile}]",
		"SesionStore": "[{sesion session}]", "store configuratoin": "[{configuratoin configuration}]",
		"confugurtion": "[{confugurtion configuration}]", "дкоумент": "[{дкоумент документ}]",
		"fattura": "[{fattura fatture}]", "econcile": "[]", "stale session": "[]",
		"sesions state": "[{sesions session}]", "session2": "[]",
	} {
		result := must(engine.Search(Request{Query: typed}))(t)
		if got := fmt.Sprint(result.Corrections); got != want || want != "[]" && result.Chunks[0].Source != "z.py" {
			t.Errorf("%s: got %s and %+v, want %s", typed, got, result.Chunks, want)
		}
	}
}

func TestUTF16AndByteOrderMarks(t *testing.T) {
	for _, mark := range []string{"\xff\xfe", "\xfe\xff", "\xef\xbb\xbf"} {
		text := safefile.EncodeLike([]byte(mark), "using A;\r\npublic class WideProvider {} // é\r\n")
		engine := openTexts(t, map[string]string{"a.cs": string(text)})
		chunks := must(engine.Search(Request{Query: "WideProvider"}))(t).Chunks
		if len(chunks) != 1 || chunks[0].Line != 2 || chunks[0].Definition != "WideProvider" {
			t.Errorf("%q: got %+v", mark, chunks)
		}
		lines, _, _ := grepLines(engine, GrepRequest{Patterns: []string{"^using|é"}})
		if got := strings.Join(lines, ""); got != "a.cs:1:using A;\ra.cs:2:public class WideProvider {} // é\r" {
			t.Errorf("%q: got %q", mark, got)
		}
	}
}
