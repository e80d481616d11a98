package analysis

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// finding reads "type|attribute|message|function|code".
func finding(spec string) *hints.Finding {
	part := strings.Split(spec, "|")
	text := "package p\n\nfunc " + part[3] + "() {\n\t" + part[4] + "\n}\n"
	at := strings.LastIndex(text, part[4])
	return &hints.Finding{
		Rule: "rule", Severity: hints.Warning, Type: part[0], Attribute: part[1], Message: part[2],
		Span: workspace.NewFile("p.go", "p", text).Range(at, at+1),
	}
}

func TestNewFindings(t *testing.T) {
	for name, c := range map[string]struct {
		old, now []string
		want     []int
	}{
		"moved":             {[]string{"t||m|Create|a()"}, []string{"t||m|helper|a( )"}, nil},
		"edited":            {[]string{"t||m|Create|a()"}, []string{"t||m|Create|a(ctx)"}, nil},
		"line in message":   {[]string{"t||see line 4|Create|a()"}, []string{"t||see line 9|Create|a()"}, nil},
		"type renamed":      {[]string{"data.x_a||in x_a|Read|a()"}, []string{"data.x_b||in x_b|Read|a()"}, nil},
		"rewritten":         {[]string{"t|size|m|Create|a()"}, []string{"t|size|n|helper|b()"}, nil},
		"one for another":   {[]string{"t||m|Create|a()"}, []string{"t||m|Update|b()"}, []int{0}},
		"another attribute": {[]string{"t|size|m|Create|a()"}, []string{"t|name|m|Create|a()"}, []int{0}},
		"a longer list":     {[]string{"t||lacks a|Read|a()"}, []string{"t||lacks a, b|Read|a()"}, []int{0}},
		"copied":            {[]string{"t||m|Update|a()"}, []string{"t||m|Create|a()", "t||m|Update|a()"}, []int{0}},
		"copied to a type":  {[]string{"u|id|m|Read|a()"}, []string{"t|id|m|Read|a()", "u|id|m|Read|a()"}, []int{0}},
	} {
		var old, now []*hints.Finding
		for _, spec := range c.old {
			old = append(old, finding(spec))
		}
		for _, spec := range c.now {
			now = append(now, finding(spec))
		}
		var got []int
		for _, f := range NewFindings(old, now) {
			got = append(got, slices.Index(now, f))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: findings %v are new, want %v", name, got, c.want)
		}
	}
}

func TestAHintThatBecomesAWarningIsNew(t *testing.T) {
	hint, warning := []*hints.Finding{finding("t|a|m|f|a()").AtMost(hints.Hint)}, []*hints.Finding{finding("t|a|m|f|a()")}
	if len(NewFindings(hint, warning)) != 1 || len(NewFindings(warning, hint)) != 0 {
		t.Error("only the more severe finding is new")
	}
}
