package wire

import (
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file finds an attribute among the fields and methods of the client's types, by its name.

// A field is a field of a struct, or of one that it embeds.
type field struct {
	*types.Var
	tag reflect.StructTag
}

func fieldsOf(t types.Type) (fields []field) {
	seen := map[*types.Struct]bool{}
	for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
		s, ok := pointee(queue[0]).Underlying().(*types.Struct)
		if !ok || seen[s] {
			continue
		}
		seen[s] = true
		for i := range s.NumFields() {
			fields = append(fields, field{s.Field(i), reflect.StructTag(s.Tag(i))})
			if s.Field(i).Embedded() {
				queue = append(queue, s.Field(i).Type())
			}
		}
	}
	return fields
}

// taggedField returns the field of a model for an attribute, or nil.
func taggedField(model types.Type, attribute string) *types.Var {
	for _, f := range fieldsOf(model) {
		if f.tag.Get("tfsdk") == attribute {
			return f.Var
		}
	}
	return nil
}

func isModel(t types.Type) bool {
	return slices.ContainsFunc(fieldsOf(t), func(f field) bool { return f.tag.Get("tfsdk") != "" })
}

func (f field) jsonName() string {
	name, _, _ := strings.Cut(f.tag.Get("json"), ",")
	return name
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// plain makes the ways to write a name equal: project_id, ProjectID and projectId.
func plain(name string) string { return strings.ToLower(withoutSeparators.Replace(name)) }

// An accessor is the way that a member is named after a property: as its field, or as a method such as GetNameOk.
type accessor struct {
	isMethod       bool
	prefix, suffix string
}

var (
	getter = accessor{true, "Get", ""}
	setter = accessor{true, "Set", ""}

	accessorName = regexp.MustCompile(`^(Get|Set|Has|With|Unset|Clear)?([A-Z].*?)(Ok|Nil)?$`)
)

// namesOf returns the names of the property that a member stands for: in JSON if it has one, and in Go.
func namesOf(holder types.Type, member types.Object) (names []string, by accessor) {
	name := member.Name()
	if _, isMethod := member.(*types.Func); isMethod {
		parts := accessorName.FindStringSubmatch(name)
		if parts == nil {
			return nil, by
		}
		name, by = parts[2], accessor{true, parts[1], parts[3]}
	}
	for _, f := range fieldsOf(holder) {
		if f.Name() == name && f.jsonName() != "" {
			return []string{f.jsonName(), name}, by
		}
	}
	return []string{name}, by
}

// memberFor returns the field or the accessor that a type has for a property, or nil.
func memberFor(holder types.Type, property string, by accessor, from *types.Package) types.Object {
	fields := slices.DeleteFunc(fieldsOf(holder), func(f field) bool { return !f.Exported() && f.Pkg() != from })
	i := slices.IndexFunc(fields, func(f field) bool { return plain(f.jsonName()) == plain(property) })
	if i < 0 {
		i = slices.IndexFunc(fields, func(f field) bool { return plain(f.Name()) == plain(property) })
	}
	switch {
	case i >= 0 && !by.isMethod:
		return fields[i].Var
	case i >= 0:
		property = fields[i].Name()
	case !by.isMethod:
		return nil
	}
	if !types.IsInterface(holder) {
		holder = types.NewPointer(pointee(holder))
	}
	for method := range types.NewMethodSet(holder).Methods() {
		if name := method.Obj().Name(); token.IsExported(name) && plain(name) == plain(by.prefix+property+by.suffix) {
			return method.Obj()
		}
	}
	return nil
}

// valueOf returns the type of a field, of what a setter takes, or of what a getter gives.
func valueOf(member types.Object) types.Type {
	switch method, isMethod := member.(*types.Func); {
	case !isMethod:
		return member.Type()
	case method.Signature().Params().Len() > 0:
		return method.Signature().Params().At(method.Signature().Params().Len() - 1).Type()
	case method.Signature().Results().Len() > 0:
		return method.Signature().Results().At(0).Type()
	}
	return types.Typ[types.Invalid]
}

// pointee returns what a pointer points at, and any other type as it is.
func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func isPointer(t types.Type) bool { return pointee(t) != t }

// isFrom reports whether a type, or the one that it points at, has a name in a package.
func isFrom(t types.Type, importPath, name string) bool {
	named, ok := types.Unalias(pointee(t)).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == importPath
}

// isGeneral reports whether an object is of Go or of Terraform's libraries, and so knows no attribute.
func isGeneral(object types.Object, modulePath string) bool {
	if object.Pkg() == nil {
		return true
	}
	path := object.Pkg().Path()
	first, _, _ := strings.Cut(path, "/")
	isStandard := !strings.Contains(first, ".") && !strings.HasPrefix(path, modulePath)
	return isStandard || strings.HasPrefix(path, "github.com/hashicorp/terraform-plugin-")
}

// goScalars has the Go type that each kind of framework value holds.
var goScalars = map[schemaindex.TypeKind]*types.Basic{
	schemaindex.String: types.Typ[types.String], schemaindex.Bool: types.Typ[types.Bool],
	schemaindex.Int64: types.Typ[types.Int64], schemaindex.Int32: types.Typ[types.Int32],
	schemaindex.Float64: types.Typ[types.Float64], schemaindex.Float32: types.Typ[types.Float32],
}

// A fit says how the scalar of a framework value becomes a field of the client.
type fit struct{ holds, pointer, converts bool }

func fitOf(t types.Type, attr *schemaindex.DataType) fit {
	const kinds = types.IsString | types.IsBoolean | types.IsInteger | types.IsFloat
	basic, isBasic := pointee(t).Underlying().(*types.Basic)
	if attr == nil || !isBasic || isFrom(t, "time", "Duration") { // the unit of a duration is the author's to say
		return fit{}
	}
	own := goScalars[attr.Kind]
	if own == nil || own.Info()&kinds != basic.Info()&kinds {
		return fit{}
	}
	return fit{holds: true, pointer: isPointer(t), converts: !types.Identical(pointee(t), own)}
}
