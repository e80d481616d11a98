package upgrade

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
)

// This file decides where each member of a new object comes from, and writes the code for the state and for the objects in it.

// An origin is where a member of a new object gets its value.
type origin struct {
	slot
	old        string // the member of the prior object; "" if there is none, or its value cannot be used
	conversion conversion
	initial    string // the value in place of that; "" for null
	remark     string // a comment
}

// origins matches the members of an object with the prior ones. The prior member named key has moved to the keys of
// a map. It also returns a comment on those that are dropped.
func (w *writer) origins(old, now slot, key string) (origins []origin, remarks string) {
	gone := slices.DeleteFunc(old.lacking(now), func(m slot) bool { return m.declared().WriteOnly.IsTrue() })
	var added []string
	for _, m := range now.members() {
		renamed := slices.IndexFunc(gone, func(g slot) bool { return w.isRenamed(g, m) })
		switch {
		case m.declared().WriteOnly.IsTrue():
			origins = append(origins, origin{slot: m, remark: comment(fmt.Sprintf("%q is write-only, so it is not stored.", m.path))})
		case old.typ.Attrs[m.name] != nil:
			origins = append(origins, w.carried(old.member(m.name), m))
		case renamed >= 0:
			origins, gone = append(origins, w.carried(gone[renamed], m)), slices.Delete(gone, renamed, renamed+1)
		default:
			origins, added = append(origins, w.added(m)), append(added, strconv.Quote(m.name))
		}
	}
	for _, m := range slices.DeleteFunc(gone, func(m slot) bool { return m.name == key }) {
		if len(added) > 0 {
			remarks += w.decide("%q is gone, and its value is dropped. If it lives on in %s, save it there.", m.path, strings.Join(added, " or "))
		} else {
			remarks += comment(fmt.Sprintf("%q is gone, and its value is dropped.", m.path))
		}
	}
	return origins, remarks
}

// isRenamed reports whether the model field that held a member which is gone holds a new one now.
func (w *writer) isRenamed(gone, added slot) bool {
	field := added.fieldIn(w.now.Type)
	return field != "" && field == gone.fieldIn(w.prior.Type)
}

func (w *writer) carried(old, now slot) origin {
	conversion, ok := w.convert(old, now)
	if !ok {
		return origin{slot: now, remark: w.decide("%q has changed from %s to %s. Convert the stored value, which is lost otherwise.", now.path, old.shape(), now.shape())}
	}
	remark := conversion.remark
	switch {
	case remark != "":
	case old.name != now.name:
		remark = comment(fmt.Sprintf("%q was called %q.", now.path, old.name))
	case conversion.function != "" && old.shape() != now.shape():
		remark = comment(fmt.Sprintf("%q has changed from %s to %s.", now.path, old.shape(), now.shape()))
	}
	return origin{slot: now, old: old.name, conversion: conversion, remark: remark}
}

func (w *writer) added(now slot) origin {
	o, a := origin{slot: now, initial: w.defaultOf(now)}, now.declared()
	consequence := "an update"
	if now.attr != nil && lifecycle.ForcesReplacement(a).IsTrue() {
		consequence = "a replacement"
	}
	switch {
	case o.initial != "":
		o.remark = comment(fmt.Sprintf("%q is new, and starts with its default.", now.path))
	case a.HasDefault.IsTrue():
		o.remark = w.decide("%q is new, and its default is not a constant. Give it that value, or Terraform plans %s unless Read fills it in.", now.path, consequence)
	case a.Required.IsTrue():
		o.remark = w.decide("%q is new and required. Give it the value that existing objects have, or Terraform plans %s unless Read fills it in.", now.path, consequence)
	default:
		o.remark = comment(fmt.Sprintf("%q is new, and starts as null.", now.path))
	}
	return o
}

// value spells what the member gets, given the prior value.
func (o origin) value(prior, diags string) string {
	if o.old == "" {
		return o.initial
	}
	return o.conversion.of(prior, diags)
}

