package tfoutput

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A resourcePlan is what a plan shows of one instance. Values that it hides are missing on both sides.
type resourcePlan struct {
	address       string
	action        action
	before, after Value
	replacing     pathSet // the changes that force replacement
	sensitive     pathSet // the values that the output has, but that must not be repeated
	failedTest    bool    // an acceptance test says that the plan should have been empty
}

type action uint8

const (
	requested action = iota // nothing that the provider chose, such as the replacement of a tainted object
	creates
	updates // in place or not
	drifts  // Read found a change
)

const planLandmark = ` resource "`

var (
	// Tools that show a plan as a Markdown diff write ! for ~, and move the symbol to the start of the line.
	planHeading = regexp.MustCompile(`^(-/\+|\+/-|[-+~!]) +resource "([\w-]+)" "([^"]+)" \{`)
	planComment = regexp.MustCompile(`# (\S.*?) (will be updated|must be replaced|has changed|will be created|will be replaced|is tainted)`)
	planLine    = regexp.MustCompile(`^(?:([-+~!])\s+)?(?:([\w-]+|"(?:[^"\\]|\\.)*")\s+= |([\w-]+) (?:"(?:[^"\\]|\\.)*" )?(\{))?(.*)`)
)

// readPlan takes the lines from a resource's heading on, and some that come before.
func readPlan(before, lines []string) resourcePlan {
	heading := planHeading.FindStringSubmatch(lines[0])
	plan := resourcePlan{address: heading[2] + "." + heading[3], action: updates, replacing: pathSet{}}
	plan.failedTest = slices.ContainsFunc(before, func(line string) bool { return strings.Contains(line, "plan was not empty") })
	switch heading[1] {
	case "+":
		plan.action = creates
	case "-":
		plan.action = requested
	}
	const longestComment = 5
	for _, line := range before[max(len(before)-longestComment, 0):] {
		comment := planComment.FindStringSubmatch(line)
		if comment == nil {
			continue
		}
		plan.address = comment[1]
		switch comment[2] {
		case "has changed":
			plan.action = drifts
		case "will be replaced", "is tainted":
			plan.action = requested
		}
	}
	r := planReader{lines: lines[1:], plan: &plan}
	plan.before, plan.after, _ = r.body(nil, 0)
	return plan
}

// A planReader goes by brackets and symbols, since indentation seldom survives.
type planReader struct {
	lines []string
	plan  *resourcePlan
}

func (r *planReader) next() (string, bool) {
	if len(r.lines) == 0 {
		return "", false
	}
	line := r.lines[0]
	r.lines = r.lines[1:]
	return line, true
}

// A side gathers the entries of an object or a list, as they were or as they will be.
type side struct {
	members  map[string]Value
	blocks   map[string][]Value
	elements []Value
	isMap    bool
}

func (s *side) add(key, block string, v Value) {
	switch {
	case block != "":
		s.blocks[block] = append(s.blocks[block], v)
	case key != "":
		s.members[unquote(key)] = v
	default:
		s.elements = append(s.elements, v)
	}
}

func (s *side) value(isList bool) Value {
	if isList {
		return listOf(s.elements)
	}
	for name, blocks := range s.blocks {
		s.members[name] = listOf(blocks)
	}
	return objectOf(s.members, s.isMap)
}

// body reads entries up to a closing bracket, and also returns what follows that on its line.
func (r *planReader) body(names []string, depth int) (before, after Value, rest string) {
	was := side{members: map[string]Value{}, blocks: map[string][]Value{}}
	will := side{members: map[string]Value{}, blocks: map[string][]Value{}}
	for line, more := r.next(); more && depth <= maxDepth; line, more = r.next() {
		if line == "" || line[0] == '#' {
			continue
		}
		if strings.IndexByte("}])", line[0]) >= 0 {
			return was.value(line[0] != '}'), will.value(line[0] != '}'), line[1:]
		}
		parts := planLine.FindStringSubmatch(line)
		symbol, key, block := strings.Replace(parts[1], "!", "~", 1), parts[2], parts[3]
		inner := names
		if name := key + block; strings.HasPrefix(name, `"`) {
			was.isMap, will.isMap = true, true
		} else if name != "" {
			inner = append(slices.Clip(names), name)
		}
		if block != "" { // a side without such blocks has an empty list of them
			was.blocks[block], will.blocks[block] = slices.Grow(was.blocks[block], 1), slices.Grow(will.blocks[block], 1)
		}
		old, planned := r.entry(symbol, parts[4]+parts[5], inner, depth+1)
		if symbol != "+" {
			was.add(key, block, old)
		}
		if symbol != "-" {
			will.add(key, block, planned)
		}
	}
	isList := len(was.members)+len(will.members)+len(was.blocks) == 0
	return was.value(isList), will.value(isList), "" // the paste was cut short
}

// entry reads a value that may change, such as `"a" -> "b"`.
func (r *planReader) entry(symbol, text string, names []string, depth int) (before, after Value) {
	before, after, rest := r.value(symbol, text, names, depth)
	if second, changes := strings.CutPrefix(rest, " -> "); changes {
		_, after, rest = r.value("", second, names, depth)
	}
	if strings.Contains(rest, forcesReplacement) || strings.HasSuffix(text, forcesReplacement) {
		r.plan.replacing.add(names)
	}
	if symbol == "~" && before.Text == after.Text {
		after = Value{} // it changes in a way that is not shown
	}
	return before, after
}

const forcesReplacement = "# forces replacement"

func (r *planReader) value(symbol, text string, names []string, depth int) (before, after Value, rest string) {
	opener, _, _ := strings.Cut(text, " ")
	switch opener {
	case "{", "[":
		return r.body(names, depth)
	case "jsonencode(":
		before, after, rest = r.body(names, depth)
		return encoded(before), encoded(after), rest
	case "<<-EOT":
		return r.heredoc(symbol == "~")
	}
	term, rest := cutOutside(text, " ,")
	return literal(term), literal(term), rest
}

// encoded returns the string that jsonencode makes of its list of arguments.
func encoded(arguments Value) Value {
	return literal("jsonencode(" + arguments.Text[1:len(arguments.Text)-1] + ")")
}

func (r *planReader) heredoc(changes bool) (before, after Value, rest string) {
	var was, will strings.Builder
	for line, more := r.next(); more; line, more = r.next() {
		if word, _ := cutOutside(line, " ,"); word == "EOT" {
			rest = line[len(word):]
			break
		}
		symbol, text, _ := strings.Cut(line, " ")
		switch {
		case changes && symbol == "-":
			was.WriteString(text + "\n")
		case changes && symbol == "+":
			will.WriteString(text + "\n")
		default:
			was.WriteString(line + "\n")
			will.WriteString(line + "\n")
		}
	}
	return literal(strconv.Quote(was.String())), literal(strconv.Quote(will.String())), rest
}
