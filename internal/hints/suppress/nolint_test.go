package suppress

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func findingIn(text string) *hints.Finding {
	file := workspace.NewFile("/m/p.go", "m", text)
	at := strings.Index(text, "BAD")
	return &hints.Finding{Rule: "one", Span: file.Range(at, at+3)}
}

func TestNolintSyntax(t *testing.T) {
	for comment, want := range map[string]bool{
		"//nolint:tfpf":                   true,
		"//nolint:tfpf // why":            true,
		"// nolint: errcheck , TFPF//why": true,
		"//nolint:all,tfpf":               true,
		"//nolint":                        false,
		"//nolint // tfpf":                false,
		"//nolint:all // tfpf":            false,
		"//nolint:errcheck // not,tfpf":   false,
		"//nolint:tfpf why":               false,
		"//nolint:tfpflint":               false,
		"//NOLINT:tfpf":                   false,
		"// why //nolint:tfpf":            false,
		"/*nolint:tfpf*/":                 false,
		`+ "//nolint:tfpf"`:               false,
	} {
		if got := Silences(findingIn(clause + "var a = BAD " + comment + "\n")); got != want {
			t.Errorf("%s: got %t", comment, got)
		}
	}
}

func TestNolintScope(t *testing.T) {
	for text, want := range map[string]bool{
		"//nolint:tfpf\npackage p\n\nvar a = BAD\n":                                       true,
		"//nolint:tfpf\n\npackage p\n\nvar a = BAD\n":                                     false,
		clause + "// f is.\n//\n//nolint:tfpf\nfunc f() {\n\tBAD()\n}\n":                  true,
		clause + "//nolint:tfpf\r\n// More.\r\nfunc f() {\r\n\tBAD()\r\n}\r\n":            true,
		clause + "//nolint:tfpf\nfunc f() {}\nfunc g() { BAD() }\n":                       false,
		clause + "func f() { //nolint:tfpf\n\tBAD()\n}\n":                                 false,
		clause + "func f() {\n//nolint:tfpf\n\tBAD()\n}\n":                                false,
		clause + "func f() {\n\t//nolint:tfpf\n\tif ok {\n\t\tBAD()\n\t}\n}\n":            true,
		clause + "var m = M{\n\t//nolint:tfpf\n\t\"a\": A{\n\t\tBAD: 1,\n\t},\n}\n":       true,
		clause + "var m = M{\n\t//nolint:tfpf\n\t\"a\": A{},\n\t\"b\": BAD,\n}\n":         false,
		clause + "//nolint:tfpf\n//nolint:errcheck\nvar a = BAD\n":                        true,
		clause + "//nolint:errcheck\n//nolint:tfpf\nvar a = BAD\n":                        false,
		clause + "//nolint:tfpf\nfunc f() {\n\tBAD()\n}\n\nfunc halfTyped() {\n\tif x.\n": true,
		clause + "var a = 1 //nolint:tfpf\n\nvar b = 2\nvar c = BAD\n":                    false,
		"packag p\n\n//nolint:tfpf\nvar a = 1\nvar b = BAD\n":                             false,
		"\uFEFF" + clause + "//nolint:tfpf\nfunc f() {\n\tBAD()\n}\n//nolint:tfpf":        true,
	} {
		if got := Nolinted(findingIn(text)); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestNolintAtAnAlias(t *testing.T) {
	f := findingIn(clause + "var a = BAD\nvar b = 1 //nolint:tfpf\n")
	f.Aliases = []workspace.Span{{}, f.Span.File.Line(4)}
	if got := NolintedAt(f); len(got) != 1 || got[0] != f.Aliases[1] {
		t.Errorf("got %v, want the alias", got)
	}
}
