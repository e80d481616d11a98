package framework

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Log is what some code did with the framework, in order.
type Log struct {
	Uses             []Use
	OwnUses          []Use // the unwrappings and tests of values that Terraform did not send
	Conversions      []Conversion
	Unrepresentables []Unrepresentable
	NullElements     []NullElement
	BadArguments     []BadArgument
	NilEmbeds        []NilEmbed
	Untyped          []Untyped
	Built            []Built
	Constructed      []*Value // by constructors
	Writes           []Write
	Diags            []*Diag
	Paths            []*schemaindex.PathUse
	Targets          []Target
	Miscounts        []Miscount
	PrivateUses      []PrivateUse
	Reads            []Read
	BadPaths         []Event // the calls that are given one which matches nothing, each at its own Site

	Streamed interp.Taint // the diagnostics in the results of a list resource

	SetsPrivate bool // it writes to the private state
	Trace       bool // set it to have the Callers of each Use
}

// An Event is a place in the user's code, on some of the paths.
type Event struct {
	Site workspace.Span
	When cond.Cond
	Time int
}

func (h *Host) event(c *interp.Call) Event { return Event{h.site(c), h.Path, h.Now()} }

// A Use is a method call on a framework value.
type Use struct {
	Event
	Method  string
	Name    workspace.Span // the method's name in the call
	Value   *Value
	Callers []workspace.Span // outermost first, if the log is traced
	Result  interp.Taint     // of String: a source that stands for the quoted text
}

// IsTest reports whether the use only asks if the value is null or unknown.
func (u Use) IsTest() bool { return u.Method == "IsNull" || u.Method == "IsUnknown" }

// Unwraps reports whether the use takes the Go value out, which is zero for a null or unknown one.
func (u Use) Unwraps() bool {
	return strings.HasPrefix(u.Method, "Value") || u.Method == "Elements" || u.Method == "Attributes"
}

// A Conversion is a call that converts between a Go type and an attribute, or each element of one.
type Conversion struct {
	Event
	Type      *interp.Type
	Attribute *schemaindex.Attribute
	Element   bool
	Read      bool
	From      Input // what is read, if Terraform sent it
}

// A Read is a call of Get or GetAttribute.
type Read struct {
	Event
	Data  *Data
	Model *interp.Type // that Get reads into; nil for GetAttribute
}

func newRead(at Event, c *interp.Call, data *Data) Read {
	if c.Name != "Get" {
		return Read{Event: at, Data: data}
	}
	return Read{at, data, c.Arg(1).GoType().Deref()}
}

// An Unrepresentable is an unknown or null value that is read into a Go type which cannot hold it. When says where it is so.
type Unrepresentable struct {
	Event
	Reached cond.Cond // where the call is made
	Value   *Value
	Null    bool
	Type    *interp.Type
	Field   *interp.Field // nil when the target is not a struct's field
}

// A NullElement is the reading of an input's elements into a Go type that cannot hold a null. A run takes no element
// to be null, so the reading goes on as if it succeeded.
type NullElement struct {
	Event
	Value *Value
}

// A BadArgument is one that fails a conversion whatever the schema: a target that is not a pointer, or is a nil
// one, or an untyped nil to write.
type BadArgument struct {
	Event
	Function string
	Arg      workspace.Span
	Type     *interp.Type // nil for the untyped nil
}

// A NilEmbed is a struct that is written while a pointer that it embeds is nil. When says where it is nil.
type NilEmbed struct {
	Event
	Reached cond.Cond // where the struct is converted
	Model   *interp.Type
	Field   *interp.Field
}

// Untyped is a zero List, Set, Map or Object in a conversion. When says where it is zero.
type Untyped struct {
	Event
	Reached   cond.Cond // where the struct that holds it is converted
	Value     *Value
	Field     *interp.Field          // nil when it is not a struct's field
	Direct    bool                   // it is the struct's own field, not an embedded one's
	Assigned  workspace.Span         // invalid when the field was left out
	Attribute *schemaindex.Attribute // nil when it is not yet known which it is for
}

// Built is a list, set, map or object made from a type and its contents.
type Built struct {
	Event
	Value *Value
	Exact bool // the contents were framework values, whose types must match exactly
}

// A Write is a call that sets the state, the plan or another such thing, whole or in part.
type Write struct {
	Event
	Data      *Data
	Method    string
	Attribute *schemaindex.Attribute // the root for all of it; nil when undetermined
	Element   bool
	Value     interp.Value // as converted
	Source    interp.Value // as given
	Arg       workspace.Span
	Callers   []workspace.Span
}
