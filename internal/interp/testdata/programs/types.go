package programs

import (
	"errors"
	"fmt"
	"time"
)

type (
	kind  string
	flags uint8
	level int
	names []string
	table map[string]int
	maker func() string
)

const (
	required flags = 1 << iota
	optional
	_
	computed
)

const (
	low, lowName level = iota + 1, iota * 10
	high, highName
)

const disk kind = "disk"

func (k kind) Plural() string   { return string(k) + "s" }
func (l level) String() string  { return [...]string{"", "low", "high"}[l] }
func (f *flags) Set(more flags) { *f |= more }
func (n *names) Add(s string)   { *n = append(*n, s) }
func (t table) Put(k string)    { t[k] = len(t) }
func (m maker) Name() string    { return m() }

type (
	namer interface{ Name() string }
	base  struct{ id string }
	child struct{ base }
	own   struct {
		*base
		id string
	}
	wrapper struct{ namer }
	deep    struct {
		child
		maker
	}
	failure struct{}
)

func (b base) Name() string     { return "base " + b.id }
func (b base) Describe() string { return b.Name() }
func (b *base) Set(id string)   { b.id = id }
func (o own) Name() string      { return "own " + o.id }
func (*failure) Error() string  { return "failure" }

type box[T any] struct{ value T }

func (b *box[U]) Zero() (zero U)   { return zero }
func (b box[T]) With(v T) box[T]   { b.value = v; return b }
func pointerTo[T any](v T) *T      { return &v }
func half[T int | float64](v T) T  { return v / 2 }
func text[S ~string](s S) string   { return string(s) }
func typeOf[T any]() string        { var zero T; return classify(zero) }
func classifyAs[T any](v T) string { return classify(v) }

func made[T any, P interface {
	*T
	Set(string)
}]() T {
	var v T
	P(&v).Set("made")
	return v
}

func classify(v any) string {
	switch v := v.(type) {
	case nil:
		return "nil"
	case string:
		return "string " + v
	case kind:
		return v.Plural()
	case int, int32:
		return "int"
	case int64:
		return "int64"
	case float64:
		return "float"
	case []string:
		return "strings"
	case *base:
		return "pointer"
	case box[int]:
		return "box of int"
	case interface{ Set(string) }:
		return "setter"
	case namer:
		return v.Name()
	case func() string:
		return "func"
	}
	return "other"
}

// Types is about constants, methods, interfaces and generics.
var Types = Group{
	"iota": func() Results {
		f := required
		f.Set(computed)
		return Results{int(f), f&optional != 0, int(f &^ required), int(highName), high.String(), disk.Plural()}
	},
	"arithmetic": func() Results {
		n, x := 7, 7.0
		var f float64 = 1
		return Results{n / 2, -n / 2, -n % 2, x / 2, f / 2, 7 / 2.0, int(x / 2), float64(n) / 2, 1 << n, min(n, 3), max("a", "b")}
	},
	"untyped constants take the type of their place": func() Results {
		s := struct{ ratio float64 }{1}
		f := func(x float64) float64 { return x / 2 }
		var x float64
		x = 3
		return Results{s.ratio / 2, f(1), x / 2, func() float64 { return 1 }() / 2}
	},
	"durations": func() Results { return Results{int(2 * time.Minute / time.Second), fmt.Sprint(20 * time.Minute)} },
	"strings": func() Results {
		s := "name_id"
		return Results{s[:4], s[len(s)-2:], s[0] == 'n', string(s[0]), string(rune('a' + 1)), len("é"), s < "z", `\n`}
	},
	"bytes and runes": func() Results {
		b, r := []byte("abc"), []rune("éa")
		b[0] = 'x'
		return Results{string(b), len(r), string(r[1:])}
	},
	"methods of named types": func() Results {
		var n names
		n.Add("a")
		t := table{}
		t.Put("a")
		var m namer = maker(func() string { return "m" })
		return Results{len(n), len(t), m.Name()}
	},
	"embedding has no virtual calls": func() Results {
		o := own{&base{"b"}, "o"}
		o.Set("set")
		return Results{o.Name(), o.Describe(), o.id, o.base.id, wrapper{o}.Name()}
	},
	"the shallowest method wins": func() Results {
		d := deep{maker: func() string { return "shallow" }}
		d.Set("d")
		c := d
		c.Set("c")
		return Results{d.Name(), d.Describe(), d.id}
	},
	"type switch": func() Results {
		return Results{classify(nil), classify("s"), classify(disk), classify(1), classify(int64(1)), classify(1.0), classify('a'), classify(true)}
	},
	"type switch on containers": func() Results {
		return Results{classify([]string{}), classify(names{}), classify([]int{}), classify([]string(names{})), classify(box[int]{}), classify(box[string]{})}
	},
	"method sets": func() Results {
		return Results{classify(&base{}), classify(base{"b"}), classify(&child{}), classify(child{}), classify(own{})}
	},
	"type switch on functions": func() Results {
		f := func() string { return "m" }
		return Results{classify(f), classify(maker(f))}
	},
	"a variable gives its type": func() Results {
		var n int64 = 1
		var k kind = "k"
		var list names = []string{"a"}
		return Results{classify(n), classify(n + 1), classify(k + "x"), classify(string(k)), classify(list), classify([]kind{"e"}[0])}
	},
	"assertion": func() Results {
		var v any = child{}
		_, isBase := v.(base)
		_, isNamer := v.(namer)
		s, isString := v.(string)
		return Results{isBase, isNamer, s, isString}
	},
	"errors": func() Results {
		sentinel := errors.New("a")
		wrapped := fmt.Errorf("b: %w", sentinel)
		return Results{sentinel != nil, wrapped == nil}
	},
	"conversion copies a struct": func() Results {
		type bounds limits
		l := limits{1, 2}
		b := bounds(l)
		b.Max = 3
		return Results{l.Max, b.Min, b.Max}
	},
	"generics": func() Results {
		b := box[string]{"a"}
		return Results{b.With("b").value, b.value, b.Zero(), *pointerTo(3), half(3), half(3.0), half[float64](3), text(disk), made[base]().id}
	},
	"type arguments": func() Results {
		return Results{typeOf[string](), typeOf[int64](), typeOf[namer](), typeOf[kind](), classifyAs[int64](1), classifyAs(disk)}
	},
}
