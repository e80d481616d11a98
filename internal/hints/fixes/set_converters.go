package fixes

import (
	_ "embed" // for the templates
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A converter is a generated function between a set and the map that has taken its place. Its value is the name of its
// template, and the end of its own name.
type converter string

const (
	valueToMap   converter = "AsMap"
	valueFromMap converter = "AsSet"
	resultsToMap converter = "ResultAsMap"
	elementCopy  converter = "Element" // the struct that the converters of a slice may need
	typeToMap    converter = "MapType"
	sliceToMap   converter = "ByKey"
	sliceFromMap converter = "AsSlice"
)

//go:embed helpers/set_converters.tmpl
var converterTemplates string

// A setConverter adds the converters of one set to a change.
type setConverter struct {
	kit    Kit
	change *edit.Change
	key    *schemaindex.Attribute

	home    *workspace.File    // where the converters go
	prefix  string             // of their names
	element string             // the struct of the elements if the models hold the set as a slice, and else ""
	copied  *schemaindex.Model // that struct, if others use it too, so that the map gets a copy without the key
	used    []converter
}

func newSetConverter(k Kit, c *edit.Change, key *schemaindex.Attribute) *setConverter {
	s := &setConverter{kit: k, change: c, key: key, home: key.Parent.Literal.File}
	for i, field := range k.Type.ModelFields(key.Parent) {
		element := ""
		if slice, ok := edit.NodeAt(field.TypeSpan).(*ast.ArrayType); ok {
			element = field.TypeSpan.File.Span(slice.Elt).Text()
		} else if !isSetType(field.TypeSpan.File, edit.NodeAt(field.TypeSpan)) {
			c.Refuse("the field at %s is neither a types.Set nor a plain slice", placeOf(field.Span))
		}
		if i > 0 && element != s.element {
			c.Refuse("the field at %s holds it as another Go type than the model in %s", placeOf(field.Span), filepath.Base(s.home.Path))
		}
		if hasOtherTags(field) {
			c.Refuse("the field at %s has tags for an encoder, which would get a map too", placeOf(field.Span))
		}
		s.home, s.element = field.Span.File, element
	}
	first, rest, _ := strings.Cut(key.Parent.Name, "_")
	s.prefix = first + edit.FieldName(rest)
	for n := 2; slices.ContainsFunc([]converter{valueToMap, valueFromMap, resultsToMap, typeToMap, sliceToMap, sliceFromMap, elementCopy}, s.isTaken); n++ {
		s.prefix = fmt.Sprint(first, edit.FieldName(rest), n)
	}
	return s
}

func isSetType(file *workspace.File, t ast.Node) bool {
	pkg, name := syntax.Imported(file, t)
	return pkg == workspace.FrameworkModule+"/types" && name == "Set" || pkg == workspace.FrameworkModule+"/types/basetypes" && name == "SetValue"
}

func (s *setConverter) isTaken(name converter) bool {
	return s.kit.View.Lookup(s.home.PkgPath, "", s.prefix+string(name)) != nil
}

// releaseKeyField takes the key out of the struct of the elements. If code may use it, the field stays, hidden from
// the framework, and the converters fill it. A struct that others use too stays as it is.
func (s *setConverter) releaseKeyField(isSetUsed bool) {
	k, c := s.kit, s.change
	claim := new(edit.Change)
	claimFields(k, claim, s.key)
	if claim.Refusal() != "" {
		s.copyElement(claim.Refusal())
		return
	}
	stays := isSetUsed || len(usesOfFields(k, c, s.key)) > 0
	for _, field := range k.Type.ModelFields(s.key) {
		if stays {
			c.Replace(field.TagSpan, "-")
		} else {
			c.RemoveStructField(field.Span)
		}
	}
}

// copyElement gives the map a struct of its own, if the one that it has is a plain list of tagged fields.
func (s *setConverter) copyElement(refusal string) {
	set := s.key.Parent
	for _, b := range s.kit.Type.Bindings {
		body, isStruct := edit.NodeAt(b.Model.Body).(*ast.StructType)
		isInherited := func(f *schemaindex.ModelField) bool { return !b.Model.Body.Contains(f.Span) }
		if b.Object == set && b.Model.Name == s.element && b.Model.Body.File.PkgPath == s.home.PkgPath && isStruct &&
			len(body.Fields.List) == len(b.Model.Fields) && !slices.ContainsFunc(b.Model.Fields, isInherited) {
			s.copied = b.Model
		}
	}
	if s.copied == nil || s.keyField() == nil {
		s.change.Refuse("%s", refusal)
		return
	}
	for _, field := range s.kit.Type.ModelFields(set) {
		s.change.Replace(field.Span.File.Span(edit.NodeAt(field.TypeSpan).(*ast.ArrayType).Elt), s.prefix+string(elementCopy))
	}
	s.home, s.used = s.copied.Body.File, append(s.used, elementCopy)
}

// wrap puts a call of a converter around an expression.
func (s *setConverter) wrap(value workspace.Span, with converter) {
	if reason := s.obstacle(value, with); reason != "" {
		s.change.Refuse("the code at %s needs the set, and %s", placeOf(value), reason)
	}
	end := ")"
	if with == valueToMap || with == sliceToMap { // these may find two elements with one key
		end = ", " + functionAround(value).diagnosticsPointer() + ")"
	}
	s.change.Insert(value.File, int(value.Start), s.prefix+string(with)+"(").Insert(value.File, int(value.End), end)
	s.used = append(s.used, with)
	if with == resultsToMap {
		s.used = append(s.used, valueToMap)
	}
}

// obstacle says why no converter can be written for a place, or returns "".
func (s *setConverter) obstacle(place workspace.Span, with converter) string {
	keyEntries := refsTo(s.kit.Type, s.key, schemaindex.MapKey)
	switch {
	case !place.File.Editable():
		return "is generated"
	case place.File.PkgPath != s.home.PkgPath:
		return "is in another package than the model"
	case s.key.Type.Kind != schemaindex.String || s.key.Type.Custom != nil:
		return fmt.Sprintf("not every key of a map would be a valid %q, which is not a plain string", s.key.Name)
	case s.element == "" && slices.Contains(keyEntries, s.key.Key):
		return "takes the type of its elements from the schema"
	case s.element != "" && with != typeToMap && len(keyEntries) > 0:
		return "the map at " + placeOf(keyEntries[0]) + " needs the key in the elements' struct"
	case s.element != "" && !s.canNameElement():
		return "the struct of its elements has no name at the top level of a package"
	case s.element != "" && s.keyField() == nil:
		return fmt.Sprintf("no field of its elements holds %q as a types.String or a string", s.key.Name)
	}
	return ""
}

// canNameElement reports whether a function at the top level can spell the struct of the elements.
func (s *setConverter) canNameElement() bool {
	name := strings.TrimPrefix(s.element, "*")
	if qualifier, _, isImported := strings.Cut(name, "."); isImported {
		return token.IsIdentifier(qualifier)
	}
	return s.kit.View.Lookup(s.home.PkgPath, "", name) != nil
}

// keyField returns the field of the elements' struct for the key, or nil if it has a type that the converters cannot fill.
func (s *setConverter) keyField() *schemaindex.ModelField {
	for _, field := range s.kit.Type.ModelFields(s.key) {
		pkg, name := syntax.Imported(field.TypeSpan.File, edit.NodeAt(field.TypeSpan))
		if field.TypeSpan.Text() == "string" || pkg == workspace.FrameworkModule+"/types" && name == "String" {
			return field
		}
	}
	return nil
}

// declare adds the converters that are used to the end of their file.
func (s *setConverter) declare() {
	if !s.change.Applicable() || len(s.used) == 0 {
		return
	}
	data := map[string]any{"Prefix": s.prefix, "Set": s.key.Parent.Name, "Key": s.key.Name, "Element": s.element}
	if field := s.keyField(); s.element != "" {
		data["Field"], data["IsNative"], data["IsPointer"] = field.Name, field.TypeSpan.Text() == "string", strings.HasPrefix(s.element, "*")
	}
	for attr := s.key; attr != nil; attr = attr.Parent {
		if attr.Sensitive.IsTrue() {
			data["IsSensitive"] = true
		}
	}
	data["Stored"] = s.element
	if s.copied != nil {
		data["Stored"] = s.prefix + string(elementCopy)
		data["Copied"] = slices.DeleteFunc(slices.Clone(s.copied.Fields), func(f *schemaindex.ModelField) bool { return f.Tag == s.key.Name })
	}
	functions := template.FuncMap{}
	const framework = workspace.FrameworkModule
	for _, importPath := range []string{"context", "sort", "strconv", framework + "/attr", framework + "/diag", framework + "/types"} {
		functions[path.Base(importPath)] = func() string { return s.change.Import(s.home, importPath) }
	}
	templates := template.Must(template.New("").Funcs(functions).Parse(converterTemplates))
	var text strings.Builder
	slices.Sort(s.used)
	for _, name := range slices.Compact(s.used) {
		text.WriteString("\n")
		if err := templates.ExecuteTemplate(&text, string(name), data); err != nil {
			panic(err)
		}
	}
	s.change.Insert(s.home, len(strings.TrimRight(s.home.Text, "\r\n")), text.String())
}
