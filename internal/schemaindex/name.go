package schemaindex

import (
	"regexp"
	"slices"
)

var namePattern = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// ValidName reports whether the framework accepts a name for an attribute or a block.
func ValidName(name string) bool { return namePattern.MatchString(name) }

// ReservedName reports whether the framework rejects a name at the top level of a schema.
func ReservedName(kind Kind, block bool, name string) bool {
	if kind == ProviderBlock && (name == "alias" || name == "version") {
		return true
	}
	return (kind != ProviderBlock || block) &&
		slices.Contains([]string{"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"}, name)
}
