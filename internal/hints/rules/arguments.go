package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file has what several rules ask about an argument's declaration.

// mustStayNull reports whether an argument can be left out, and Terraform then expects it to come back null.
func mustStayNull(attr *schemaindex.Attribute) bool {
	return attr.Computed.IsFalse() && !attr.MustBeSet() && (!attr.Block || !attr.IsCollection())
}

// hasOwnValidators reports whether validators that are not the framework's may restrict an attribute's values.
func hasOwnValidators(attr *schemaindex.Attribute) bool {
	return attr.Validators.Open || slices.ContainsFunc(attr.Validators.List, func(c *schemaindex.Call) bool { return !c.IsFramework() || c.Open })
}

// leftOut is that the configuration has the object that holds an attribute, and does not set that.
func leftOut(attr *schemaindex.Attribute) flow.Circumstance {
	return flow.AllOf(flow.Reached(attr), flow.Unset(attr))
}

// mayBeOwnValue reports whether a method may have filled in an attribute itself.
func mayBeOwnValue(v flow.Value) bool { return v.Undetermined() || v.IsOwn() && !v.AlwaysNull() }
