package edit

import (
	"fmt"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Framework spells a name of one of the framework's packages, such as ("types", "StringValue").
func (c *Change) Framework(file *workspace.File, pkg, name string) string {
	return c.Import(file, workspace.FrameworkModule+"/"+pkg) + "." + name
}

// AttrType spells a type as an attr.Type expression, such as `types.ListType{ElemType: types.StringType}`.
// It abandons the change if the type is undetermined, or is a custom one that needs arguments.
func (c *Change) AttrType(file *workspace.File, t *schemaindex.DataType) string {
	if !t.Complete() {
		return c.unspellable()
	}
	if t.Custom != nil {
		return c.zeroCustom(file, t, t.Custom.Type)
	}
	name := c.Framework(file, "types", string(t.Kind)+"Type")
	if field, contents := c.contents(file, t); field != "" {
		return name + "{" + field + ": " + contents + "}"
	}
	return name
}

// AttrTypes spells the members of an object type as a map[string]attr.Type.
func (c *Change) AttrTypes(file *workspace.File, object *schemaindex.DataType) string {
	if !object.Complete() {
		return c.unspellable()
	}
	var members strings.Builder
	for _, name := range slices.Sorted(maps.Keys(object.Attrs)) {
		fmt.Fprintf(&members, "%q: %s,\n", name, c.AttrType(file, object.Attrs[name]))
	}
	return "map[string]" + c.Framework(file, "attr", "Type") + "{\n" + members.String() + "}"
}

// ValueType spells the Go type of a model field that holds values of a type, such as `types.List`.
func (c *Change) ValueType(file *workspace.File, t *schemaindex.DataType) string {
	switch {
	case t == nil:
		return c.unspellable()
	case t.Custom != nil:
		return c.GoType(file, t.Custom.Value)
	}
	return c.Framework(file, "types", string(t.Kind))
}

// Null spells the null value of a type, such as `types.ListNull(types.StringType)`.
func (c *Change) Null(file *workspace.File, t *schemaindex.DataType) string {
	switch {
	case t == nil:
		return c.unspellable()
	case t.Custom != nil:
		return c.zeroCustom(file, t, t.Custom.Value)
	}
	_, contents := c.contents(file, t)
	return c.Framework(file, "types", string(t.Kind)+"Null") + "(" + contents + ")"
}

var qualifiedName = regexp.MustCompile(`([^\[\]*,\s()]+)\.([\pL_][\pL\pN_]*)`)

// GoType spells a named type with its type arguments. It abandons the change if file cannot name it.
func (c *Change) GoType(file *workspace.File, t schemaindex.GoType) string {
	qualify := func(pkg, name string) string {
		if name == "" || file == nil || pkg != file.PkgPath && !token.IsExported(name) {
			return c.unspellable()
		}
		return c.Import(file, pkg) + "." + name
	}
	return qualify(t.Package, t.Name) + qualifiedName.ReplaceAllStringFunc(t.Args, func(arg string) string {
		m := qualifiedName.FindStringSubmatch(arg)
		return qualify(m[1], m[2])
	})
}

// contents spells what a collection, object or tuple type holds, and names the field of its attr.Type for that.
func (c *Change) contents(file *workspace.File, t *schemaindex.DataType) (field, text string) {
	switch {
	case t.Kind.IsCollection():
		return "ElemType", c.AttrType(file, t.Elem)
	case t.Kind == schemaindex.Object:
		return "AttrTypes", c.AttrTypes(file, t)
	case t.Kind != schemaindex.Tuple:
		return "", ""
	case t.Open:
		c.Abandon()
	}
	elems := make([]string, len(t.Elems))
	for i, e := range t.Elems {
		elems[i] = c.AttrType(file, e)
	}
	return "ElemTypes", "[]" + c.Framework(file, "attr", "Type") + "{" + strings.Join(elems, ", ") + "}"
}

// zeroCustom spells the zero value of a custom type or of its values. Only a scalar's is usable: the others
// lack their element types.
func (c *Change) zeroCustom(file *workspace.File, t *schemaindex.DataType, goType schemaindex.GoType) string {
	if t.Kind.IsCollection() || t.Kind == schemaindex.Object || t.Kind == schemaindex.Tuple {
		return c.unspellable()
	}
	return c.GoType(file, goType) + "{}"
}

func (c *Change) unspellable() string {
	c.Abandon()
	return "nil"
}
