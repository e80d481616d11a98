package edit

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestMixedLineEndsStay(t *testing.T) {
	for old, want := range map[string]string{
		"package p\r\n\r\n// F.\nfunc f() {\r\n\tg()\r\n}\n": "package p\r\n\r\n// F.\nfunc f() {\r\n\th()\r\n\tg()\r\n}\n",
		"package p\n\n// F.\r\nfunc f() {\n\tg()\r\n}":       "package p\n\n// F.\r\nfunc f() {\n\th()\n\tg()\r\n}",
	} {
		file := workspace.NewFile("p.go", "p", old)
		file.Local = true
		at := strings.Index(old, "g()")
		files, err := new(Change).InsertBefore(file.Range(at, at+3), "h()").Render()
		if err != nil || files[0].New != want {
			t.Errorf("got %+v, %v, want %q", files, err, want)
		}
	}
}
