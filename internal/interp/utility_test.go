package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// dependency is vendored, so it is as opaque as one in the module cache.
const dependency = `package kit

import (
	"net/http"
	"strings"

	"example.com/kit/inner"
)

type Number interface{ ~int }

type Tier string

const Gold Tier = "gold"

func Merge[K comparable, V any, M ~map[K]V](all ...M) M {
	merged := make(M)
	for i := range all {
		for k, v := range all[i] {
			merged[k] = v
		}
	}
	return merged
}

func Map[T, R any](list []T, f func(T) R) []R {
	mapped := make([]R, len(list))
	for i := range list {
		mapped[i] = f(list[i])
	}
	return mapped
}

func Zero[T any]() (zero T) { return zero }

func Deref[T any](p *T) T {
	if p == nil {
		return Zero[T]()
	}
	return *p
}

func Double[T Number](n T) T { return n + n }

func String(s string) *string { return inner.To(s) }

func Shout(s string) string { return strings.ToUpper(s) + "!" }

type Request struct{ Name string }

type Query = Request

func NewRequest(name string) *Request { return &Request{Name: name} }

var calls int

func Count() int {
	calls++
	return calls
}

func Fetch(url string) string { return get(url) }

func get(url string) string {
	_, _ = http.Get(url)
	return "fetched"
}

func Later(n int) int {
	go func() { n++ }()
	return n
}
`

func TestUtilities(t *testing.T) {
	cases := []struct {
		expr string
		want any // nil for undetermined
	}{
		{`kit.Merge(map[string]int{"a": 1}, map[string]int{"a": 2})["a"]`, int64(2)},
		{`kit.Map([]string{"a", "b"}, kit.Shout)[1]`, "B!"},
		{`kit.Map[kit.Request, int]([]kit.Request{{}}, func(kit.Request) int { return 7 })[0]`, int64(7)},
		{`kit.Deref[string](nil)`, ""},
		{`kit.Deref(kit.String("a"))`, "a"},
		{`kit.Double(2)`, int64(4)},
		{`kit.OnOneSystem()`, "every other"},
		{`kit.Tier("gold") == kit.Gold`, true},
		{`"iron" == string(kit.Gold)`, false},
		{`reflect.TypeFor[[]kit.Query]() == reflect.TypeFor[[]kit.Request]()`, true},
		{`kit.NewRequest("a").Name`, nil},
		{`kit.Count()`, nil},
		{`kit.Fetch("a")`, nil},
		{`kit.Later(1)`, nil},
	}
	var source strings.Builder
	source.WriteString("package p\n\nimport \"reflect\"\nimport \"example.com/kit\"\n")
	for i, c := range cases {
		fmt.Fprintf(&source, "\nvar V%d = %s\n", i, c.expr)
	}
	files := testprovider.Files{
		"go.mod":                                "module example.com/p\n\ngo 1.24\n\nrequire example.com/kit v1.0.0\n",
		"p.go":                                  source.String(),
		"vendor/modules.txt":                    "# example.com/kit v1.0.0\n## explicit; go 1.24\nexample.com/kit\nexample.com/kit/inner\n",
		"vendor/example.com/kit/kit.go":         dependency,
		"vendor/example.com/kit/a_plan9.go":     "package kit\n\nfunc OnOneSystem() string { return \"one\" }\n",
		"vendor/example.com/kit/b.go":           "//go:build !plan9\n\npackage kit\n\nfunc OnOneSystem() string { return \"every other\" }\n",
		"vendor/example.com/kit/inner/inner.go": "package inner\n\nfunc To[T any](v T) *T { return &v }\n",
	}
	t.Setenv("GOFLAGS", "-mod=vendor")
	s, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		var got any
		m := interp.New(t.Context(), s.NewView())
		m.Run(interp.Budget{Steps: 10_000, Conditions: 10_000}, func() { got = interp.AsGo(m.Lookup("example.com/p", fmt.Sprint("V", i))) })
		if got != c.want {
			t.Errorf("%s is %#v, want %#v", c.expr, got, c.want)
		}
	}
}