const upgraderFormat = `// %[1]s takes a state from version %[2]d to version %[3]d.
func %[1]s(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
	var prior %[4]s
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	%[5]sif resp.Diagnostics.HasError() {
		return
	}

	// The response has no state yet. In this one, whatever is not set below is null.
	resp.State.Raw = tftypes.NewValue(resp.State.Schema.Type().TerraformType(ctx), nil)
	%[6]s}`

// declareUpgrader sets one attribute at a time, so that the resource can gain more without another version.
func (w *writer) declareUpgrader() {
	old := rootSlot(w.prior.Type.Schema.Root)
	fields := fieldNames(w.prior.Type, old.members())
	w.declare(func() string {
		return fmt.Sprintf("// %s holds a state of version %d.\n%s", w.model, w.stored, w.priorStruct(w.model, old, nil))
	})
	w.declare(func() string {
		var reads, carried, rest strings.Builder
		origins, dropped := w.origins(old, rootSlot(w.target), "")
		for _, o := range origins {
			prior := "prior." + fields[o.old]
			if isNative(o.conversion.from) {
				prior = "prior" + fields[o.old]
				reads.WriteString(w.code("var %s %s\nresp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root(%q), &%[1]s)...)\n", prior, o.conversion.from, o.old))
			}
			section := &rest
			if o.old != "" && o.conversion.function == "" && o.remark == "" {
				section = &carried
			}
			section.WriteString(o.remark)
			if value := o.value(prior, "&resp.Diagnostics"); value != "" {
				section.WriteString(w.code("resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(%q), %s)...)\n", o.name, value))
			}
		}
		if carried.Len() > 0 && rest.Len()+len(dropped) > 0 {
			carried.WriteString("\n")
		}
		return w.code(upgraderFormat, w.runner, w.stored, w.Version, w.model, &reads, carried.String()+rest.String()+dropped)
	})
}

// priorStruct spells the struct for a prior object. A field has the framework's type, unless its conversion takes another.
func (w *writer) priorStruct(name string, object slot, origins []origin) string {
	var text strings.Builder
	fields := fieldNames(w.prior.Type, object.members())
	for _, m := range object.members() {
		goType := w.valueType(m)
		if i := slices.IndexFunc(origins, func(o origin) bool { return o.old == m.name }); i >= 0 {
			goType = origins[i].conversion.from
		}
		fmt.Fprintf(&text, "%s %s `tfsdk:%q`\n", fields[m.name], goType, m.name)
	}
	return fmt.Sprintf("type %s struct {\n%s}", name, &text)
}

const objectFormat = `%[1]s

type %[2]s struct {
%[3]s}

func %[4]s {
	if prior == nil {
		return nil
	}
	%[5]sreturn &%[2]s{
%[6]s}
}`

// convertObject declares the structs for an object before and after, and the function between them.
func (w *writer) convertObject(old, now slot, key string) (c conversion) {
	from, to := w.name(w.resource+old.goName()+"Model"), w.name(w.resource+now.goName()+"UpgradedFrom")
	c = conversion{from: "*" + from, to: "*" + to, function: w.functionFor(now)}
	w.declare(func() string {
		origins, dropped := w.origins(old, now, key)
		before, after := fieldNames(w.prior.Type, old.members()), fieldNames(w.now.Type, now.members())
		var fields, values strings.Builder
		used := 0
		for _, o := range origins {
			goType, value := w.valueType(o.slot), o.value("prior."+before[o.old], "diags")
			if o.old != "" {
				goType, used = o.conversion.to, used+1
			}
			if value == "" {
				value = w.change.Null(w.file, o.typ)
			}
			c.fails, c.merges = c.fails || o.conversion.fails, c.merges || o.conversion.merges
			fmt.Fprintf(&fields, "%s %s `tfsdk:%q`\n", after[o.name], goType, o.name)
			fmt.Fprintf(&values, "%s%s: %s,\n", o.remark, after[o.name], value)
		}
		c.merges = c.merges || used < len(old.typ.Attrs)
		return fmt.Sprintf(objectFormat, w.priorStruct(from, old, origins), to, &fields, w.signature(c), dropped, &values)
	})
	return c
}
