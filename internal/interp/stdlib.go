package interp

import (
	_ "embed"
	"fmt"
	"go/constant"
	"go/token"
	"math"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/tools/txtar"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The parts of the standard library that take functions or containers, written plainly for the machine to run.
// The real ones use the runtime's internals, and change with each Go release.
//
//go:embed stdlib.txtar
var standardSource []byte

//go:embed reflect.txtar
var reflectSource []byte

var standardLibrary = sync.OnceValue(func() map[string]*workspace.Package {
	packages := map[string]*workspace.Package{}
	for _, f := range append(txtar.Parse(standardSource).Files, txtar.Parse(reflectSource).Files...) {
		packages[f.Name] = workspace.NewPackage(f.Name, workspace.NewFile("", f.Name, string(f.Data)))
	}
	return packages
})

// pure lists the functions that are really called when all their arguments are known.
var pure = map[member]any{
	{"fmt", "Sprint"}: fmt.Sprint, {"fmt", "Sprintf"}: fmt.Sprintf, {"fmt", "Sprintln"}: fmt.Sprintln,
	{"path", "Base"}: path.Base, {"path", "Join"}: path.Join, {"regexp", "QuoteMeta"}: regexp.QuoteMeta,
	{"strconv", "Itoa"}: strconv.Itoa, {"strconv", "Quote"}: strconv.Quote, {"strconv", "FormatBool"}: strconv.FormatBool,
	{"strings", "Contains"}: strings.Contains, {"strings", "Count"}: strings.Count, {"strings", "Cut"}: strings.Cut,
	{"strings", "CutPrefix"}: strings.CutPrefix, {"strings", "CutSuffix"}: strings.CutSuffix,
	{"strings", "EqualFold"}: strings.EqualFold, {"strings", "Fields"}: strings.Fields,
	{"strings", "HasPrefix"}: strings.HasPrefix, {"strings", "HasSuffix"}: strings.HasSuffix,
	{"strings", "Index"}: strings.Index, {"strings", "Join"}: strings.Join, {"strings", "LastIndex"}: strings.LastIndex,
	{"strings", "Replace"}: strings.Replace, {"strings", "ReplaceAll"}: strings.ReplaceAll,
	{"strings", "Split"}: strings.Split, {"strings", "SplitN"}: strings.SplitN,
	{"strings", "ToLower"}: strings.ToLower, {"strings", "ToUpper"}: strings.ToUpper,
	{"strings", "Trim"}: strings.Trim, {"strings", "TrimLeft"}: strings.TrimLeft, {"strings", "TrimRight"}: strings.TrimRight,
	{"strings", "TrimPrefix"}: strings.TrimPrefix, {"strings", "TrimSuffix"}: strings.TrimSuffix,
	{"strings", "TrimSpace"}: strings.TrimSpace, {"strings", "Compare"}: strings.Compare,
	{"unicode", "IsUpper"}: unicode.IsUpper, {"unicode", "IsLower"}: unicode.IsLower, {"unicode", "IsDigit"}: unicode.IsDigit,
	{"unicode", "ToLower"}: unicode.ToLower, {"unicode", "ToUpper"}: unicode.ToUpper,
}

// standard answers the calls to the standard library that need no source.
func (m *Machine) standard(c *Call) (Value, bool) {
	switch {
	case c.Decl != nil && c.Decl.File().Path != "":
		return nil, false
	case c.Pkg == "": // a method without source
		return m.standardMethod(c)
	}
	switch key := (member{c.Pkg, c.Name}); key {
	case member{"sort", "Strings"}, member{"sort", "Ints"}, member{"sort", "Float64s"}, member{"slices", "Sort"}:
		m.sort(c.Arg(0), c.Site)
		return Tuple{}, true
	case member{"sort", "Slice"}, member{"sort", "SliceStable"}, member{"slices", "SortFunc"}, member{"slices", "SortStableFunc"}, member{"slices", "Reverse"}:
		// The order of an undetermined number of elements matters to nothing.
		return Tuple{}, !is[*Slice](c.Arg(0)) || !m.Exact(m.Elems(c.Arg(0)))
	case member{"sort", "Sort"}, member{"sort", "Stable"}, member{"sort", "Reverse"}, member{"sort", "StringSlice"}, member{"sort", "IntSlice"}:
		for _, e := range m.Elems(c.Arg(0)) {
			m.Overwrite(Pointer{e.Cell}, c.Site, m.TaintOf(c.Arg(0)))
		}
		return m.Derive(nil, c.Site, c.Args...), true
	case member{"errors", "Join"}:
		return m.joinErrors(c), true
	case member{"os", "Exit"}, member{"log", "Fatal"}, member{"log", "Fatalf"}, member{"log", "Panicf"}:
		m.Path = cond.False
		return Tuple{}, true
	default:
		if fn := pure[key]; fn != nil && c.Receiver == nil {
			return m.callPure(reflect.ValueOf(fn), c)
		}
	}
	return m.reflection(c)
}

func (m *Machine) standardMethod(c *Call) (Value, bool) {
	if result, ok := m.typeCache(c); ok {
		return result, true
	}
	return m.reflection(c)
}

func (m *Machine) sort(v Value, site workspace.Span) {
	elems := m.Elems(v)
	values := make([]*Const, len(elems))
	for i, e := range elems {
		values[i], _ = m.Load(e.Cell).(*Const)
		if values[i] == nil || !m.Exact(elems[i:i+1]) {
			return
		}
	}
	slices.SortFunc(values, func(a, b *Const) int {
		if m.Must(m.compare(token.LSS, a, b)) {
			return -1
		}
		return 1
	})
	for i, e := range elems {
		m.Store(e.Cell, values[i], site)
	}
}

func (m *Machine) callPure(fn reflect.Value, c *Call) (Value, bool) {
	args, signature := c.Args, fn.Type()
	if len(args) > 0 && is[*Choice](args[0]) && c.Pkg != "fmt" {
		return m.Each(args[0], func(first Value) Value {
			one := *c
			one.Args = append([]Value{first}, args[1:]...)
			return m.Proceed(&one)
		}), true
	}
	if c.Spread && len(args) > 0 {
		elems := m.Elems(args[len(args)-1])
		if !m.Exact(elems) {
			return nil, false
		}
		args = slices.Clone(args[:len(args)-1])
		for _, e := range elems {
			args = append(args, m.Load(e.Cell))
		}
	}
	last := signature.NumIn() - 1
	if len(args) < last || !signature.IsVariadic() && len(args) != last+1 {
		return nil, false
	}
	in := make([]reflect.Value, len(args))
	site, size := workspace.Span{}, 1
	format, _ := AsString(c.Arg(0))
	for i, arg := range args {
		want := signature.In(min(i, last))
		if signature.IsVariadic() && i >= last {
			want = want.Elem()
		}
		printing := want.Kind() == reflect.Interface
		if printing && arg.GoType().Kind() == Named && (strings.Contains(format, "%T") || strings.Contains(format, "%d")) {
			return nil, false
		}
		in[i] = reflect.ValueOf(m.native(arg, printing))
		if in[i].Kind() == reflect.Int && want.Kind() == reflect.Int32 {
			in[i] = in[i].Convert(want)
		}
		if !in[i].IsValid() || !in[i].Type().AssignableTo(want) {
			return nil, false
		}
		if s, ok := AsString(arg); ok {
			site, size = arg.(*Const).Site.Or(site), min(size*(1+len(s)/64), maxStringLength)
		}
	}
	if longestResult(c.Name, in) > maxStringLength {
		return nil, false
	}
	m.Spend(size)
	var results Tuple
	for _, out := range fn.Call(in) {
		results = append(results, m.fromNative(out.Interface(), site, m.TaintOf(args...)))
	}
	if len(results) == 1 {
		return results[0], true
	}
	return results, true
}

var widePadding = regexp.MustCompile(`%[^a-zA-Z%]*(\*|\d{4})`)

// longestResult estimates the length of a pure function's result, which may be too long to hold in memory.
func longestResult(name string, args []reflect.Value) (length int64) {
	for _, arg := range args {
		switch arg := arg.Interface().(type) {
		case string:
			length += int64(len(arg))
		case []string:
			for _, word := range arg {
				length += int64(len(word))
			}
		}
	}
	switch {
	case name == "Replace" || name == "ReplaceAll":
		length += int64(strings.Count(args[0].String(), args[1].String())) * int64(args[2].Len())
	case name == "Join" && len(args) == 2 && args[0].Kind() == reflect.Slice:
		length += int64(args[0].Len()) * int64(args[1].Len())
	case name == "Sprintf" && widePadding.MatchString(args[0].String()):
		return math.MaxInt64
	case name == "Sprintf": // each verb with an index may print an argument again
		length += int64(strings.Count(args[0].String(), "[")) * (length - int64(args[0].Len()))
	}
	return length
}

// native returns a known value as Go has it, or nil. For printing, a type's own String method is used.
func (m *Machine) native(v Value, printing bool) any {
	if c, ok := v.(*Const); ok && printing && c.Type.Kind() == Named {
		if method := m.Method(v, "String"); method != nil {
			v = m.Call(method)
		}
	}
	if is[*Slice](v) || is[Nil](v) && !printing {
		elems := m.Elems(v)
		words := make([]string, len(elems))
		for i, e := range elems {
			var known bool
			words[i], known = AsString(m.Load(e.Cell))
			if !known || !m.Exact(elems[i:i+1]) {
				return nil
			}
		}
		return words
	}
	known := AsGo(v)
	if n, ok := known.(int64); ok {
		return int(n)
	}
	return known
}

func (m *Machine) fromNative(v any, site workspace.Span, taint Taint) Value {
	switch v := v.(type) {
	case bool:
		return Bool{cond.Of(v), taint}
	case int:
		return Int(v)
	case rune:
		return Int(int(v))
	case string:
		return &Const{Value: constant.MakeString(v), Site: site, Computed: true, Taint: taint}
	}
	s := &Slice{Type: SliceOf(basic["string"])}
	for _, word := range v.([]string) {
		m.Spend(1)
		s.Elems = append(s.Elems, m.NewElem(s.Type.Elem, m.fromNative(word, site, taint), site))
	}
	return s
}
