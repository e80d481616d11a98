package schemaindex

// Shape names what a configuration writes for the attribute, leaving out its children: its type, such as
// "list(string)", or its nesting, such as "nested set" or "list block".
func (a *Attribute) Shape() string {
	nesting := [...]string{"", "single", "list", "set", "map"}[a.Nesting]
	switch {
	case a.Nesting == NotNested:
		return a.Type.String()
	case a.Block:
		return nesting + " block"
	case a.Nesting == SingleNested:
		return "nested object"
	}
	return "nested " + nesting
}
