package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "missing-upgrader",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "An older version of a schema has no upgrader, or an upgrader can never run.",
		Error:   "Unable to Upgrade Resource",
		Why: `The framework calls the one upgrader that is listed under the stored version, and does not chain them. It calls none for a state of
today's version, and drops whatever today's schema lacks. The same holds for an identity.

The source does not show which versions were released. A gap above a version that has an upgrader is a warning. One below them all is a hint,
since the resource may have begun at a later version: ´tfpf-ls diff´ tells for two releases. An upgrader that never runs is a warning if it
converts attributes that would be lost.`,
		Bad:  fmt.Sprintf(upgraderVersionExample, 0),
		Good: fmt.Sprintf(upgraderVersionExample, 1),
		Fix: `Raises the version past the upgrader. A resource without any upgrader gets one that keeps the attributes which are still there,
to which you add those that were renamed. In the editor, [Start a new schema version](../refactorings.md#a-new-schema-version) writes the
upgrader from the schema that a git revision has.`,
	},
	Check: func(p *Pass) {
		t := p.Type
		if t.Kind != schemaindex.Resource {
			return
		}
		if !t.UpgradersOpen {
			checkVersions(p, schemaindex.StateUpgrader, t.Upgraders)
		}
		if t.Identity != nil && !t.IdentityUpgradersOpen {
			checkVersions(p, schemaindex.IdentityUpgrader, t.IdentityUpgraders)
		}
		for _, upgrader := range t.Adopters {
			if t.NeverCalls(upgrader) {
				reportIdleUpgrader(p, upgrader)
			}
		}
	},
})

const upgraderVersionExample = `
func (r *thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Version: %d, Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}}}
}

func (r *thing) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {
		PriorSchema: &schema.Schema{Attributes: map[string]schema.Attribute{"title": schema.StringAttribute{Required: true}}},
		StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			var title string
			resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("title"), &title)...)
			resp.Diagnostics.Append(resp.State.Set(ctx, struct {
				Name string ´tfsdk:"name"´
			}{title})...)
		},
	}}
}`

// checkVersions reports the latest version that is missing. It is silent where the author has skipped so many that
// they cannot all have been released.
func checkVersions(p *Pass, kind schemaindex.AdopterKind, listed []int64) {
	target := p.Type.Target(kind)
	missing := target.Version - 1
	for slices.Contains(listed, missing) {
		missing--
	}
	if !target.VersionKnown || missing < 0 || target.Version-int64(len(listed)) > maxMissingVersions {
		return
	}
	absent, verdict := &schemaindex.Adopter{Kind: kind, Version: missing}, flow.Advice
	if len(listed) > 0 && listed[0] < missing {
		verdict = p.Flow.Storing(absent).Reaches().Assuming(flow.VersionWasReleased)
	}
	f := p.ReportIf(verdict, fieldSpan(target.Root, "Version").Or(p.Type.Methods["Schema"]), nil, "%s is missing, so whatever a release stored with that version cannot be planned", absent).
		Relate(p.Type.Methods[kind.Names().Method], "the upgraders are listed here")
	if len(listed) == 0 && kind == schemaindex.StateUpgrader {
		f.Offer(p.Fixes.AddUpgraders())
	}
}

const maxMissingVersions = 9

func reportIdleUpgrader(p *Pass, upgrader *schemaindex.Adopter) {
	target, verdict := p.Type.Target(upgrader.Kind), flow.Advice
	isNeeded := upgrader.Version == target.Version && p.Flow.Converts(upgrader) && losesAttributes(upgrader.Schema, target)
	if isNeeded {
		verdict = p.Flow.Storing(upgrader).Reaches().Assuming(flow.VersionWasReleased)
	}
	f := p.ReportIf(verdict, upgrader.Key, nil, "%s never runs, since the schema's own version is %d", upgrader, target.Version).
		Relate(fieldSpan(target.Root, "Version"), "the schema")
	if isNeeded {
		f.Offer(fixes.RaiseVersion(target))
	}
}

// losesAttributes reports whether an older schema, which may be nil, has an attribute that a newer one lacks, or has with another type.
func losesAttributes(older, newer *schemaindex.Schema) bool {
	return older != nil && !newer.Root.Open && slices.ContainsFunc(older.Root.Children, func(old *schemaindex.Attribute) bool {
		now := newer.Root.Child(old.Name)
		return now == nil || schemaindex.Differ(old.Type, now.Type, false) != nil
	})
}
