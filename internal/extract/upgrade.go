package extract

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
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
		for _, e := range in.Elems(in.Call(in.Method(in.Value, "UpgradeIdentity"), interp.Context())) {
			if version, known := interp.AsInt(e.Key); known && in.Must(e.When) {
				t.IdentityUpgraders = append(t.IdentityUpgraders, version)
			} else {
				t.IdentityUpgradersOpen = true
			}
		}
	}
	slices.Sort(t.IdentityUpgraders)
}

// serves reports whether Terraform can call a method. It is Undetermined when a wrapper and what it wraps disagree.
func (in *Instance) serves(method string) schemaindex.Fact {
	outer := in.MethodDecl(in.Value.GoType(), method) != nil
	if !in.Model.Decl.IsValid() || outer != in.Has(method) {
		return schemaindex.Undetermined
	}
	return schemaindex.FactOf(outer)
}
