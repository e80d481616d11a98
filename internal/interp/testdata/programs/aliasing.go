package programs

var (
	shared   = attribute{Name: "shared", Children: map[string]attribute{}}
	later    = earlier + "b"
	earlier  = "a"
	one, two = pair()
	filled   = map[string]int{}
	assigned string
)

func pair() (int, int) { return 1, 2 }

func init() { filled["a"], assigned = 1, "init" }

type span struct {
	limits
	from, to int
}

func (s span) fromAfter(change func()) int { change(); return s.from }
func (s span) doubled() int                { s.to *= 2; return s.to }
func (s span) length() int                 { return s.to - s.from }
func (s span) end() int                    { return s.from + s.length() }
func (s span) room() int                   { return s.Max - s.from }

// Aliasing is about what is shared and what is copied.
var Aliasing = Group{
	"map": func() Results {
		a := map[string]int{"x": 1}
		b := a
		b["y"] = 2
		func(m map[string]int) { delete(m, "x"); m = map[string]int{}; m["z"] = 1 }(a)
		_, ok := a["x"]
		return Results{len(a), a["y"], ok, a["z"]}
	},
	"map entry is a copy": func() Results {
		m := map[string]attribute{"a": {Name: "a"}}
		a := m["a"]
		a.Name = "b"
		for _, v := range m {
			v.Required = true
		}
		return Results{m["a"].Name, m["a"].Required, m["none"].Name}
	},
	"map updates": func() Results {
		counts, lists := map[string]int{}, map[string][]string{}
		counts["a"]++
		counts["a"] += 2
		lists["a"] = append(lists["a"], "x")
		return Results{counts["a"], len(lists["a"]), len(lists["b"])}
	},
	"map of pointers": func() Results {
		m := map[string]*attribute{"a": {}}
		m["a"].Require().Name = "n"
		return Results{m["a"].Required, m["a"].Name, m["b"] == nil}
	},
	"map with struct keys": func() Results {
		m := map[limits]string{{1, 2}: "a"}
		m[limits{1, 2}] = "b"
		return Results{len(m), m[limits{1, 2}], m[limits{2, 1}]}
	},
	"map key is a copy": func() Results {
		m := map[limits]bool{}
		m[func() limits { return limits{1, 2} }()] = true
		for key := range m {
			key.Max = 9
		}
		for key := range m {
			return Results{key.Max}
		}
		return nil
	},
	"map with bool keys": func() Results { return Results{map[bool]string{true: "a", false: "b"}[len(earlier) > 1]} },
	"delete while ranging": func() Results {
		m, n := map[string]int{"a": 1, "b": 2}, 0
		for range m {
			delete(m, "a")
			delete(m, "b")
			n++
		}
		return Results{n, len(m)}
	},
	"clear": func() Results {
		m := map[string]int{"a": 1}
		clear(m)
		return Results{len(m)}
	},
	"nil and empty": func() Results {
		var m map[string]int
		var s []int
		return Results{m == nil, s == nil, []int{} == nil, append(s, s...) == nil, append([]int{}, s...) == nil, len(m), m["a"]}
	},
	"struct copy is shallow": func() Results {
		a := attribute{Tags: []string{"t"}, Children: map[string]attribute{}, Next: &attribute{}}
		b := a
		b.Name, b.Limits.Max, b.Tags[0], b.Children["c"], b.Next.Name = "b", 3, "u", attribute{}, "n"
		return Results{a.Name, a.Limits.Max, a.Tags[0], len(a.Children), a.Next.Name}
	},
	"copy through pointer": func() Results {
		p := &attribute{Name: "a"}
		c := *p
		p.Name = "b"
		q := &c
		*q = attribute{Name: c.Name + "!"}
		return Results{c.Name, p.Name}
	},
	"pointer to field survives assignment": func() Results {
		var a attribute
		name, high := &a.Name, &a.Limits.Max
		a = attribute{Name: "new", Limits: limits{Max: 4}}
		before := *name
		*high++
		return Results{before, a.Limits.Max}
	},
	"pointer to element": func() Results {
		s := []attribute{{}, {}}
		for i := range s {
			p := &s[i]
			p.Required = true
		}
		for _, a := range s {
			a.Name = "lost"
		}
		return Results{s[1].Required, s[1].Name}
	},
	"interface holds a copy": func() Results {
		a := attribute{Name: "a"}
		var v any = a
		list := []attribute{a}
		a.Name = "b"
		c := v.(attribute)
		c.Name = "c"
		return Results{v.(attribute).Name, list[0].Name}
	},
	"append copies structs": func() Results {
		a := []attribute{{Name: "a"}}
		b := append([]attribute{}, a...)
		c := append(a, attribute{})
		b[0].Name, c[0].Name = "b", "c"
		return Results{a[0].Name}
	},
	"subslice": func() Results {
		s := []string{"a", "b", "c"}
		t := s[1:]
		t[0] = "x"
		return Results{s[1], len(t), len(s[:0])}
	},
	"remove by append": func() Results {
		s := []string{"a", "b", "c"}
		t := append(s[:0], s[1:]...)
		return Results{t[0], t[1], len(t)}
	},
	"filter in place": func() Results {
		s := []int{1, 2, 3, 4}
		kept := s[:0]
		for _, n := range s {
			if n%2 == 0 {
				kept = append(kept, n)
			}
		}
		return Results{len(kept), kept[0], kept[1]}
	},
	"make and copy": func() Results {
		s := make([]string, 2)
		copy(s, []string{"a", "b", "c"})
		s = append(s, "")
		return Results{s[0], s[1], s[2]}
	},
	"array literals": func() Results {
		var zero [3]int
		a, s := [...]string{2: "c", 0: "a"}, [4]int{1}
		return Results{len(zero), len(a), a[2], a[1], len(s)}
	},
	"variadic shares its slice": func() Results {
		s := []int{1}
		set := func(ns ...int) bool {
			if len(ns) > 0 {
				ns[0] = 9
			}
			return ns == nil
		}
		set(s...)
		return Results{s[0], set()}
	},
	"swap": func() Results {
		a, b := attribute{Name: "a"}, attribute{Name: "b"}
		a, b = b, a
		s := []limits{{1, 1}, {2, 2}}
		s[0], s[1] = s[1], s[0]
		return Results{a.Name, b.Name, s[0].Min, s[1].Min}
	},
	"receivers": func() Results {
		var a attribute
		b := a.Named("b")
		b.Require()
		c := (&b).Named("c")
		return Results{a.Name, a.Required, b.Name, c.Required}
	},
	"receivers that are used in part": func() Results {
		s := span{limits{0, 20}, 1, 5}
		before := s.fromAfter(func() { s.from = 2 })
		doubled := s.doubled()
		return Results{before, doubled, s.to, s.end(), s.room()}
	},
	"method expression": func() Results {
		a := attribute{}
		(*attribute).Rename(&a, "n")
		return Results{attribute.Label(a)}
	},
	"package variables": func() Results {
		c := shared
		c.Name = "copy"
		return Results{shared.Name, later, one, two, filled["a"], assigned}
	},
	"equality": func() Results {
		a, b := &limits{1, 2}, &limits{1, 2}
		return Results{a == b, *a == *b, *a == limits{}}
	},
	"new": func() Results {
		p, q := new(limits), new(int)
		p.Max, *q = 1, *q+2
		return Results{p.Max, *q}
	},
}
