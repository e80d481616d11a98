package rules

// The editor shows the findings of these rules first, after an edit to a large type.

// SchemaAlone names the rules whose findings are the same whether or not a type's methods have been run.
var SchemaAlone = []string{
	"default-fails-validator", "default-without-computed", "invalid-flags", "required-in-single-block", "reserved-name", "set-nested-diff",
}

// MethodAlone names the rules whose findings in a method's own code are the same after [flow.AnalyzeOnly] for its phase.
// They take no evidence about a validator or Create from the methods that come later.
var MethodAlone = []string{
	"attr-types-mismatch", "bad-path", "bad-private-state", "config-overwritten", "configure-nil", "create-not-saved",
	"dropped-diagnostics", "gone-resource", "identity-not-set", "impossible-check", "invalid-plan", "missing-return",
	"native-type-unknown", "null-vs-empty", "plan-on-destroy", "quoted-value", "read-not-saved", "unknown-after-apply",
	"unknown-used-as-value", "unstable-plan", "untyped-collection", "update-not-saved", "write-only-misuse",
}
