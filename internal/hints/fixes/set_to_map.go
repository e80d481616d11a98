package fixes

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/upgrade"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// SetToMap offers to turn a set into a map in a new version of the schema, once for each attribute that may identify
// an element. If it can offer none, it says why.
func (k Kit) SetToMap(set *schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		k := k
		k.Type = upgrade.Source{View: k.View, Type: k.Type}.WithoutUpgradersModels()
		keys, offered := upgrade.LikelyKeys(set), len(r.Fixes)
		recast, _ := recastSet(k, set, schemaindex.Map)
		reason := recast.Refusal()
		if len(keys) == 0 {
			reason = cmp.Or(reason, "its elements have no Required string or number that is not sensitive, to be the key")
		}
		for _, key := range keys {
			if recast.Applicable() {
				title, change := keyedBy(k, key, new(edit.Change).Include(recast))
				reason = cmp.Or(reason, change.Refusal())
				if change.Applicable() {
					r.Add(title, hints.EditorOnly, change)
				}
			}
		}
		if len(r.Fixes) == offered {
			r.Add("Convert "+set.Name+" to a map", hints.EditorOnly, recast.Refuse("%s", cmp.Or(reason, notWrittenOut(set))))
		}
	}
}

func notWrittenOut(attr *schemaindex.Attribute) string {
	return fmt.Sprintf("%q or its model is not written in a form that can be edited", attr.Path())
}

// keyedBy finishes a change that makes a map of a set: it moves an attribute to the keys, upgrades the stored states,
// and converts wherever code uses the set.
func keyedBy(k Kit, key *schemaindex.Attribute, c *edit.Change) (title string, _ *edit.Change) {
	t, set := k.Type, key.Parent
	if !set.Literal.Contains(key.Key) && (!servesOnly(k, key.Key) || listedTwice(t.Schema, key)) {
		return "", c.Refuse("other schemas share the attributes of its elements, at %s", placeOf(key.Key))
	}
	if lifecycle.ForcesReplacement(key).IsTrue() && !lifecycle.ForcesReplacement(set).IsTrue() {
		return "", c.Refuse("a change to %q forces replacement, and a map's keys have no plan modifiers", key.Name)
	}
	removeEntry(c, key.Key)
	validateKeys(k, c, key)
	keepComments(c, key)
	unlessUsedUnseen(k, c, set)
	fieldUses := usesOfFields(k, c, set)
	converter := newSetConverter(k, c, key)
	if converter.element != "" {
		converter.releaseKeyField(len(fieldUses) > 0)
	}
	if !c.Applicable() {
		return "", c
	}
	version := upgrade.SetToMap(c, upgrade.Source{View: k.View, Type: t}, key)
	unlessInPrior(k, set, c, version.Detached)
	if !set.Literal.Contains(key.Key) {
		unlessInPrior(k, key, c, version.Detached)
	}
	isSettled := func(use workspace.Span) bool {
		return slices.ContainsFunc(version.Settled, func(code workspace.Span) bool { return code.Contains(use) })
	}
	converter.convertPaths(isSettled)
	converter.convertUses(fieldUses, isSettled)
	note := "breaks configurations"
	if len(version.Decisions) > 0 {
		note += fmt.Sprintf("; TODO comments: %d", len(version.Decisions))
	}
	return fmt.Sprintf("Convert %s to a map keyed by %s, with a state upgrader (%s)", set.Name, key.Name, note), c
}

// validateKeys hands the validators of an attribute to the keys that take its place.
func validateKeys(k Kit, c *edit.Change, key *schemaindex.Attribute) {
	if len(key.Validators.List) == 0 && !key.Validators.Open {
		return
	}
	const mapvalidator = workspace.FrameworkModule + "-validators/mapvalidator"
	set, list := key.Parent, key.Field("Validators").Value
	if key.Type.Kind != schemaindex.String || !set.Literal.Contains(list) || k.View.Package(mapvalidator) == nil {
		c.Refuse("the validators of %q, at %s, cannot be moved to the map's keys", key.Name, placeOf(list))
		return
	}
	file, arguments := list.File, list.Text()+"..."
	if literal, ok := edit.NodeAt(list).(*ast.CompositeLit); ok {
		arguments = file.Text[file.Span(literal.Type).End+1 : list.End-1]
	}
	keysAre := c.Import(file, mapvalidator) + ".KeysAre(" + arguments + ")"
	if own := set.Field("Validators").Value; own.IsValid() {
		c.AppendElement(own, keysAre)
		return
	}
	c.SetField(set.Literal, "Validators", "[]"+c.Framework(file, "schema/validator", "Map")+"{"+keysAre+"}")
}

// keepComments moves the comments in a key's declaration to the top of the map's. Those among its validators move with them.
func keepComments(c *edit.Change, key *schemaindex.Attribute) {
	set, isEditable := edit.NodeAt(key.Parent.Literal).(*ast.CompositeLit)
	if !isEditable || !key.Key.IsValid() {
		return
	}
	entry := key.Key.File.Span(parentOf(key.Key))
	text := entry.Text()
	if validators := key.Field("Validators").Value; entry.Contains(validators) {
		text = strings.Replace(text, validators.Text(), "", 1)
	}
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, scanner.ScanComments)
	var comments string
	for _, kind, spelling := tokens.Scan(); kind != token.EOF; _, kind, spelling = tokens.Scan() {
		if kind == token.COMMENT {
			comments += spelling + "\n"
		}
	}
	if file := key.Parent.Literal.File; comments != "" {
		c.Insert(file, int(file.Span(set.Elts[0]).Start), comments)
	}
}
