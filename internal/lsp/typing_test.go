package lsp

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// covered returns the text under a diagnostic.
func (e *editor) covered(name string, d protocol.Diagnostic) string {
	text := e.text(name)
	return text[offsetIn(text, d.Range.Start):offsetIn(text, d.Range.End)]
}

func TestFindingsStayWhileCodeIsHalfTyped(t *testing.T) {
	const keeper = "stringplanmodifier.UseStateForUnknown()"
	e := start(t, examples(t)).open(site)
	e.awaitRules(site, "stale-computed")
	for before, typed := range map[string]string{
		"\t\t\t\"url\": schema": "\t\t\t\"note\": schema.StringAttribute{Optional: true, WriteOnly: true},\n",
		"Required:    true":     "Sensitive: true, ",
		"\tapi.RenameSite":      "\tif plan.Name.IsNull() {\n\t\treturn\n\t}\n",
		"// NewSiteResource":    "func helper(name string) string { return name }\n\n",
		"\tName types.String":   "\tNote types.String `tfsdk:\"note\"`\n",
	} {
		at := e.index(site, before)
		for i, key := range typed {
			e.splice(site, at+i, at+i, string(key))
			shown := e.diagnostics(site)
			j := slices.Index(rulesOf(shown), "stale-computed")
			if j < 0 || e.covered(site, shown[j]) != keeper || slices.Contains(rulesOf(shown[j+1:]), "stale-computed") {
				t.Fatalf("after typing %q: %s", typed[:i+1], rawJSON(shown))
			}
		}
	}
}

// Each text is typed on a line of its own, once as it is and once by an editor that closes brackets.
func TestFindingsStayWhileALineIsTyped(t *testing.T) {
	e := start(t, examples(t)).open(site)
	e.awaitRules(site, "stale-computed")
	for typed, before := range map[string]string{
		"plan.Name = types.StringValue(plan.Name.ValueString())": "\tapi.RenameSite",
		"plan.Name = plan.Name":                                  "\tapi.RenameSite",
		"r.refresh(ctx, &plan)":                                  "\tapi.RenameSite",
		"siteModelBase":                                          "\tID   types.String",
	} {
		for _, closing := range []bool{false, true} {
			at, line := e.index(site, before), ""
			e.splice(site, at, at, "\n")
			for i := range typed {
				next := typed[:i+1]
				if closing {
					next += strings.Repeat(")", strings.Count(next, "(")-strings.Count(next, ")"))
				}
				e.splice(site, at, at+len(line), next)
				line = next
				if got := rulesOf(e.diagnostics(site)); !slices.Contains(got, "stale-computed") {
					t.Errorf("after typing %q: %q", line, got)
				}
			}
			e.splice(site, at, at+len(line)+1, "")
			e.diagnostics(site)
		}
	}
}

func TestCodeThatWasAlwaysUnfinishedKeepsNoFinding(t *testing.T) {
	files := testprovider.Read(t, examples(t))
	files[site] = strings.Replace(files[site], "\tapi.RenameSite", "\tapi.NotGenerated()\n\tapi.RenameSite", 1)
	e := start(t, files.Write(t)).open(site)
	e.awaitRules(site, "stale-computed")
	e.replace(site, "plan.Name.ValueString())\n\tplan.URL = types.StringValue(siteURL(plan.Name.ValueString()))", "plan.Name.ValueString())")
	if got := rulesOf(e.diagnostics(site)); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestAKeptFindingObeysSuppressions(t *testing.T) {
	const comment = "//tfpf:ignore-file stale-computed nobody renames one\n"
	e := start(t, examples(t)).open(site)
	e.awaitRules(site, "stale-computed")
	for _, step := range []struct {
		old, text string
		want      []string
	}{
		{"\tapi.RenameSite", "\tplan.URL = (\n\tapi.RenameSite", []string{"stale-computed"}},
		{"// NewSiteResource", comment + "// NewSiteResource", nil},
		{comment, "", []string{"stale-computed"}},
	} {
		e.replace(site, step.old, step.text)
		if got := rulesOf(e.diagnostics(site)); !slices.Equal(got, step.want) {
			t.Errorf("with %q in the place of %q: got %q, want %q", step.text, step.old, got, step.want)
		}
	}
}

func TestAKeptFindingGoesWhenTheCodeIsWholeAgain(t *testing.T) {
	e := start(t, examples(t)).open(site)
	e.awaitRules(site, "stale-computed")
	e.replace(site, "\tapi.RenameSite(plan.ID.ValueString(), plan.Name.ValueString())\n\tplan.URL = types.StringValue(siteURL(plan.Name.ValueString()))", "plan.URL = ")
	e.replace(site, "plan.URL = \n", "plan.URL = (\n")
	if got := rulesOf(e.diagnostics(site)); !slices.Equal(got, []string{"stale-computed"}) {
		t.Errorf("got %q", got)
	}
	e.replace(site, "plan.URL = (\n", "\n")
	e.diagnostics(site)
	e.awaitRules(site)
}

func TestSavingNeverDeletesASuppression(t *testing.T) {
	e := start(t, testprovider.New(t, `"name": schema.StringAttribute{Required: true}, //tfpf:ignore reserved-name it was count`)).open(thing)
	e.awaitRules(thing, "unused-ignore")
	if got := e.actions(e.locate(thing, "package"), fixAll); len(got) > 0 {
		t.Errorf("got %s", rawJSON(got))
	}
}

// harmful has two safe fixes. That of zone would bring a warning, since a second default makes the set unstable.
const harmful = `"size": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)},
"rules": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"port": schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(1)},
	"zone": schema.StringAttribute{Optional: true, Default: stringdefault.StaticString("a")},
}}},`

func TestTheEditorWithholdsAHarmfulFix(t *testing.T) {
	capabilities := strings.Replace(richClient, `"dataSupport": true`, `"dataSupport": true, "disabledSupport": true`, 1)
	e := connect(t, testprovider.New(t, harmful), nil).initialize(object{"capabilities": protocol.LSPAny(capabilities)}).open(thing)
	const rule = "default-without-computed"
	e.awaitRules(thing, rule, "set-nested-diff", rule)
	if fix := e.actions(e.locate(thing, "stringdefault.Static"), quickFix)[0]; !strings.Contains(fix.Disabled.Reason, "[set-nested-default]") {
		t.Errorf("got %s", rawJSON(&fix))
	}
	e.apply(e.action(e.locate(thing, "package"), "Apply all").Edit)
	e.diagnostics(thing)
	e.awaitRules(thing, "set-nested-diff", rule)
	if got := e.actions(e.locate(thing, "package"), fixAll); len(got) > 0 {
		t.Errorf("a second save would apply %s", rawJSON(got))
	}
}
