package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Adopter returns the upgrader or mover that the method is, or nil.
func (m *Method) Adopter() *schemaindex.Adopter { return m.run.Adopter() }

// Storing returns a method without code, in which Terraform has a state or an identity of an adopter's version.
// The type need not have the adopter.
func (a *Analysis) Storing(adopter *schemaindex.Adopter) *Method {
	return newMethod(a, a.runs.Stored(adopter))
}

// Converts reports whether an adopter, which need not ever be called, builds a new state and does not just pass on the stored one.
func (a *Analysis) Converts(adopter *schemaindex.Adopter) bool {
	return slices.ContainsFunc(a.methods, func(m *Method) bool { return m.Adopter() == adopter && len(m.run.Writes) > 0 })
}

// An UndecodedRead is an adopter's use of the stored state or identity, which is nil for want of a schema to decode it with.
type UndecodedRead struct {
	Event
	// Fields has the type of each field of the model that it is read into, by its tag. One that is not evident is nil.
	Fields map[string]*schemaindex.DataType
}

func (u UndecodedRead) in(m *Method) cond.Cond { return again(u, m, (*Method).UndecodedReads, nil) }

// UndecodedReads returns the method's, in order.
func (m *Method) UndecodedReads() (reads []UndecodedRead) {
	for _, c := range where(m.Crashes(), Crash.IsOfUndecoded) {
		read := UndecodedRead{Event: c.Event}
		if i := slices.IndexFunc(m.run.Reads, func(r framework.Read) bool { return r.Site.Contains(c.Site) }); i >= 0 {
			read.Fields = m.logic().ScalarFields(m.run.Reads[i].Model)
		}
		reads = append(reads, read)
	}
	return reads
}

// IsOfUndecoded reports whether the value at fault is the stored state or identity in the request of an adopter without a schema.
func (c Crash) IsOfUndecoded() bool {
	v, isNil := c.value.(interp.Nil)
	return isNil && v.Tag != nil && v.Tag == any(c.Method.Adopter())
}
