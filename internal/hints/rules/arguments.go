package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file has what several rules ask about an argument's declaration.

// mustStayNull reports whether an argument can be left out, and Terraform then expects it to come back null.
func mustStayNull(attr *schemaindex.Attribute) bool {
	return attr.Computed.IsFalse() && !attr.Required.IsTrue() && (!attr.Block || !attr.IsCollection())
}

// requiredWithParent reports whether a validator of its parent keeps an attribute from being left out.
func requiredWithParent(t *schemaindex.Type, attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(t.Paths, func(use *schemaindex.PathUse) bool {
		return use.User == "AlsoRequires" && use.Target == attr && use.Owner == attr.Parent
	})
}

// hasOwnValidators reports whether validators that are not the framework's may restrict an attribute's values.
func hasOwnValidators(attr *schemaindex.Attribute) bool {
	return attr.Validators.Open || slices.ContainsFunc(attr.Validators.List, func(c *schemaindex.Call) bool { return !c.IsFramework() || c.Open })
}
