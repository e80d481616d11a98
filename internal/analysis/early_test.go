package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
)

// The two drives share a model that fits neither, which is one finding. The first can be given a mistake for each
// rule that needs no method.
const (
	firstDrive, secondDrive, driveModel = "internal/drives/first.go", "internal/drives/second.go", "internal/drives/model.go"

	drives = `-- internal/drives/first.go --
func NewFirst() resource.Resource { return &first{} }

func (*first) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "",
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{Required: true},
		},
	}
}

func (*first) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var state model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &state)...)
	var diags diag.Diagnostics
	diags.AddError("Cannot create", "")
}

func flawed() schema.Schema {
	return schema.Schema{
		Description: "",
		Attributes: map[string]schema.Attribute{
			"count": schema.StringAttribute{Required: true, Computed: true},
			"size": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(1), Validators: []validator.Int64{int64validator.AtLeast(2)}},
			"rules": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"port": schema.Int64Attribute{Required: true}, "host": schema.StringAttribute{Required: true},
			}}},
		},
		Blocks: map[string]schema.Block{"tls": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{"key": schema.StringAttribute{Required: true}}}},
	}
}
-- internal/drives/second.go --
func NewSecond() resource.Resource { return &second{} }

func (*second) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}}}
}

func (*second) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state model
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
}
-- internal/drives/model.go --
type model struct {
	Other types.String "tfsdk:\"other\""
}
`
)

// toggles are edits that matter to the search for types, or to other types. Each is made, or else undone.
var toggles = []struct{ file, old, text string }{
	{firstDrive, "resp.Schema = schema.Schema{", "resp.Schema = flawed()\n\t_ = schema.Schema{"},
	{firstDrive, "Required: true}", "Required: true, Optional: true}"},
	{firstDrive, `diags.AddError("Cannot create", "")`, `_ = diags`},
	{firstDrive, "return &first{}", "return &second{}"},
	{firstDrive, "func NewFirst()", "func NewRenamed()"},
	{firstDrive, "func flawed()", "func NewSpare() resource.Resource { return &second{} }\n\nfunc  flawed()"},
	{firstDrive, "func (*first) Create", "type third struct{}\n\nfunc (*third) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {\n\tresp.Schema = flawed()\n}\n\nfunc  (*first) Create"},
	{secondDrive, "func NewSecond() resource.Resource", "func NewSecond() any"},
	{secondDrive, "func NewSecond", "func init() { panic(1) }\n\nfunc  NewSecond"},
	{secondDrive, `"name"`, `"other"`},
	{secondDrive, "func (*second) Read", "//tfpf:ignore-file model-mismatch it is shared\nfunc  (*second) Read"},
	{driveModel, `\"other\"`, `\"name\"`},
	{"internal/provider/supplied.go", "drives.NewSecond,", "/* unlisted */"},
}

func loadDrives(t *testing.T) *module {
	t.Helper()
	analysis.TakeEveryModuleForLarge(t)
	return open(t, strings.ReplaceAll(drives, `Description: "`, `Description: "`+longText)+fillers(2, "service"))
}

func describedInFull(report *analysis.Report) string {
	var b strings.Builder
	for _, t := range report.Types {
		fmt.Fprintln(&b, t.Address(), t.Registered, t.Constructor, t.Constructor.File == nil || t.Constructor.File == report.Snapshot.File(t.Constructor.File.Path))
	}
	for _, p := range report.Providers {
		fmt.Fprintln(&b, p.Name, p.Address, p.Registers, p.Open)
	}
	for _, name := range []string{firstDrive, secondDrive, driveModel} {
		fmt.Fprintln(&b, name, len(report.Involving(report.Snapshot.File(report.Snapshot.Root+"/"+name))))
	}
	return fmt.Sprintln(b.String(), described(report), report.Problems, report.Unfollowed)
}

// at describes the findings at a path, of the rules that pass a test.
func at(findings []*hints.Finding, path string, counts func(rule string) bool) (lines []string) {
	for _, f := range findings {
		if f.Span.File.Path == path && counts(f.Rule) {
			lines = append(lines, fmt.Sprint(f.Span, f.Rule, f.Severity, f.MessageAndWhen(), f.Related))
		}
	}
	return lines
}

func needsNoMethod(rule string) bool { return slices.Contains(rules.SchemaAlone, rule) }
func needsOneType(rule string) bool {
	return rule != "unused-ignore" && rules.Named(rule).CheckModule == nil
}

