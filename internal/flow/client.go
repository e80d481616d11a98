package flow

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells in which field of the API client's structs an attribute travels. The client's declarations are read
// when one of these questions is first asked, so ask them last.

// A ClientField is a field of a request or a reply. Where the client's source is missing, only its Name is known.
type ClientField struct {
	Struct    string // such as "CreateRule"; "" when undetermined
	Name      string
	JSON      string // its name in its json tag, or its key in a map; else ""
	OmitEmpty bool   // the tag leaves it out when it is zero or nil
	Protobuf  bool   // it travels as a protocol buffer, whatever its json tag says
	Pointer   bool
	Span      workspace.Span // its declaration; invalid when there is no source

	member interp.Member
}

func clientField(member interp.Member) ClientField {
	f := ClientField{Name: member.Name, member: member}
	if member.Holder.Kind() == interp.Named {
		f.Struct = member.Holder.Name
	}
	if declared := member.Field; declared != nil {
		tag := strings.Split(declared.Tag.Get("json"), ",")
		f.JSON, f.Protobuf = tag[0], declared.Tag.Get("protobuf") != ""
		f.OmitEmpty = !f.Protobuf && (slices.Contains(tag[1:], "omitempty") || slices.Contains(tag[1:], "omitzero"))
		f.Pointer, f.Span = declared.Type.Kind() == interp.PointerKind, declared.NameSpan
	}
	return f
}

// String writes the field as in: CreateRule.Note (json "note,omitempty").
func (f ClientField) String() string {
	text := strings.TrimPrefix(f.Struct+"."+f.Name, ".")
	if f.member.Field != nil && f.JSON != "" {
		text += ` (json "` + f.member.Field.Tag.Get("json") + `")`
	}
	return text
}

// Matches reports whether two fields, which may be of different structs, stand for the same property.
func (f ClientField) Matches(other ClientField) bool {
	if f.JSON != "" && other.JSON != "" {
		return f.JSON == other.JSON && f.JSON != "-"
	}
	return f.Name == other.Name
}

// A Sending is an input, or something derived from it, in a field of a request. Its Site assigns the field.
type Sending struct {
	Event
	Takes Origin

	slot *interp.Slot
}

func (s Sending) in(m *Method) cond.Cond {
	return again(s, m, (*Method).Sendings, func(other Sending) bool { return other.slot.Name == s.slot.Name })
}

// Sendings returns all that the method puts in the fields of its requests and takes from its inputs, in order.
func (m *Method) Sendings() []Sending {
	if m.sendings != nil {
		return m.sendings
	}
	logic, all, sent := m.logic(), []Sending{}, m.run.Sent()
	for _, given := range m.run.Given {
		for _, slot := range given.Slots {
			takes := logic.TaintOf(slot.Value)
			if takes.Meets(sent) && len(logic.Inputs(takes)) > 0 && logic.Possible(given.When, logic.Holds(slot)) {
				all = append(all, Sending{Event{slot.Site.Or(given.Site), m, logic.And(given.When, logic.Holds(slot)), given.Time}, m.origin(takes), slot})
			}
		}
	}
	m.sendings = all
	return all
}

type sendingIndex map[*schemaindex.Attribute][]Sending

// SendingsOf returns the Sendings of an attribute's own value, from the plan or the configuration.
func (m *Method) SendingsOf(attr *schemaindex.Attribute) []Sending {
	index := m.analysis.sendings[m]
	if index == nil {
		index = sendingIndex{}
		for _, s := range m.Sendings() {
			for _, in := range m.logic().Inputs(s.Takes.taint) {
				known := index[in.Attribute]
				if in.Source <= Plan && (len(known) == 0 || known[len(known)-1].slot != s.slot) {
					index[in.Attribute] = append(known, s)
				}
			}
		}
		m.analysis.sendings[m] = index
	}
	return slices.Clone(index[attr])
}

// Field returns the field of the request.
func (s Sending) Field() ClientField {
	logic := s.Method.logic()
	if _, isEntry := s.slot.Holder.(*interp.Map); isEntry {
		return ClientField{Name: s.slot.Name, JSON: s.slot.Name}
	}
	return clientField(logic.DeclaredMember(logic.DeclaredType(s.slot.Holder), s.slot.Name))
}

// ReadFrom returns the fields of replies that the method's own value is made from.
func (v Value) ReadFrom() (fields []ClientField) {
	logic := v.Method.logic()
	for _, u := range v.replyParts() {
		member, isField := logic.MemberOf(u)
		if f := clientField(member); isField && !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields
}

// maxReplyDepth is how many conversions and containers may lie between a reply and a value that is made from it.
const maxReplyDepth = 8

// replyParts returns the parts of replies that the method's own value holds, or that local calls have made it from.
func (v Value) replyParts() (parts []*interp.Undetermined) {
	logic := v.Method.logic()
	var visit func(value interp.Value, depth int)
	visit = func(value interp.Value, depth int) {
		if value == nil || depth > maxReplyDepth {
			return
		}
		for _, alt := range logic.Alts(value) {
			var within []interp.Value
			switch value := alt.Value.(type) {
			case *framework.Value:
				within = append(within, value.Content())
			case interp.Pointer:
				within = append(within, logic.Load(value.Cell))
			case *interp.Slice, *interp.Map:
				within = each(logic.Elems(value), func(e *interp.Elem) interp.Value { return logic.Load(e.Cell) })
			case *interp.Undetermined:
				switch {
				case !v.Method.origin(value.Taint).HasReply():
				case value.Part:
					parts = append(parts, value)
				case value.Call != nil && !value.Call.Remote:
					within = append(slices.Clip(value.Call.Args), value.Call.Receiver)
				}
			}
			for _, inner := range within {
				visit(inner, depth+1)
			}
		}
	}
	if v.Attribute.Nesting == schemaindex.NotNested {
		visit(v.content(), 0)
	}
	return parts
}

// Siblings returns all the fields of the field's struct, or nil when that has no source.
func (a *Analysis) Siblings(f ClientField) []ClientField {
	return each(a.runs.DeclaredMembers(f.member.Holder), clientField)
}

// FieldLike returns the field, in the struct of another, that matches a field and has its type.
func (a *Analysis) FieldLike(f, beside ClientField) (ClientField, bool) {
	if f.member.Holder.Identical(beside.member.Holder) {
		return f, true
	}
	for _, other := range a.Siblings(beside) {
		if other.Matches(f) && other.HasTypeOf(f) {
			return other, true
		}
	}
	return ClientField{}, false
}

// HasTypeOf reports whether two fields are declared with the same type.
func (f ClientField) HasTypeOf(other ClientField) bool {
	return f.member.Field != nil && other.member.Field != nil && f.member.Field.Type.Identical(other.member.Field.Type)
}
