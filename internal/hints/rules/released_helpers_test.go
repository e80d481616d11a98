package rules_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// needsHelpers has a mistake for each helper. The argument that the stale value follows may have modifiers.
const needsHelpers = `
"name": schema.StringAttribute{Required: true, %s},
"url":  schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
"a":    schema.StringAttribute{Optional: true, Validators: []validator.String{stringvalidator.ConflictsWith(path.MatchRoot("b"))}},
"b":    schema.StringAttribute{Optional: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	plan.URL = types.StringValue("https://" + plan.Name.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	plan.URL = types.StringValue("https://" + plan.Name.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}
` + anyCase

// withReleasedHelpers returns such a provider, with the files that the first release generated.
func withReleasedHelpers(t *testing.T, modifiers string, rewrite func(string) string) testprovider.Files {
	t.Helper()
	files := expand(t, fmt.Sprintf(needsHelpers, modifiers))
	for name, text := range testprovider.Read(t, "../fixes/testdata/released") {
		files[fixes.DefaultHelpers+"/"+name] = rewrite(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	return files
}

func asIs(text string) string { return text }

func thing(arguments string) string {
	return "resource \"example_thing\" \"a\" {\n" + strings.ReplaceAll(arguments, ";", "\n") + "\n}\n"
}

func TestReleasedHelpersServeNewFixes(t *testing.T) {
	b, cures := newBench(t), fixer{rules: []string{"stale-computed", "deferred-validation"}}
	fix := func(files testprovider.Files, x fixer) testprovider.Files {
		fixed := b.fix(t, b.analyze(t, files, ""), files, x)
		if left := findingsOf(b.analyze(t, fixed, ""), x.rules...); len(left) > 0 {
			t.Errorf("left after the fixes: %s", left[0].Message)
		}
		return fixed
	}
	plain := withReleasedHelpers(t, "", asIs)
	cured := fix(plain, cures)
	const watcher, check = fixes.DefaultHelpers + "/unknown_if_changed.go", fixes.DefaultHelpers + "/plan_check.go"
	if cured[watcher] != plain[watcher] {
		t.Errorf("%s was changed for no need", watcher)
	}
	if cured[check] == plain[check] {
		t.Errorf("a new check has the fault of the released %s", check)
	}
	cured[check] = plain[check] // as it is for one who applied that fix with the first release
	suppressing := withReleasedHelpers(t, "PlanModifiers: []planmodifier.String{anyCase{}}", asIs)
	const stale = "# before: apply-error inconsistent result\n"
	run(t, []trial{
		{"new calls", plain, cured, testprovider.Files{"1.tf": thing(`name = "one"`), "2.tf": stale + thing(`name = "two"`)}, nil},
		{"a fix that needs the correction", suppressing, fix(suppressing, cures), testprovider.Files{
			"1.tf": thing(`name = "one"`), "2.tf": thing(`name = "ONE"`), "3.tf": stale + thing(`name = "two"`),
		}, nil},
		{"brought up to date", cured, fix(cured, fixer{rules: []string{"outdated-helper"}}), testprovider.Files{
			"1.tf": thing(`name = "one"; a = "a"`),
			"2.tf": "# before: plan-error Invalid Attribute Combination\n" + thing(`name = "one"; b = "b"; lifecycle { ignore_changes = [a] }`),
		}, nil},
	})
}

func TestOnlyUneditedHelpersAreReplaced(t *testing.T) {
	b := newBench(t)
	for name, c := range map[string]struct {
		rewrite  func(string) string
		replaced bool
	}{
		"as released":        {asIs, true},
		"with a licence":     {func(s string) string { return "// Copyright Example\n\n" + s }, true},
		"with CRLF":          {func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }, true},
		"in another package": {func(s string) string { return strings.Replace(s, "package planmodifiers", "package mine", 1) }, true},
		"edited":             {func(s string) string { return strings.Replace(s, "fmt.Sprintf(", "fmt.Sprintf(\"!\"+", 1) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			files := withReleasedHelpers(t, "", c.rewrite)
			report := b.analyze(t, files, "")
			if n := len(findingsOf(report, "outdated-helper")); n != 2 {
				t.Errorf("%d findings, want one for each helper", n)
			}
			want := maps.Clone(files)
			if c.replaced {
				for name, text := range fixes.HelperFiles("") {
					want[name] = c.rewrite(text)
				}
			}
			for name, text := range b.fix(t, report, files, fixer{rules: []string{"outdated-helper"}}) {
				if text != want[name] {
					t.Errorf("%s is not as expected:\n%s", name, text)
				}
			}
		})
	}
}
