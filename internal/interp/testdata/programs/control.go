package programs

import "iter"

func letters(yield func(int, string) bool) { _ = yield(0, "a") && yield(1, "b") && yield(2, "c") }

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

// Control is about the order in which things run, and what a name means.
var Control = Group{
	"closure captures the variable": func() Results {
		n := 1
		get, bump := func() int { return n }, func() { n++ }
		n = 5
		bump()
		return Results{get()}
	},
	"closure ignores a later declaration": func() Results {
		name := "outer"
		{
			get := func() string { return name + earlier }
			name, earlier := "inner", "local"
			return Results{get(), name, earlier}
		}
	},
	"counters are separate": func() Results {
		counter := func() func() int { n := 0; return func() int { n++; return n } }
		a, b := counter(), counter()
		return Results{a(), a(), b()}
	},
	"each iteration has its variable": func() Results {
		var gets []func() int
		var pointers []*string
		for i := 0; i < 2; i++ {
			gets = append(gets, func() int { return i })
		}
		for _, s := range []string{"a", "b"} {
			pointers = append(pointers, &s)
		}
		return Results{gets[0](), gets[1](), *pointers[0], *pointers[1]}
	},
	"shadowing": func() Results {
		x := "outer"
		if x := "if"; x == "" {
			x = "then"
		} else {
			x = "else"
		}
		switch x := 1; x {
		case 1:
			x := 2
			_ = x
		}
		for range 1 {
			x := x + "!"
			_ = x
		}
		len := func(string) int { return 42 }
		return Results{x, len("")}
	},
	"redeclaration assigns": func() Results {
		a := 1
		p := &a
		a, b := 2, 3
		return Results{*p, b}
	},
	"redeclared result and parameter": func() Results {
		f := func(n int) (out int) {
			p := &n
			n, extra := 5, 1
			out, more := *p+extra, 0
			_ = more
			return
		}
		return Results{f(1)}
	},
	"variable is zero in each iteration": func() Results {
		total := 0
		for range 3 {
			var n int
			n++
			total += n
		}
		return Results{total}
	},
	"switch": func() Results {
		f := func(n int) (s string) {
			switch n {
			default:
				s += "d"
				fallthrough
			case 1, 2:
				s += "a"
				fallthrough
			case 3:
				if n == 2 {
					break
				}
				s += "b"
			case 4:
			}
			return s + "."
		}
		return Results{f(0), f(1), f(2), f(3), f(4)}
	},
	"labels": func() (r Results) {
	outer:
		for i := range 4 {
			for j := 0; ; j++ {
				switch {
				case i == 2:
					break outer
				case j > i:
					continue outer
				case j == 1:
					continue
				}
				r = append(r, i*10+j)
			}
		}
		return r
	},
	"labelled switch": func() Results {
		s := ""
	choice:
		switch {
		case true:
			for range 3 {
				s += "a"
				break choice
			}
			s += "b"
		}
		return Results{s}
	},
	"goto": func() Results {
		n := 0
	again:
		if n++; n < 3 {
			goto again
		}
		return Results{n}
	},
	"defer": func() Results {
		f := func() (s string) {
			for _, c := range []string{"a", "b"} {
				defer func() { s += c }()
			}
			word := "early"
			defer func(w string) { s += w }(word)
			word = "late"
			return "r"
		}
		g := func() limits {
			l := limits{Max: 1}
			defer func() { l.Max++ }()
			return l
		}
		return Results{f(), g().Max}
	},
	"recover": func() Results {
		f := func() (s string) {
			defer func() {
				if recover() != nil {
					s = "recovered"
				}
			}()
			panic("stop")
		}
		return Results{f()}
	},
	"recover without a panic": func() Results { return Results{recover() == nil} },
	"swapped named results": func() Results {
		a, b := func() (a, b int) { a, b = 1, 2; return b, a }()
		return Results{a, b}
	},
	"short circuit": func() Results {
		n := 0
		bump := func() bool { n++; return true }
		var p *attribute
		return Results{p != nil && p.Required, bump() || bump(), !bump() && bump(), func() int { return n }()}
	},
	"range is evaluated once": func() (r Results) {
		s, n := []int{1, 2}, 2
		for i, v := range s {
			s[1] = 5
			s = append(s, i)
			r = append(r, v)
		}
		for i := range n {
			n++
			i += 5
			r = append(r, i)
		}
		return r
	},
	"range assigns": func() Results {
		var i int
		var s string
		for i, s = range []string{"a", "b"} {
		}
		return Results{i, s}
	},
	"range over a string": func() (r Results) {
		for i, c := range "aéB" {
			r = append(r, i, string(c), c >= 'A' && c <= 'Z')
		}
		return r
	},
	"range over a function": func() (r Results) {
		for i, s := range letters {
			if i == 0 {
				continue
			}
			r = append(r, s)
			break
		}
		first := func() int {
			for n := range upTo(9) {
				if n > 2 {
					return n
				}
			}
			return -1
		}
		return append(r, first())
	},
	"labels across functions": func() (r Results) {
	outer:
		for i := range upTo(3) {
			for j := range upTo(3) {
				if i == 2 {
					break outer
				} else if j == 1 {
					continue outer
				}
				r = append(r, i, j)
			}
		}
		return r
	},
	"recursive closure": func() Results {
		var depth func(n int) string
		depth = func(n int) string {
			if n == 0 {
				return "."
			}
			return depth(n-1) + "x"
		}
		return Results{depth(5)}
	},
	"long loop": func() Results {
		n := 0
		for n < 3000 {
			n++
		}
		return Results{n}
	},
	"results as arguments": func() Results {
		return Results{func(ns ...int) int { return ns[1] }(pair()), func(a, b int) int { return a - b }(pair())}
	},
	"goroutine": func() Results {
		done, name := make(chan string), "before"
		go func() { name = "after"; done <- "sent" }()
		got := <-done
		return Results{got, name}
	},
}
