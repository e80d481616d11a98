package reproduce

import (
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Test is a Go file with one acceptance test.
type Test struct {
	Path string // absolute, and free
	Name string
	Text string

	Constraint string // the build constraint that it runs under, such as "acceptance", or ""
	Missing    string // the package of the testing library, if the module does not have it yet
}

// ErrNeedsState is the reason that a trigger with a state has no acceptance test.
var ErrNeedsState = errors.New("its trigger starts from the state file of an older release, which an acceptance test cannot be given")

// AcceptanceTest writes the trigger of a finding, which must have one, as a test for a new file beside its type.
// Unsaved has the paths that an editor holds open, which may not be on disk yet.
func AcceptanceTest(r *analysis.Report, f *hints.Finding, unsaved []string) (*Test, error) {
	if f.Trigger.State != "" {
		return nil, ErrNeedsState
	}
	typ := typeOf(r, f)
	beside := fileOf(typ, f)
	s := site{snapshot: r.Snapshot, home: r.Snapshot.Package(beside.PkgPath), provider: localName(r, typ)}
	h, err := s.harness(providerOf(r, typ))
	if err != nil {
		return nil, err
	}
	test := s.name(beside, f, unsaved)
	text, err := format.Source([]byte(s.write(h, test.Name, preface(r, f), f.Trigger.Steps)))
	if err != nil {
		return nil, fmt.Errorf("the test would not parse: %w", err)
	}
	test.Text, test.Constraint = string(text), strings.TrimSpace(strings.TrimPrefix(h.constraint, "//go:build"))
	if r.Snapshot.Package(h.library) == nil {
		test.Missing = h.library
	}
	return test, nil
}

// typeOf returns the type of a finding, or an empty one for a finding that is about none, such as a function's.
func typeOf(r *analysis.Report, f *hints.Finding) *schemaindex.Type {
	if i := slices.IndexFunc(r.Types, func(t *schemaindex.Type) bool { return t.Address() == f.Type }); i >= 0 {
		return r.Types[i]
	}
	return &schemaindex.Type{}
}

// providerOf returns the provider that lists a type, or else the module's first, or nil.
func providerOf(r *analysis.Report, typ *schemaindex.Type) *schemaindex.Provider {
	if typ.Provider == nil && len(r.Providers) > 0 {
		return r.Providers[0]
	}
	return typ.Provider
}

// fileOf returns the file that is most the type's own. Types may share a struct, but seldom a constructor.
func fileOf(typ *schemaindex.Type, f *hints.Finding) *workspace.File {
	for _, s := range []workspace.Span{typ.Constructor, typ.Decl, typ.NameSpan} {
		if s.IsValid() && s.File.Local {
			return s.File
		}
	}
	return f.Span.File
}

// localName returns the name by which a configuration finds the type's provider.
func localName(r *analysis.Report, typ *schemaindex.Type) string {
	if prefix, _, _ := strings.Cut(typ.Name, "_"); prefix != "" {
		return prefix
	}
	if provider := providerOf(r, typ); provider != nil && provider.Name != "" {
		return provider.Name
	}
	return strings.TrimPrefix(path.Base(r.Snapshot.ModulePath), "terraform-provider-")
}

// name finds a path and a name that are both free. They have the same number, so that an earlier test which is
// still unsaved keeps its name too.
func (s site) name(beside *workspace.File, f *hints.Finding, unsaved []string) *Test {
	stem := strings.TrimSuffix(beside.Path, ".go") + "_" + strings.ReplaceAll(f.Rule, "-", "_")
	name := "TestAcc" + camel(strings.Replace(f.Type, s.provider+"_", "", 1)) + "_" + camel(f.Rule)
	for n, number := 1, ""; ; n++ {
		if n > 1 {
			number = "_" + strconv.Itoa(n)
		}
		test := &Test{Path: stem + number + "_test.go", Name: name + number}
		if _, err := os.Lstat(test.Path); err != nil && !slices.Contains(unsaved, test.Path) && !s.declares(test.Name) {
			return test
		}
	}
}

// camel turns "data.dns_zone" into "DataDnsZone".
func camel(text string) (name string) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		name += string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}
	return name
}

func (s site) write(h harness, name string, preface, steps []string) string {
	clause := cmp.Or(h.clause, s.home.Name+"_test")
	im := &importer{site: s, clause: clause, code: slices.Concat(h.factories, h.setUp, h.preCheck)}
	library := im.qualifier(h.library, "resource")

	var body strings.Builder
	body.WriteString(comment("//", slices.Concat([]string{name + " reproduces this:", ""}, preface)...))
	fmt.Fprintf(&body, "func %s(t *%sT) {\n", name, im.qualifier("testing", "testing"))
	if len(h.setUp) > 0 {
		body.WriteString(im.spell(h.setUp) + "\n")
	}
	fmt.Fprintf(&body, "%sTest(t, %[1]sTestCase{\n", library)
	if len(h.preCheck) > 0 {
		fmt.Fprintf(&body, "PreCheck: %s,\n", im.spell(h.preCheck))
	}
	fmt.Fprintf(&body, "%s: %s,\nSteps: []%sTestStep{\n", h.field, im.spell(h.factories), library)
	for _, step := range steps {
		fmt.Fprintf(&body, "{\nConfig: %s,\n},\n", literal("\n"+strings.TrimSpace(step)+"\n"))
	}
	body.WriteString("},\n})\n}\n")
	return fmt.Sprintf("%s\n\npackage %s\n\n%s\n%s", h.constraint, clause, im.declaration(), body.String())
}

// literal writes text as a raw string, where one can hold it.
func literal(text string) string {
	if strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
