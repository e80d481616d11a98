package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// applying returns a Create or Update of a type that reads the plan, runs some statements and saves it.
func applying(typ, method, statements string) string {
	return fmt.Sprintf(`
func (r *%[1]s) %[2]s(ctx context.Context, req resource.%[2]sRequest, resp *resource.%[2]sResponse) {
	var plan %[1]sModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	%[3]s
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...) // the save in %[2]s
}
`, typ, method, statements)
}

func createAndUpdate(create, update string) string {
	return applying("thing", "Create", create) + applying("thing", "Update", update)
}

// expectLeadsTo checks that the only finding which is new is printed at the line that has a text.
func (r repository) expectLeadsTo(rule, text string) result {
	r.t.Helper()
	lines := strings.Split(testprovider.Read(r.t, r.dir)[testprovider.File], "\n")
	line := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	return r.news("HEAD", "--select", rule, "--fail-on", "hint").exits(1).printsLines(1).prints(fmt.Sprintf("%s:%d:", testprovider.File, line))
}

func TestANewOccurrenceIsNew(t *testing.T) {
	t.Parallel()
	const (
		name     = `"name": schema.StringAttribute{Required: true},` + "\n"
		url      = `"url": schema.StringAttribute{Computed: true},` + "\n"
		zone     = `"zone": schema.StringAttribute{Optional: true},` + "\n"
		setURL   = `plan.URL = types.StringValue("a")`
		keep     = `PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}`
		noUpdate = "\nfunc (r *thing) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}\n"
		early    = `if err := r.client.Wait(ctx, ""); err != nil {
			resp.Diagnostics.AddError("Not ready", err.Error())
			resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...) // too early
			return
		}
		`
		tags      = `"tags": schema.ListAttribute{Optional: true, ElementType: types.StringType},` + "\n"
		emptyTags = `plan.Tags = types.ListValueMust(types.StringType, []attr.Value{})`
		secret    = `"secret": schema.StringAttribute{Optional: true, WriteOnly: true},` + "\n"
		send      = `_ = r.client.Send(ctx, plan.Secret.ValueString())`
		keptURL   = `"url": schema.StringAttribute{Computed: true, ` + keep + "},\n"
	)
	set := func(members string) string {
		return `"rules": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{` +
			"\n" + name + members + "}}},\n"
	}
	for title, c := range map[string]struct{ rule, before, after, place, message string }{
		"in Update too": {
			"unknown-after-apply", name + url + createAndUpdate("", setURL), name + url + createAndUpdate("", ""),
			"the save in Update", `Update saves "url"`,
		},
		"at an early save": {
			"unknown-after-apply", name + url + createAndUpdate(early+setURL, setURL),
			name + url + `"zone": schema.StringAttribute{Computed: true},` + createAndUpdate(early+setURL+"\nplan.Zone = plan.URL", setURL+"\nplan.Zone = plan.URL"),
			"too early", `with "zone" still unknown`,
		},
		"overwritten again": {
			"config-overwritten", zone + createAndUpdate(`plan.Zone = types.StringValue("a")`, ""),
			zone + createAndUpdate(`plan.Zone = types.StringValue("a")`, `plan.Zone = types.StringValue("b")`),
			`StringValue("b")`, "Update ",
		},
		"never null again": {
			"null-vs-empty", tags + createAndUpdate(emptyTags, ""), tags + createAndUpdate(emptyTags, emptyTags+" // again"),
			"// again", `Update never leaves "tags" null`,
		},
		"write-only read again": {
			"write-only-misuse", name + secret + createAndUpdate(send, ""), name + secret + createAndUpdate(send, send+" // again"),
			"// again", "that Update reads",
		},
		"one more unsaved":       {"update-not-saved", name + noUpdate, name + zone + noUpdate, `"zone":`, `changing "zone" gives`},
		"one more kept in a set": {"set-nested-default", set(keptURL), set(keptURL + strings.Replace(keptURL, "url", "zone", 1)), `"zone":`, `"rules.zone" has`},
		"one more source": {
			"stale-computed", name + zone + keptURL + createAndUpdate(setURL, `plan.URL = types.StringValue("/" + plan.Name.ValueString())`),
			name + zone + keptURL + createAndUpdate(setURL, `plan.URL = types.StringValue(plan.Zone.ValueString() + "/" + plan.Name.ValueString())`),
			"plan.Zone.ValueString", `from "zone", so`,
		},
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t, c.before)
			execute(t, r.dir, "check", "--select", c.rule, "--format", "concise").printsLines(1)
			r.become(c.after)
			execute(t, r.dir, "check", "--select", c.rule, "--format", "concise").printsLines(1)
			r.expectLeadsTo(c.rule, c.place).prints(c.message)

			r.commit()
			r.become(c.before)
			r.news("HEAD", "--select", c.rule).printsLines(0)
		})
	}
}

func TestOccurrencesThatMoveOrGoAreNotNew(t *testing.T) {
	t.Parallel()
	const (
		schema = `"name": schema.StringAttribute{Required: true},` + "\n" + `"url": schema.StringAttribute{Computed: true},` + "\n"
		cure   = `plan.URL = types.StringValue("a")`
		save   = "resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)"
		helper = "\nfunc store(ctx context.Context, s *tfsdk.State, m *thingModel) diag.Diagnostics { return s.Set(ctx, m) }\n"
	)
	both := schema + createAndUpdate("", "")
	r := newRepository(t, both)
	for _, source := range []string{
		schema + applying("thing", "Update", "\n\n") + applying("thing", "Create", ""),
		schema + createAndUpdate(cure, ""),
		strings.ReplaceAll(both, save, "resp.Diagnostics.Append(store(ctx, &resp.State, &plan)...)") + helper,
		both + "\n" + `func (r *thing) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) { resp.TypeName = "example_item" }`,
	} {
		r.become(source)
		execute(t, r.dir, "check").prints("[unknown-after-apply]")
		r.news("HEAD", "--select", "unknown-after-apply").printsLines(0)
	}

	r.become(schema + createAndUpdate("", cure))
	r.commit()
	r.become(schema + createAndUpdate(cure, ""))
	r.expectLeadsTo("unknown-after-apply", "the save in Update")
}

func TestATypeThatTakesUpSharedCodeIsNew(t *testing.T) {
	t.Parallel()
	types := func(n int) string {
		source := "func shared() schema.Schema {\nreturn schema.Schema{Attributes: map[string]schema.Attribute{\n" + unsafeError + "}}\n}\n"
		for i := range n {
			source += fmt.Sprintf("func (*t%dResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) { resp.Schema = shared() }\n", i)
		}
		return source
	}
	r := newRepository(t, types(2))
	r.become(types(1))
	r.news("HEAD").exits(0).printsLines(0)
	r.become(types(3))
	r.expectLeadsTo("invalid-flags", `"name":`).prints("in example_t2, ")
	r.news("HEAD", "--format", "full").prints("example_t2 is newly affected")
}
