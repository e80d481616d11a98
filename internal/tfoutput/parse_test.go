package tfoutput

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var (
	kindNames    = strings.Fields("Other InconsistentResult InconsistentFinalPlan InvalidPlan InvalidResult FailedConversion Panic UnsettledPlan")
	changeNames  = strings.Fields("Unstated Replaced Vanished Appeared Resized Reordered Retyped Concealed")
	classNames   = strings.Fields("Unshown Null Unknown Empty Zero Filled")
	failureNames = strings.Fields("OtherFailure UnhandledUnknown UnhandledNull FieldMismatch TypeMismatch MissingType BadTag")
)

func describe(problems []Problem) string {
	var b strings.Builder
	for _, p := range problems {
		words := []string{kindNames[p.Kind], p.Type, p.Address, p.Path.String(), p.Call}
		if p.Change != Unstated || p.After.Class != Unshown {
			words = append(words, changeNames[p.Change], classNames[p.Before.Class]+">"+classNames[p.After.Class])
		}
		if c := p.Conversion; c != nil {
			words = append(words, failureNames[c.Failure], map[bool]string{true: "reading"}[c.Reading], map[bool]string{true: "writing"}[c.Writing])
		}
		if p.Kind == Other {
			p.Says = p.Title
		}
		fmt.Fprintf(&b, "%s: %s\n", strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " "), p.Says)
		for _, f := range p.Stack {
			fmt.Fprintf(&b, "  %s %s %s:%d\n", f.Package, f.Function, f.File, f.Line)
		}
	}
	return b.String()
}

type sample struct{ name, output, want string }

func samples(t testing.TB, files ...string) (all []sample) {
	t.Helper()
	for _, file := range files {
		archive, err := txtar.ParseFile("testdata/" + file + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			output, want, _ := strings.Cut(string(f.Data), "=>\n")
			all = append(all, sample{f.Name, output, want})
		}
	}
	return all
}

// eachLine formats every line with its number, which stands for a clock.
func eachLine(format string) func(string) string {
	return func(text string) string {
		var b strings.Builder
		for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			b.WriteString(strings.NewReplacer("LINE", line, "N", fmt.Sprint(8+i)).Replace(format))
		}
		return b.String()
	}
}

var waysOfPasting = map[string]func(string) string{
	"as printed":        func(text string) string { return text },
	"gutter":            eachLine("│ LINE\n"),
	"colours":           eachLine("\x1b[31m│\x1b[0m \x1b[1mLINE\x1b[0m\n"),
	"colours on a page": eachLine("\ufffd[31m│\ufffd[0m ^[[1mLINE\ufffd[0m\n"),
	"wrong code page":   eachLine("Γöé LINE\r\n"),
	"carriage returns":  eachLine("LINE\r"),
	"double spaced":     eachLine("LINE\r\r\n"),
	"quotation":         eachLine("> > LINE\n"),
	"timestamps":        eachLine("test (1.9.x)\tRun tests\t2026-01-02T03:04:N.5Z │ LINE\n"),
	"touching margin":   eachLine("[03:04:N]LINE\n"),
	"container":         eachLine("runner-1  | LINE\n"),
	"debug log":         eachLine("2026-01-02T03:04:N [DEBUG] provider.terraform-provider-ex: LINE\n"),
	"issue":             func(text string) string { return "It fails:\n```\n" + text + "```\n" },
	"unbreakable space": func(text string) string { return strings.ReplaceAll(text, " ", "\u00a0") },
	"go test -json": func(text string) string {
		var b strings.Builder
		for line := range strings.Lines(text) {
			event, _ := json.Marshal(map[string]string{"Action": "output", "Output": "        " + line})
			fmt.Fprintf(&b, "%s\n", event)
		}
		return b.String()
	},
}

func TestEveryWayOfPasting(t *testing.T) {
	for _, s := range samples(t, "errors", "plans") {
		for way, paste := range waysOfPasting {
			if diff := cmp.Diff(s.want, describe(Parse(paste(s.output)))); diff != "" {
				t.Errorf("%s, %s:\n%s", s.name, way, diff)
			}
		}
	}
}

func TestLinesThatWereRunTogether(t *testing.T) {
	for _, s := range samples(t, "errors") {
		if diff := cmp.Diff(s.want, describe(Parse(eachLine("│ LINE ")(s.output)))); diff != "" {
			t.Errorf("%s:\n%s", s.name, diff)
		}
	}
}

