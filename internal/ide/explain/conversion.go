package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// This file explains the framework's "Value Conversion Error".

// convertedAttribute returns the attribute that a conversion failed on, or else the root. The path in such an error starts
// at whatever was converted, which may lie anywhere in the schema.
func convertedAttribute(t *schemaindex.Type, problem tfoutput.Problem) *schemaindex.Attribute {
	attr, names := t.Schema.Root, problem.Path.Names()
	if whole, rest := descend(attr, names); len(rest) == 0 {
		attr = whole
	} else if inner := attributeEndingIn(t, names); inner != nil {
		attr = inner
	} else {
		attr = whole
	}
	conversion := problem.Conversion
	if bindings := bindingsOf(t, conversion.GoType); attr.IsRoot() && len(bindings) > 0 {
		attr = bindings[0].Object
	}
	for _, name := range slices.Concat(conversion.OnlyInObject, conversion.OnlyInGo) {
		if child := attr.Child(name); child != nil {
			return child
		}
	}
	return attr
}

func attributeEndingIn(t *schemaindex.Type, names []string) *schemaindex.Attribute {
	for attr := range t.Attributes() {
		if strings.HasSuffix(attr.Path(), "."+strings.Join(names, ".")) {
			return attr
		}
	}
	return nil
}

var (
	qualifiers = regexp.MustCompile(`[\w./-]+\.`)
	containers = regexp.MustCompile(`^(\*|\[\]|map\[\w+\])+`)
)

// bareName returns the name of a Go type, or of its elements, as in "ruleModel" for "[]*provider.ruleModel".
func bareName(goType string) string {
	return containers.ReplaceAllString(qualifiers.ReplaceAllString(goType, ""), "")
}

// bindingsOf returns those of the struct that a Go type is or holds.
func bindingsOf(t *schemaindex.Type, goType string) []*schemaindex.Binding {
	return slices.DeleteFunc(slices.Clone(t.Bindings), func(b *schemaindex.Binding) bool { return goType == "" || b.Model.Name != bareName(goType) })
}

func (q *inquiry) blameConversion() {
	for _, m := range q.Flow.Methods() {
		q.Flow.Try(func() {
			switch q.problem.Conversion.Failure {
			case tfoutput.UnhandledUnknown, tfoutput.UnhandledNull:
				q.blameNativeTypes(m)
			case tfoutput.MissingType, tfoutput.TypeMismatch:
				q.blameOwnTypes(m)
			}
			q.blameConversionCalls(m)
		})
	}
	for _, b := range bindingsOf(q.Type, q.problem.Conversion.GoType) {
		if failure := q.problem.Conversion.Failure; failure == tfoutput.FieldMismatch || failure == tfoutput.BadTag {
			q.suspect(contributes, b.Model.Decl, nil, "the fields of %s must match those of %s one to one", b.Model.Name, nameOf(b.Object))
		}
	}
	for _, field := range q.Type.ModelFields(q.attr) {
		w, goType := leadsThere, field.TypeSpan.FirstLine().Text()
		if failure := q.problem.Conversion.Failure; failure != tfoutput.FieldMismatch && bareName(goType) == bareName(q.problem.Conversion.GoType) {
			w = possible
		}
		q.suspect(w, field.NameSpan, nil, "this field holds %s as %s", nameOf(q.attr), goType)
	}
}

// concerns reports whether the problem may be about an attribute, which is nil if that is not known.
func (q *inquiry) concerns(attr *schemaindex.Attribute) bool {
	return attr == nil || attr.Within(q.attr) || q.attr.Within(attr)
}

func (q *inquiry) isTarget(t flow.GoType) bool {
	return !t.Undetermined() && bareName(t.String()) == bareName(q.problem.Conversion.GoType)
}

// blameNativeTypes blames the calls that read a null or an unknown into a Go type which cannot hold it.
func (q *inquiry) blameNativeTypes(m *flow.Method) {
	for _, u := range m.Unrepresentables() {
		attr, w := u.Input.Attribute, evident
		if u.Null != (q.problem.Conversion.Failure == tfoutput.UnhandledNull) || !q.concerns(attr) || !m.May(u) {
			continue
		}
		if attr != q.attr && !q.isTarget(u.GoType) {
			w = leadsThere
		}
		what := "unknown"
		if u.Null {
			what = "null"
		}
		q.suspect(w, q.outsideHelpers(m, u.Site, q.attr), m, "%s is read into %s, which cannot be %s", nameOf(attr), u.GoType, what)
	}
}

// blameOwnTypes blames the values whose element or attribute types are missing, or are not the schema's.
func (q *inquiry) blameOwnTypes(m *flow.Method) {
	for _, u := range m.Untyped() {
		isOther := u.Attribute == nil && u.Field != nil && !q.attr.IsRoot() && u.Field.Tag != q.attr.Name
		if q.concerns(u.Attribute) && !isOther {
			q.suspect(evident, u.Assigned.Or(u.Zeroed), m, "a types.%s is left at Go's zero value, which has no type for what it holds", u.Kind)
			q.suspect(contributes, u.Site, m, "the zero types.%s is converted", u.Kind)
		}
	}
	for _, w := range m.Writes() {
		for v := range w.Mistyped {
			if q.concerns(v.Attribute) {
				q.suspect(evident, v.Constructor(), m, "%s is made as %s, and the schema has %s", nameOf(v.Attribute), v.Type(), v.SchemaType())
			}
		}
	}
	if q.attr.IsRoot() {
		return
	}
	for _, v := range m.Sources(q.attr) {
		if v.IsOwn() || v.Undetermined() {
			q.suspect(contributes, q.statementOf(v), m, "%s", describeValue(v, q.attr))
		}
	}
}

// blameConversionCalls blames the calls that convert the Go type which the error names, or else the attribute.
func (q *inquiry) blameConversionCalls(m *flow.Method) {
	bindings := bindingsOf(q.Type, q.problem.Conversion.GoType)
	for _, c := range m.Conversions() {
		converts := func(b *schemaindex.Binding) bool { return slices.Contains(b.Sites, c.Site) }
		switch at := q.outsideHelpers(m, c.Site, q.attr); {
		case c.Reads && q.problem.Conversion.Writing || !c.Reads && q.problem.Conversion.Reading || !q.concerns(c.Attribute):
		case q.isTarget(c.GoType) || slices.ContainsFunc(bindings, converts):
			q.suspect(possible-nudge, at, m, "%s is converted", q.problem.Conversion.GoType)
		case c.Attribute != nil:
			q.suspect(involved, at, m, "%s is converted", nameOf(c.Attribute))
		}
	}
}
