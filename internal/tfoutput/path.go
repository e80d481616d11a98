package tfoutput

import (
	"slices"
	"strings"
)

// A Path leads from an instance to one of its values.
type Path []Step

// A Step is the name of an attribute, or else picks an element.
type Step struct {
	Name string
	Key  string // as printed: `0` or `"eu"`; `*` if the output does not say which element
}

// Names returns the names alone. Without a schema they cannot be told from the members of an object, or always from a map's keys.
func (p Path) Names() []string {
	var names []string
	for _, step := range p {
		if step.Name != "" {
			names = append(names, step.Name)
		}
	}
	return names
}

// anyElement is the step to an element of a set, or to one whose index is not shown.
var anyElement = Step{Key: "*"}

func (p Path) String() string {
	var b strings.Builder
	for _, step := range p {
		if step.Name != "" {
			b.WriteString("." + step.Name)
		} else {
			b.WriteString("[" + step.Key + "]")
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

func (p Path) with(step Step) Path { return append(slices.Clip(p), step) }

// parsePath reads a path as core or the framework writes it.
func parsePath(text string) Path {
	var path Path
	for text != "" {
		if text[0] != '[' {
			var name string
			name, text = cutOutside(strings.TrimPrefix(text, "."), ".[")
			if name != "" {
				path = append(path, Step{Name: name})
			}
			continue
		}
		key, rest := cutOutside(text[1:], "]")
		text = strings.TrimPrefix(rest, "]")
		if strings.HasPrefix(key, `"`) || strings.Trim(key, "0123456789") == "" {
			path = append(path, Step{Key: key})
		} else {
			path = append(path, anyElement)
		}
	}
	return path
}

// modes are the words before the type in an address. A managed resource has none.
var modes = []string{"data", "ephemeral", "action", "list"}

// locate sets the address and the type from the address of an instance, and the path from what follows that.
func (p *Problem) locate(text string) {
	steps, end := parsePath(text), 0
	name := func() string {
		if end == len(steps) {
			return ""
		}
		found := steps[end].Name
		end++
		for end < len(steps) && steps[end].Name == "" {
			end++
		}
		return found
	}
	p.Type = name()
	for p.Type == "module" {
		name()
		p.Type = name()
	}
	switch {
	case p.Type == "provider": // provider["example.com/owner/name"].alias
		source := unquote(steps[end-1].Key)
		p.Address, p.Type = text, "provider."+source[strings.LastIndex(source, "/")+1:]
		return
	case slices.Contains(modes, p.Type):
		p.Type += "." + name()
	}
	name()
	p.Address = steps[:end].String()
	if end < len(steps) {
		p.Path = steps[end:]
	}
}

// cutOutside cuts text before the first of some characters that is outside all quotes and brackets.
func cutOutside(text, stops string) (before, rest string) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return text[:i], text[i:]
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth--
		}
	}
	return text, ""
}

// cutTerm cuts an address, a path, a type or a value from the start of a sentence, without the full stop that may follow it.
func cutTerm(text string) (term, rest string) {
	term, _ = cutOutside(text, " ,:`")
	term = strings.TrimRight(term, ".")
	return term, text[len(term):]
}