func TestJSON(t *testing.T) {
	for _, s := range samples(t, "json") {
		if diff := cmp.Diff(s.want, describe(Parse(s.output))); diff != "" {
			t.Errorf("%s:\n%s", s.name, diff)
		}
	}
}

func TestASensitiveValueIsNotRepeated(t *testing.T) {
	got := describe(Parse(`{"resource_changes": [{"address": "ex_zone.a", "change": {"actions": ["update"],
"before": {"key": "secret"}, "after": {}, "after_unknown": {"key": true}, "before_sensitive": {"key": true}}}]}`))
	if want := "UnsettledPlan ex_zone ex_zone.a key Replaced Filled>Unknown: (sensitive value) -> (known after apply)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheFatalErrorOfAnotherProgram(t *testing.T) {
	if got := Parse("fatal error: the bucket does not exist\n"); len(got) > 0 {
		t.Errorf("got %s", describe(got))
	}
}

func resultError(mismatch string) string {
	return `When applying changes to ex_zone.a, provider "ex" produced an unexpected new value: .x: ` + mismatch + ".\n\nThis is a bug."
}

func TestMismatches(t *testing.T) {
	long := strings.Repeat("é", 200)
	for mismatch, want := range map[string]string{
		`was cty.True, but now cty.False`:                            `Replaced Filled>Zero: was true, but now false`,
		`was cty.NumberFloatVal(-1.5), but now null`:                 `Replaced Filled>Null: was -1.5, but now null`,
		`was null, but now cty.MustParseNumberVal("0.1")`:            `Replaced Null>Filled: was null, but now 0.1`,
		`was null, but now cty.SetValEmpty(cty.List(cty.String))`:    `Replaced Null>Empty: was null, but now []`,
		`was cty.MapValEmpty(cty.String), but now null`:              `Replaced Empty>Null: was {}, but now null`,
		`was cty.StringVal(<redacted>), but now null`:                `Replaced Filled>Null: was cty.StringVal(<redacted>), but now null`,
		`element "a b" has vanished`:                                 `Vanished Unshown>Unshown: element "a b" has vanished`,
		`new element 3 has appeared`:                                 `Appeared Unshown>Unshown: new element 3 has appeared`,
		`block count changed from 1 to 0`:                            `Resized Filled>Zero: block count changed from 1 to 0`,
		`wrong final value type: string required`:                    `Retyped Unshown>Unshown: wrong final value type`,
		`block count in plan (0) disagrees with count in config (2)`: `Resized Filled>Zero: block count in plan (0) disagrees with count in config (2)`,

		`count in plan (cty.NumberIntVal(2)) disagrees with count in config (cty.NumberIntVal(0))`: `Resized Zero>Filled: count in plan (2) disagrees with count in config (0)`,

		`was cty.StringVal("` + long + `a"), but now cty.StringVal("` + long + `b")`: `Replaced Filled>Filled: was ...` + long[:40] + `a", but now ...` + long[:40] + `b"`,
	} {
		if diff := cmp.Diff("InconsistentResult ex_zone ex_zone.a x "+want+"\n", describe(Parse(resultError(mismatch)))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTheMembersOfASetElement(t *testing.T) {
	p := Parse(resultError(`planned set element cty.ObjectVal(map[string]cty.Value{"id":cty.UnknownVal(cty.String).RefineNotNull(),
"note":cty.NullVal(cty.String), "ports":cty.ListVal([]cty.Value{cty.NumberIntVal(0)}),
"tags":cty.MapVal(map[string]cty.Value{"a":cty.StringVal("")})}) does not correlate with any element in actual`))[0]
	want := map[string]Value{
		"id":    unknown,
		"note":  null,
		"ports": {Class: Filled, Text: "[0]", Elements: []Value{{Class: Zero, Text: "0"}}},
		"tags":  {Class: Filled, Text: `{"a" = ""}`, Members: map[string]Value{"a": {Class: Empty, Text: `""`}}, IsMap: true},
	}
	if diff := cmp.Diff(want, p.Before.Members); diff != "" || p.Change != Vanished {
		t.Errorf("%s:\n%s", changeNames[p.Change], diff)
	}
}

// FuzzParse also reads each half of a text, as a careless copy would have it.
func FuzzParse(f *testing.F) {
	for _, s := range samples(f, "errors", "plans", "json") {
		f.Add(s.output)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, part := range []string{text, text[:len(text)/2], text[len(text)/2:]} {
			for _, p := range Parse(part) {
				if strings.Contains(p.Says, "\n") || (p.Kind == FailedConversion) != (p.Conversion != nil) {
					t.Errorf("%+v", p)
				}
			}
		}
	})
}
