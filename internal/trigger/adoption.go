package trigger

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// The Operand of the fact Upgrades says what was stored. An int64 is the version of the type's own state.
type (
	// An IdentityVersion is the version of the type's identity, beside a state of today's.
	IdentityVersion int64

	// A Move is the state of another resource, which a moved block hands over.
	Move struct {
		Type    string // "" when any will do
		Version int64
	}
)

// anyResource is the type that is moved from when any will do, since every Terraform has it.
const anyResource = "terraform_data"

// adopt gives a trigger what its case takes over.
func (t *Trigger) adopt(typ *schemaindex.Type, c *Case) {
	older := stored(c.Configs[Before], c.upgrade.Attribute, 0)
	switch from := c.upgrade.Operand.(type) {
	case IdentityVersion:
		current := stored(c.Configs[After], typ.Schema.Root, 0)
		t.State = writeState(typ, typ.Name, object{"schema_version": typ.Schema.Version, "attributes": current, "identity_schema_version": from, "identity": older})
	case Move:
		t.Steps[0] = fmt.Sprintf("moved {\n  from = %s.%s\n  to   = %s.%[2]s\n}\n\n%[4]s", from.source(), label, typ.Address(), t.Steps[0])
		if from.Type == "" {
			t.Steps = []string{fmt.Sprintf("resource %q %q {\n}\n", anyResource, label), t.Steps[0]}
		} else {
			t.State = writeState(typ, from.Type, object{"schema_version": from.Version, "attributes": older})
		}
	default:
		t.State = writeState(typ, typ.Name, object{"schema_version": from, "attributes": older})
	}
}

func (m Move) source() string {
	if m.Type == "" {
		return anyResource
	}
	return m.Type
}

// adoption is like [Search.occasion] for a case that Upgrades.
func (c *Case) adoption() (first, when string) {
	version := fmt.Sprintf("a state of version %d", c.upgrade.Operand)
	switch from := c.upgrade.Operand.(type) {
	case Move:
		return "move a " + from.source() + " to it", "a " + from.source() + " is moved to it"
	case IdentityVersion:
		version = fmt.Sprintf("an identity of version %d", from)
	}
	return "plan it on " + version, version + " is upgraded"
}
