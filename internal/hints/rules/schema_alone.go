package rules

// SchemaAlone names the rules whose findings are the same whether or not a type's methods have been run, so that the
// editor can show them first.
var SchemaAlone = []string{
	"default-fails-validator", "default-without-computed", "invalid-flags", "required-in-single-block", "reserved-name", "set-nested-diff",
}
