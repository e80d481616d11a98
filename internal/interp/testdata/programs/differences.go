package programs

import (
	"fmt"
	"slices"
	"strings"
)

// Differences are where the machine departs from Go. docs/schemas.md lists them.
var Differences = Group{
	"append shares spare capacity": func() Results {
		base := make([]string, 0, 4)
		a, _ := append(base, "a"), append(base, "b")
		return Results{a[0]}
	},
	"an array is a value": func() Results {
		a := [2]string{"a", "b"}
		b := a
		b[0] = "x"
		return Results{a[0]}
	},
	"clear zeroes a slice": func() Results { s := []int{1}; clear(s); return Results{s[0]} },
	"copy may overlap":     func() Results { s := []int{1, 2, 3}; copy(s[1:], s); return Results{s[2]} },
	"indexes come before assignments": func() Results {
		s, i := []int{0, 0}, 0
		i, s[i] = 1, 7
		return Results{s[0]}
	},
	"a method value binds a copy": func() Results {
		a := attribute{Name: "early"}
		label := a.Label
		a.Name = "late"
		return Results{label()}
	},
	"defer copies a struct": func() (r Results) {
		a := attribute{Name: "early"}
		defer func(a attribute) { r = Results{a.Name} }(a)
		a.Name = "late"
		return nil
	},
	"a nil pointer in an interface": func() Results { return Results{error((*failure)(nil)) == nil} },
	"a clone of nil":                func() Results { return Results{slices.Clone(names(nil)) == nil} },
	"interfaces compare types":      func() Results { return Results{any("a") == any(kind("a"))} },
	"methods have signatures":       func() Results { _, ok := any(base{}).(interface{ Name() int }); return Results{ok} },
	"integers wrap":                 func() Results { var f flags; return Results{int(f - 1)} },
	"a constant becomes an integer": func() Results { n := 7; return Results{n / 2.0} },
	"numbers print their type":      func() Results { return Results{fmt.Sprintf("%T", int64(1))} },
	"an unknown loop has a third turn": func() Results {
		a, b, c := false, false, false
		for range strings.Fields(setting() + " z") {
			a, b, c = true, a, b
		}
		return Results{c}
	},
}
