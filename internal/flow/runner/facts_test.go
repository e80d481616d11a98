package runner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const everyPresence = `"required": schema.StringAttribute{Required: true},
"optional": schema.StringAttribute{Optional: true},
"computed": schema.StringAttribute{Computed: true},
"either": schema.StringAttribute{Optional: true, Computed: true},
"default": schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("a")},
"kept": schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
"non_null": schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseNonNullStateForUnknown()}},
"write_only": schema.StringAttribute{Optional: true, WriteOnly: true},
"block": schema.ListNestedBlock{},

func (r *thing) ValidateConfig(context.Context, resource.ValidateConfigRequest, *resource.ValidateConfigResponse) {}

func (r *thing) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("kept"), req, resp)
}`

func analyze(t *testing.T, framework string) (*runner.Analysis, *extract.Instance) {
	t.Helper()
	s, err := workspace.Load(t.Context(), testprovider.New(t, everyPresence), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.FrameworkVersion = framework
	listed := new(extract.Finder).Discover(t.Context(), s).Listed
	thing := listed[len(listed)-1].Read(t.Context(), s.NewView())
	return runner.Analyze(thing), thing
}

// likelihood is "can" when a configuration can bring c about, and "maybe" when that depends on the provider's own code.
func likelihood(a *runner.Analysis, c cond.Cond) string {
	switch {
	case c == cond.True:
		return "always"
	case c == cond.False:
		return "never"
	case a.CanForce(c, cond.True, cond.Opaque.Has):
		return "can"
	}
	return "maybe"
}

func TestWhatIsNullOrUnknown(t *testing.T) {
	const (
		current   = "v1.19.0"
		attribute = "required optional computed either default kept   non_null write_only block"
	)
	for _, c := range []struct {
		framework, method string
		source            runner.Source
		null, unknown     string
	}{
		{current, "ValidateConfig", runner.Config,
			"never    can      always   can    can     always always   can        can",
			"can      can      never    can    can     never  never    can        can"},
		{current, "Create", runner.Config,
			"never    can      always   can    can     always always   can        can",
			"never    never    never    never  never   never  never    never      never"},
		{current, "Update", runner.Config,
			"never    can      always   can    can     always always   can        can",
			"never    never    never    never  never   never  never    never      never"},
		{current, "Create", runner.Plan,
			"never    can      never    never  never   never  never    always     can",
			"never    never    always   can    never   always always   never      never"},
		{current, "Update", runner.Plan,
			"never    can      never    never  never   maybe  never    always     can",
			"never    never    always   can    never   never  maybe    never      never"},
		// Until v1.15.1, UseStateForUnknown did not copy a null.
		{"v1.15.0", "Update", runner.Plan,
			"never    can      never    never  never   never  never    always     can",
			"never    never    always   can    never   maybe  maybe    never      never"},
		{current, "Read", runner.State,
			"never    can      maybe    maybe  maybe   maybe  maybe    always     can",
			"never    never    never    never  never   never  never    never      never"},
		{current, "ImportState", runner.Imported,
			"always   always   always   always always  always always   always     always",
			"never    never    never    never  never   never  never    never      never"},
	} {
		t.Run(c.method+" "+c.source.String()+" "+c.framework, func(t *testing.T) {
			a, thing := analyze(t, c.framework)
			run := a.Runs[slices.IndexFunc(a.Runs, func(r *runner.Run) bool { return r.Method == c.method })]
			for i, name := range strings.Fields(attribute) {
				in := run.Input(c.source, thing.Model.Schema.Root.Child(name))
				got := [2]string{likelihood(a, in.Null()), likelihood(a, in.Unknown())}
				if want := [2]string{strings.Fields(c.null)[i], strings.Fields(c.unknown)[i]}; got != want {
					t.Errorf("%s is null and unknown %q, want %q", name, got, want)
				}
				if a.Meet(in.Null(), in.Unknown()) {
					t.Errorf("%s can be null and unknown at once", name)
				}
			}
		})
	}
}
