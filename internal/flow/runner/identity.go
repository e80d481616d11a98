package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// givenIdentity returns the identity that the request has and the response starts with. It is undetermined, since it
// depends on the version of Terraform and on the release that stored the resource.
func (r *Run) givenIdentity() interp.Value {
	if r.identity == nil {
		r.identity = &interp.Undetermined{Site: r.Span}
	}
	return r.identity
}

// KeepsIdentity returns where the response still has the identity that it started with.
func (r *Run) KeepsIdentity() (keeps cond.Cond) {
	a := r.a
	a.Under(r.Returns, func() {
		keeps = a.Where(a.Field(a.Field(r.response, "Identity"), "Raw"), func(raw interp.Value) cond.Cond { return cond.Of(raw == r.identity) })
	})
	return keeps
}

// mayLackIdentity reports whether the run follows an import that may leave none, since one by ID starts without.
func (r *Run) mayLackIdentity() bool {
	a := r.a
	return r.FollowsImport() && a.Possible(a.Import.Succeeds(), a.Import.KeepsIdentity())
}

// ReadsIdentity reports whether the run reads the identity that it is given, and so may find that there is none.
func (r *Run) ReadsIdentity() bool {
	identity := r.a.typ.Identity
	return identity != nil && slices.ContainsFunc(r.Reads, func(read framework.Read) bool { return read.Data.Root == identity.Root })
}
