package interp_test

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// evaluate runs the function Main of a package on an optimistic machine. It returns the result, or nil if that is
// undetermined, and the calls that were not followed.
func evaluate(t *testing.T, source string) (result any, external []*interp.External) {
	t.Helper()
	dir := testprovider.Files{"go.mod": "module m\n\ngo 1.22\n", "m.go": "package m\n\n" + source}.Write(t)
	s, err := workspace.Load(t.Context(), dir, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := interp.New(t.Context(), s.NewView())
	m.Optimistic = true
	m.External = func(x *interp.External) { external = append(external, x) }
	if stop := m.Run(ample, func() { result = interp.AsGo(m.Call(m.Lookup("m", "Main"))) }); stop != nil {
		t.Fatal(stop.Reason)
	}
	return result, external
}

func TestAnErrorIsKnownByItsUse(t *testing.T) {
	for body, isError := range map[string]bool{
		`_, X := api.Get(1); if X != nil { return nil }`:                            true,
		`_, X := api.Get(1); if X != nil { print(X.Code); return nil }`:             true,
		`_, X := api.Get(1); if api.IsGone(X) { return nil }`:                       true,
		`X := api.Get(1); if X != nil { print(X) }`:                                 true,
		`X := api.Get(1); print(X.Error())`:                                         true,
		`X := api.Get(1); return X`:                                                 true,
		`X := api.Get(1); func() { if X != nil { print(X) } }()`:                    true,
		`X := api.Get(1); if X != nil { X := struct{ n int }{}; print(X.n) }`:       true,
		`_, X := api.Get(1); if !X { return nil }`:                                  false,
		`_, X := api.Get(1); if X != nil { print(X.Name) }`:                         false,
		`X := api.Get(1); if X != nil { print(*X); return nil }`:                    false,
		`X := api.Get(1); if X != nil { print(len(X)) }`:                            false,
		`X := api.Get(1); print(X)`:                                                 false,
		`X := api.Get(1); _ = func(X error) error { return X }`:                     false,
		`X := api.Get(1); if X != nil { _ = func() *api.Thing { return X } }`:       false,
		`X := api.Get(1); if X != nil { print(struct{ v any }{v: X}); return nil }`: false,
	} {
		for _, name := range []string{"err", "thing"} {
			body := strings.ReplaceAll(body, "X", name)
			t.Run(body, func(t *testing.T) {
				t.Parallel()
				// Passing the variable on is no sign either way, and lets the test see its value.
				body := strings.Replace(body, "; ", "; api.Watch("+name+"); ", 1)
				_, calls := evaluate(t, "import \"example.com/api\"\n\nfunc Main() error {\n\t"+body+"\n\treturn nil\n}\n")
				if got := calls[1].Arg(0).(*interp.Undetermined).Error; got != isError {
					t.Errorf("it is an error: %v, want %v", got, isError)
				}
			})
		}
	}
}

func TestCommentsAndSpellingDecideNothing(t *testing.T) {
	const reflective = "import \"reflect\"\n\ntype T struct{ n int }\n\n"
	for name, c := range map[string]struct {
		source string
		want   any
	}{
		"a comment that assigns": {`var table = map[string]int{"a": 1}

func Register(n int) {
	/*
	table["a"] = n
	*/
}

func Main() int { return table["a"] }`, int64(1)},
		"a local with a variable's name": {`var count = 1

func Register(n int) {
	count := 0
	count = n
	print(count)
}

func Main() int { return count }`, int64(1)},
		"a writer on one line": {`var count = 1

func Register(n int) { count += n }

func Main() int { return count }`, nil},
		"an init that only speaks of a registry": {`var count = 1

func Register(n int) {
	count = n
}

func init() {
	print("count") // Register(2)
}

func Main() int { return count }`, nil},
		"a writer that init takes as a value": {`var count = 1

func set(n int) { count = n }

func init() {
	f := set
	f(2)
}

func Main() int { return count }`, int64(2)},
		"a star in a comment": {`type T struct{ n int }

func (t /* a copy */ T) set() { t.n = 2 }

func Main() int {
	t := T{1}
	t.set()
	return t.n
}`, int64(1)},
		"a variable called reflect": {`func Main() int {
	reflect := struct{ n int }{1}
	return reflect.n
}`, int64(1)},
		"reflect by another name": {"import r \"reflect\"\n\nfunc Main() int { return r.ValueOf(\"a\").Len() }", int64(1)},
		"a field called Kind":     {reflective + "func Main() int {\n\tprint(reflect.TypeOf(1))\n\treturn struct{ Kind int }{1}.Kind\n}", int64(1)},
		"a writer called Marshal": {"type T struct{ n int }\n\nfunc MarshalInto(t *T)\n\nfunc Main() int {\n\tt := T{1}\n\tMarshalInto(&t)\n\treturn t.n\n}", nil},
		"an encoder by any name":  {"type T struct{ n int }\n\nfunc wire(v any) ([]byte, error)\n\nfunc Main() int {\n\tt := T{1}\n\twire(&t)\n\treturn t.n\n}", int64(1)},
		"the standard encoder":    {"import \"encoding/json\"\n\nfunc Main() int {\n\tn := 1\n\tjson.NewEncoder(nil).Encode(&n)\n\treturn n\n}", int64(1)},
		"a package called log":    {"import \"example.com/log\"\n\nfunc Main() int {\n\tn := 1\n\tlog.Replay(&n)\n\treturn n\n}", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got, _ := evaluate(t, c.source+"\n"); got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestAMethodIsNoBuiltinWhateverItsName(t *testing.T) {
	for body, want := range map[string]string{"t.n = len(t.name)": "", "t.remove()": "Set", "t.delete()": "Set"} {
		dir := testprovider.Files{"go.mod": "module m\n\ngo 1.22\n", "m.go": `package m

type T struct { n int; name string }

func (t *T) remove() {}
func (t *T) delete() {}
func (t *T) Set()    { ` + body + ` }

func Main() { (&T{}).Set() }
`}.Write(t)
		s, err := workspace.Load(t.Context(), dir, workspace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		m, skipped := interp.New(t.Context(), s.NewView()), ""
		m.Follows = func(d *workspace.Decl) bool { return d.Recv == "" }
		m.External = func(x *interp.External) { skipped = x.Name }
		if stop := m.Run(ample, func() { m.Call(m.Lookup("m", "Main")) }); stop != nil || skipped != want {
			t.Errorf("with %s, it does not follow %q, want %q (%v)", body, skipped, want, stop)
		}
	}
}
