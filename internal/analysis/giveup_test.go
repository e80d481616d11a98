package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// open loads a fixture.
func open(t *testing.T, source string) *module {
	t.Helper()
	s, err := workspace.Load(t.Context(), testprovider.New(t, source), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &module{t: t, snapshot: s}
}

func unfollowed(report *analysis.Report) (parts []string) {
	for _, t := range report.Types {
		parts = append(parts, t.Unfollowed...)
	}
	for _, gap := range report.Unfollowed {
		parts = append(parts, strings.Fields(gap.Span.Text())[1])
	}
	return slices.Compact(parts)
}

const (
	nameEntry = `"name": schema.StringAttribute{Required: true},` + "\n\n"
	endless   = " { for { } }\n"
)

func TestWhatIsGivenUpIsNamed(t *testing.T) {
	for want, source := range map[string]string{
		"Create":                      nameEntry + "func (r *thing) Create(context.Context, resource.CreateRequest, *resource.CreateResponse)" + endless,
		"Schema":                      "func (r *thing) Schema(context.Context, resource.SchemaRequest, *resource.SchemaResponse)" + endless,
		"its constructor or Metadata": nameEntry + "func (r *thing) Metadata(context.Context, resource.MetadataRequest, *resource.MetadataResponse)" + endless,
		"ConfigValidators":            nameEntry + "func (r *thing) ConfigValidators(context.Context) []resource.ConfigValidator" + endless,
		"UpgradeState":                nameEntry + "func (r *thing) UpgradeState(context.Context) map[int64]resource.StateUpgrader" + endless,
		"init()":                      nameEntry + "func init()" + endless,
		"(p":                          nameEntry + "func (p *exampleProvider) Resources(context.Context) []func() resource.Resource" + endless,
	} {
		if got := unfollowed(open(t, source).finds(analysis.Options{})); !slices.Equal(got, []string{want}) {
			t.Errorf("%q is named, want %q", got, want)
		}
	}
}

func TestARegistryThatWasLeftHalfFilledIsNotTakenForTheWhole(t *testing.T) {
	m := open(t, nameEntry+`var registry []func() resource.Resource

func init() {
	for range 1_000_000_000 {
	}
	registry = append(registry, NewThing)
}

func (p *exampleProvider) Resources(context.Context) []func() resource.Resource { return registry }
`)
	if report := m.finds(analysis.Options{}); len(report.Types) != 2 || len(report.Providers[0].Open) == 0 {
		t.Errorf("there are %d types, and the open lists are %v", len(report.Types), report.Providers[0].Open)
	}
}

func TestAVariableThatWasLeftHalfFilledIsNotTakenForTheWhole(t *testing.T) {
	// Create gives up in the middle of init. Delete must not then go on with the first value.
	m := open(t, nameEntry+`var key = "first"

func init() {
	for range 1_000_000_000 {
	}
	key = "name"
}

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	_, resp.State.Raw = key, req.Plan.Raw
}

func (r *thing) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var name types.String
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root(key), &name)...)
}
`)
	m.finds(analysis.Options{})
}

// replaceCheck gives a rule another check for the length of a test.
func replaceCheck(t *testing.T, name string, check func(*rules.Pass)) {
	rule := rules.Named(name)
	original := rule.Check
	t.Cleanup(func() { rule.Check = original })
	rule.Check = check
}

func TestARuleThatRunsOutOfBudgetIsNamedAndKeepsOnlyWhatItFinished(t *testing.T) {
	replaceCheck(t, "reserved-name", func(p *rules.Pass) {
		for attr := range p.Type.Attributes() {
			f := p.Report(attr.Key, attr, "found")
			for attr.Name == "second" { // until the budget ends it
				p.Flow.Create.Writes()[0].Values()
			}
			f.AtMost(hints.Hint)
		}
	})
	m := open(t, `"first": schema.StringAttribute{Required: true},
"second": schema.StringAttribute{Required: true},
"third": schema.StringAttribute{Required: true}, //tfpf:ignore reserved-name it is meant

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}
`)
	if got := unfollowed(m.finds(analysis.Options{}, "thing.go reserved-name hint")); !slices.Equal(got, []string{"the rule reserved-name"}) {
		t.Errorf("%q is named", got)
	}
}

func TestAFixIsBuiltOnlyWhenItIsAskedFor(t *testing.T) {
	built := map[string]int{}
	replaceCheck(t, "reserved-name", func(p *rules.Pass) {
		for attr := range p.Type.Attributes() {
			p.Report(attr.Key, attr, "found").Offer(func(*hints.Remedies) { built[attr.Name]++ })
		}
	})
	m := open(t, nameEntry[:len(nameEntry)-1]+`"size": schema.Int64Attribute{Required: true},`)
	size := analysis.Options{WantsFixes: func(f *hints.Finding) bool { return f.Attribute == "size" }}
	for i, opts := range []analysis.Options{{}, size, size, {}} {
		m.analyze(opts)
		if built["name"] != 0 || built["size"] != min(i, 1) {
			t.Errorf("after %d analyses, the fixes built are %v", i+1, built)
		}
	}
}

// unassigned returns a resource with many Computed attributes that Create does not set yet.
func unassigned(attributes int) string {
	var b strings.Builder
	for i := range attributes {
		fmt.Fprintf(&b, "\"a%d\": schema.StringAttribute{Computed: true},\n", i)
	}
	return b.String() + `
func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`
}

func TestWorkIsLinearInFindings(t *testing.T) {
	work := func(attributes int) float64 {
		m := open(t, unassigned(attributes))
		return testing.AllocsPerRun(1, func() {
			m.analyzer = analysis.Analyzer{}
			if findings := m.analyze(analysis.Options{WantsFixes: analysis.AllFixes}).Findings; len(findings) != attributes || len(findings[0].Fixes) != 1 {
				t.Fatalf("%d findings for %d attributes", len(findings), attributes)
			}
		})
	}
	if few, many := work(100), work(400); many > 5*few {
		t.Errorf("four times the findings take %.1f times the allocations", many/few)
	}
}

func TestAHalfTypedCallOfGetArgumentIsNoProblem(t *testing.T) {
	report := open(t, `type shout struct{}

func (p *exampleProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return shout{} }}
}

func (shout) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) { resp.Name = "shout" }

func (shout) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Parameters: []function.Parameter{function.StringParameter{Name: "text"}},
		Return:     function.StringReturn{},
	}
}

func (shout) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text, suffix string
	resp.Error = req.Arguments.GetArgument(ctx, 0, &text, &suffix)
}
`).analyze(analysis.Options{})
	if len(report.Functions) != 1 || len(report.Problems) > 0 {
		t.Errorf("%d functions, and the problems %q", len(report.Functions), report.Problems)
	}
}
