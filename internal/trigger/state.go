package trigger

import (
	"cmp"

	"encoding/json"
	"fmt"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// writeState returns the state file in which an older release left the one instance.
func writeState(t *schemaindex.Type, c *Case) string {
	source := providerName(t)
	if t.Provider != nil {
		source = cmp.Or(t.Provider.Address, source)
	}
	type object = map[string]any
	state, _ := json.MarshalIndent(object{ // it has nothing that JSON cannot hold
		"version": 4, "serial": 1, "lineage": label,
		"resources": []object{{
			"mode": "managed", "type": t.Name, "name": label, "provider": fmt.Sprintf("provider[%q]", source),
			"instances": []object{{"schema_version": c.upgrade.Operand, "attributes": stored(c.Configs[Before], c.upgrade.Attribute)}},
		}},
	}, "", "  ")
	return string(state) + "\n"
}

// stored returns the children of an object as a state has them. The provider has filled in its Computed scalars.
func stored(config Config, object *schemaindex.Attribute) map[string]any {
	members := map[string]any{}
	for _, a := range object.Children {
		setting, set := config[a]
		t, _ := scalarOf(a)
		if !set && a.Computed.IsTrue() && a.Type != nil && !a.Type.Kind.HasParts() {
			setting.Values, set = plainValues(t, 1), true
		}
		if !set {
			continue
		}
		parts := []any{}
		for _, value := range setting.Values {
			if a.Nesting == schemaindex.NotNested {
				parts = append(parts, ctyjson.SimpleJSONValue{Value: valueOf(t, value)})
			} else {
				parts = append(parts, stored(config, a))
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
