package rules

// The editor shows the findings of these rules first, after an edit to a large type.

// SchemaAlone names the rules whose findings are the same whether or not a type's methods have been run.
var SchemaAlone = []string{
	"default-fails-validator", "default-without-computed", "invalid-flags", "required-in-single-block", "reserved-name", "set-nested-diff",
}

// MethodAlone names the rules whose findings in the code of Configure, a validator or Create are the same whether or not
// the later methods have been run.
var MethodAlone = []string{
	"attr-types-mismatch", "bad-path", "bad-private-state", "config-overwritten", "configure-nil", "create-not-saved",
	"dropped-diagnostics", "identity-not-set", "missing-return", "native-type-unknown", "null-vs-empty", "quoted-value",
	"unknown-after-apply", "unknown-used-as-value", "untyped-collection", "write-only-misuse",
}
