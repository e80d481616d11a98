package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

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
		"moved":                           {[]string{"t||m|Create|a()"}, []string{"t||m|helper|a( )"}, nil},
		"edited":                          {[]string{"t||m|Create|a()"}, []string{"t||m|Create|a(ctx)"}, nil},
		"line in message":                 {[]string{"t||see line 4|Create|a()"}, []string{"t||see line 9|Create|a()"}, nil},
		"type renamed":                    {[]string{"data.x_a||in x_a|Read|a()"}, []string{"data.x_b||in x_b|Read|a()"}, nil},
		"renamed in Go too":               {[]string{"t|id|m|(t) Read|a()"}, []string{"u|id|m|(u) Read|a()"}, nil},
		"cured, and made in another type": {[]string{"t|id|m|(t) Read|a()", "u||n|f|b()"}, []string{"u|id|m|(u) Read|a()", "u||n|f|b()"}, []int{0}},
		"rewritten":                       {[]string{"t|size|m|Create|a()"}, []string{"t|size|n|helper|b()"}, nil},
		"one for another":                 {[]string{"t||m|Create|a()"}, []string{"t||m|Update|b()"}, []int{0}},
		"another attribute":               {[]string{"t|size|m|Create|a()"}, []string{"t|name|m|Create|a()"}, []int{0}},
		"a longer list":                   {[]string{"t||lacks a|Read|a()"}, []string{"t||lacks a, b|Read|a()"}, []int{0}},
		"copied":                          {[]string{"t||m|Update|a()"}, []string{"t||m|Create|a()", "t||m|Update|a()"}, []int{0}},
		"copied to a type":                {[]string{"u|id|m|Read|a()"}, []string{"t|id|m|Read|a()", "u|id|m|Read|a()"}, []int{0}},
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

func TestOnlyWhatIsAddedSetsTheSeverity(t *testing.T) {
	create, update := hints.Occurrence{Via: "Create"}, hints.Occurrence{Via: "Update", Severity: hints.Hint, Message: "maybe"}
	old, now := finding("t|a|m|f|a()").Occurs(create), finding("t|a|m|f|a()").Occurs(create, update)
	got := NewFindings([]*hints.Finding{old}, []*hints.Finding{now})
	if len(got) != 1 || got[0].Severity != hints.Hint || got[0].Message != "maybe" || now.Severity != hints.Warning {
		t.Errorf("got %+v from %+v", got, now)
	}
}

func TestARelatedPlaceIsNoOccurrence(t *testing.T) {
	old, now := finding("t|a|m|f|a()"), finding("t|a|m|f|a()")
	now.Relate(now.Span.File.Line(1), "it is here too")
	if got := NewFindings([]*hints.Finding{old}, []*hints.Finding{now}); len(got) != 0 {
		t.Errorf("got %+v", got[0])
	}
}

func TestManyFindingsAlikeAreComparedQuickly(t *testing.T) {
	const n, limit = 50_000, 10 * time.Second // comparing each with each takes far longer
	one, findings := finding("t||m|f|a()"), make([]*hints.Finding, 2*n+1)
	for i := range findings {
		findings[i] = new(*one)
	}
	start := time.Now()
	if got := NewFindings(findings[:n], findings[n:]); len(got) != 1 || time.Since(start) > limit {
		t.Errorf("%d are new, after %v", len(got), time.Since(start))
	}
}

func TestOccurrencesOutnumberRelatedPlaces(t *testing.T) {
	shared := finding("t|a|m|f|a()")
	shared.Span.File.Local = true
	merged := func(types int) []*hints.Finding {
		var raw []*hints.Finding
		for i := range types {
			f := new(*shared)
			f.Type, f.Subject = fmt.Sprint("t", i), workspace.NewFile("t.go", "p", "package p\n").Line(1)
			raw = append(raw, f, f) // as when two paths reach it
		}
		return merge(raw)
	}
	const many = 200
	got := NewFindings(merged(many), merged(many+1))
	if len(got) != 1 || got[0].Type != fmt.Sprint("t", many) || len(got[0].Occurrences) != 1 {
		t.Errorf("got %+v", got)
	}
}
