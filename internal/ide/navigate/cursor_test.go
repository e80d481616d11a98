package navigate

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func FuzzSlot(f *testing.F) {
	for _, seed := range [][2]string{
		{"type m struct {\n\tGröße T `tfsdk:\"", "\n}\n"},
		{"type m struct {\n\tA T `json:\"a\" tfsdk:\"na", "me\"` // a\r\n}\n"},
		{"func f() {\n\tg(path.Root(\"a\").AtListIndex(h(0)).AtName(\"", "\n}\n"},
		{"func f() {\n\tpath.MatchRelative().AtParent().AtName(", ")\n}\n"},
		{"func f() {\n\t)).AtName(\"", ""},
		{"var v = path.Root(\"", "\")"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		before = "package p\n\n" + before
		file := workspace.NewFile("p.go", "p", before+after)
		s := slotAt(file, len(before))
		if s == nil {
			return
		}
		if !s.name.Contains(file.Range(len(before), len(before))) || restOfName.FindString(s.name.Text()) != s.name.Text() {
			t.Errorf("the slot %q is not a name around the cursor", s.name.Text())
		}
		above := before[:strings.LastIndexByte(before, '\n')+1]
		if mended := s.mend(); !strings.HasPrefix(mended, above) {
			t.Errorf("mending changed the lines above:\n%s", mended)
		}
	})
}
