package extract

import (
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// adoption reads how a resource takes over what it did not create: imports, moves, and identities of an older version.
func (in *Instance) adoption() {
	t := in.Model
	t.Imports, t.Moves = in.serves("ImportState"), in.serves("MoveState")
	if t.Identity == nil {
		return
	}
	if metadata := Exchange(in.Host, in.Method(in.Value, "Metadata"), nil); metadata != nil {
		mutable := in.Field(in.Field(metadata, "ResourceBehavior"), "MutableIdentity")
		t.MutableIdentity = (&decoder{Instance: in}).fact(in.Truth(mutable))
	}
	if in.MethodDecl(in.Value.GoType(), "UpgradeIdentity") != nil {
		t.IdentityUpgraders, t.IdentityUpgradersOpen = in.adopters(schemaindex.IdentityUpgrader)
	}
}

// serves reports whether Terraform can call a method. It is Undetermined when a wrapper and what it wraps disagree.
func (in *Instance) serves(method string) schemaindex.Fact {
	outer := in.MethodDecl(in.Value.GoType(), method) != nil
	if !in.Model.Decl.IsValid() || outer != in.Has(method) {
		return schemaindex.Undetermined
	}
	return schemaindex.FactOf(outer)
}
