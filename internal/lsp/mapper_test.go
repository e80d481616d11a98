package lsp

import (
	"math/rand/v2"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestMapper(t *testing.T) {
	for _, test := range []struct {
		before, after   string
		onDisk          bool
		line, character uint32
		clamped         bool // the position is not the offset's own
	}{
		{before: "", after: ""},
		{before: "a\né😀", after: "x", line: 1, character: 3},
		{before: "a\r\nb\rc", after: "\r\n", line: 2, character: 1},
		{before: "a\n", line: 1},
		{before: "\xff\xfe", after: "x", character: 2},
		{before: "\ufeffab", after: "c", onDisk: true, character: 2},
		{before: "\ufeffab", after: "c", character: 3},
		{before: "ab", after: "\r\ncd", character: 99, clamped: true},
		{before: "ab\ncd", line: 99, clamped: true},
		{before: "a", after: "😀", character: 2, clamped: true},
	} {
		m, p := newMapper(test.before+test.after, test.onDisk), protocol.Position{Line: test.line, Character: test.character}
		if got := m.offset(p); got != len(test.before) {
			t.Errorf("%+v: got offset %d", test, got)
		}
		if got := m.position(len(test.before)); got != p && !test.clamped {
			t.Errorf("%+v: got position %v", test, got)
		}
	}
}

func textEdits(before, after string) []protocol.TextEdit {
	v := &view{docs: &documents{}}
	return v.converter().textEdits(edit.FileChange{Old: &workspace.File{Text: before}, New: after})
}

func TestTextEditsAreSmall(t *testing.T) {
	got := string(rawJSON(textEdits("one é\r\ntwo\r\nthree\r\n", "one è\r\ntwo\r\nthrice\r\n")))
	want := `[{"range":{"start":{"line":0,"character":4},"end":{"line":0,"character":5}},"newText":"è"},` +
		`{"range":{"start":{"line":2,"character":3},"end":{"line":2,"character":4}},"newText":"ic"}]`
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestTextEditsGiveTheNewText(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", "é", "è", "😀", "😁", "\n", "\r\n"}
	text := func() string {
		var b strings.Builder
		for range random.IntN(12) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 2000 {
		before, after := text(), text()
		if got := applyEdits(before, textEdits(before, after)); got != after {
			t.Fatalf("%q to %q gave %q", before, after, got)
		}
	}
}