// TestEveryReportAfterRandomEditsEqualsAFreshOne makes edits that change what is found, and others that damage the text.
func TestEveryReportAfterRandomEditsEqualsAFreshOne(t *testing.T) {
	m, random := loadDrives(t), rand.New(rand.NewPCG(1, 0))
	m.analyze(analysis.Options{})
	glanced, nearby := map[string]bool{}, 0
	check := func(file, edit string) {
		t.Helper()
		focus := analysis.Options{Focus: m.path(file)}
		fresh := (&module{t: t, snapshot: m.snapshot}).analyze(analysis.Options{})
		compare := func(what string, want, got any) {
			t.Helper()
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%s after %q in %s (-fresh +kept):\n%s", what, edit, file, diff)
			}
		}
		if report, _ := m.analyzer.Glance(t.Context(), m.snapshot, focus); report != nil {
			seen := slices.DeleteFunc(slices.Clone(fresh.Findings), func(f *hints.Finding) bool { return analysis.LeavesOut(report, f) })
			compare("the glance", at(seen, focus.Focus, needsOneType), at(report.Findings, focus.Focus, needsOneType))
			for _, f := range report.Findings {
				glanced[f.Rule] = true
			}
		}
		if report, _ := m.analyzer.Nearby(t.Context(), m.snapshot, focus); report != nil {
			compare("the nearby report", at(fresh.Findings, focus.Focus, needsOneType), at(report.Findings, focus.Focus, needsOneType))
			nearby++
		}
		compare("the whole report", describedInFull(fresh), describedInFull(m.analyze(analysis.Options{})))
	}
	for range 150 {
		toggle := toggles[random.IntN(len(toggles))]
		text := m.snapshot.File(m.path(toggle.file)).Text
		if strings.Contains(text, toggle.text) {
			toggle.old, toggle.text = toggle.text, toggle.old
		}
		text = strings.Replace(text, toggle.old, toggle.text, 1)
		m.edit(toggle.file, "", text)
		check(toggle.file, toggle.text)
		if lines := strings.SplitAfter(text, "\n"); random.IntN(3) == 0 {
			i := random.IntN(len(lines))
			m.edit(toggle.file, "", strings.Join(lines[:i], "")+strings.Join(lines[i+1:], ""))
			check(toggle.file, "the loss of "+lines[i])
			m.edit(toggle.file, "", text)
			m.analyze(analysis.Options{})
		}
	}
	isMissed := func(rule string) bool { return !glanced[rule] }
	if slices.ContainsFunc(rules.SchemaAlone, isMissed) || isMissed("dropped-diagnostics") || nearby < 50 {
		t.Errorf("the edits led to glances with %v, and to %d nearby reports", glanced, nearby)
	}
}

func TestAnEarlyReportKeepsWhatItCannotSee(t *testing.T) {
	m := loadDrives(t)
	m.edit(firstDrive, "func flawed", "//tfpf:ignore reserved-name there is none\nfunc flawed")
	m.edit(driveModel, `\"other\"`, `\"name\"`)
	shown, focus := analysis.Shown{}.Next(m.analyze(analysis.Options{})), analysis.Options{Focus: m.path(firstDrive)}
	m.edit(firstDrive, "Required: true}", "\n\nRequired: true, Optional: true}")
	all := func(string) bool { return true }
	want := at((&module{t: t, snapshot: m.snapshot}).analyze(analysis.Options{}).Findings, focus.Focus, all)
	for _, rule := range []string{"invalid-flags", "dropped-diagnostics"} {
		if !strings.Contains(fmt.Sprint(want), rule) {
			t.Fatalf("there is no %s among %q", rule, want)
		}
	}
	glance, _ := m.analyzer.Glance(t.Context(), m.snapshot, focus)
	nearby, _ := m.analyzer.Nearby(t.Context(), m.snapshot, focus)
	for i, report := range []*analysis.Report{glance, nearby, m.analyze(analysis.Options{})} {
		shown = shown.Next(report)
		if diff := cmp.Diff(want, at(shown.Findings, focus.Focus, all)); diff != "" {
			t.Errorf("stage %d (-want +got):\n%s", i+1, diff)
		}
	}

	m.edit(firstDrive, "func NewFirst", "\nfunc NewFirst")
	if glance, _ := m.analyzer.Glance(t.Context(), m.snapshot, focus); glance != nil {
		t.Error("there is a glance at code that has not been edited")
	}
}

func TestCodeThatWasUnfinishedAllAlongKeepsNoFindingOfAGlance(t *testing.T) {
	m := loadDrives(t)
	m.edit(firstDrive, "var diags", "notGenerated(&state)\n\tvar diags")
	shown := analysis.Shown{}.Next(m.analyze(analysis.Options{}))
	flags := func() []string {
		return at(shown.Findings, m.path(firstDrive), func(rule string) bool { return rule == "invalid-flags" })
	}
	m.edit(firstDrive, "Required: true}", "Required: true, Optional: true}")
	glance, _ := m.analyzer.Glance(t.Context(), m.snapshot, analysis.Options{Focus: m.path(firstDrive)})
	shown = shown.Next(glance)
	if len(flags()) != 1 {
		t.Fatalf("the glance shows %q", flags())
	}

	// The later stages are cancelled by the correction.
	m.edit(firstDrive, "Required: true, Optional: true}", "Required: true, Optional: false}")
	shown = shown.Next(m.analyze(analysis.Options{}))
	if len(flags()) != 0 {
		t.Errorf("%q is still shown", flags())
	}
}

func TestAGlanceTakesNoSchemaThatOnlyAMethodUsesForANewType(t *testing.T) {
	m := loadDrives(t)
	m.edit(firstDrive, "var diags", "legacy{}.Schema(ctx, resource.SchemaRequest{}, &resource.SchemaResponse{})\n\tvar diags")
	m.edit(firstDrive, "func flawed", `type legacy struct{}

func (legacy) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) { resp.Schema = flawed() }

func flawed`)
	m.analyze(analysis.Options{})
	m.edit(firstDrive, "Required: true}", "Required: true, Optional: true}")
	path := m.path(firstDrive)
	glance, _ := m.analyzer.Glance(t.Context(), m.snapshot, analysis.Options{Focus: path})
	want := at(m.analyze(analysis.Options{}).Findings, path, needsNoMethod)
	if diff := cmp.Diff(want, at(glance.Findings, path, needsNoMethod)); diff != "" || len(want) != 1 {
		t.Errorf("the whole report has %d findings (-whole +glance):\n%s", len(want), diff)
	}
}
