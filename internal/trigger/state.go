package trigger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// An object is one of JSON's.
type object = map[string]any

// writeState returns the state file in which an older release of a type's provider left one instance of a resource.
func writeState(t *schemaindex.Type, resource string, instance object) string {
	state, _ := json.MarshalIndent(object{ // it has nothing that JSON cannot hold
		"version": 4, "serial": 1, "lineage": label,
		"resources": []object{{
			"mode": "managed", "type": resource, "name": label, "provider": json.RawMessage(quotedProvider(providerName(t))),
			"instances": []object{instance},
		}},
	}, "", "  ")
	return string(state) + "\n"
}

// quotedProvider returns the JSON string by which a state file names a provider.
func quotedProvider(source string) string { return strconv.Quote(fmt.Sprintf("provider[%q]", source)) }

// stored returns the children of an object as a state has them. The provider has filled in its Computed scalars.
func stored(config Config, object *schemaindex.Attribute, element int) map[string]any {
	members := map[string]any{}
	for _, a := range object.Children {
		setting, set := config[a]
		t, _ := scalarOf(a)
		if !set && a.Computed.IsTrue() && a.Type != nil && !a.Type.Kind.HasParts() {
			setting.Values, set = []any{cmp.Or(a.DefaultScalar(), plainValues(t, 1)[0])}, true
		}
		if !set || a.WriteOnly.IsTrue() {
			continue
		}
		parts := []any{}
		for i := range setting.Values {
			if a.Nesting == schemaindex.NotNested {
				parts = append(parts, storedValue(t, setting.at(element+i)))
			} else {
				parts = append(parts, stored(config, a, element+i))
			}
		}
		switch {
		case !isCollection(a):
			members[a.Name] = parts[0]
		case a.Type != nil && a.Type.Kind == schemaindex.Map:
			entries := map[string]any{}
			for i, key := range keysOf(a, len(parts)) {
				entries[key] = parts[i]
			}
			members[a.Name] = entries
		default:
			members[a.Name] = parts
		}
	}
	return members
}

// storedValue returns one of the Values of a Setting as a state has it. A dynamic one, which is a string, has its type beside it.
func storedValue(t *schemaindex.DataType, value any) any {
	if t != nil && t.Kind == schemaindex.Dynamic {
		return map[string]any{"type": "string", "value": value}
	}
	return ctyjson.SimpleJSONValue{Value: valueOf(t, value)}
}
