package programs

import (
	"bufio"
	"strings"
)

// page returns the words from one position, a word at a time.
func page(from int) []string {
	all := words()
	return all[min(from, len(all)):min(from+1, len(all))]
}

// Turns are loops and callbacks that run a number of times which the machine cannot know.
var Turns = Group{
	"pages until an empty one": func() Results {
		var all []string
		for {
			next := page(len(all))
			if len(next) == 0 {
				break
			}
			all = append(all, next...)
		}
		return Results{len(all) > 0}
	},
	"pages until one adds nothing": func() Results {
		var all []string
		from := 0
		for {
			next := page(from)
			all = append(all, next...)
			if len(next) < 1 {
				break
			}
			from = len(all)
		}
		return Results{len(all) > 0}
	},
	"pages until a short one": func() Results {
		var all []string
		from := 0
		for {
			next := page(from)
			all = append(all, next...)
			if len(next) < 2 {
				break
			}
			from = len(all)
		}
		return Results{len(all) > 0}
	},
	"a cursor that is used afterwards": func() Results {
		from, moved := 0, false
		for {
			if len(page(from)) == 0 {
				break
			}
			from, moved = from+1, true
		}
		return Results{moved}
	},
	"pages until a return": func() Results {
		var all []string
		for n := 0; ; n++ {
			next := page(n)
			if len(next) == 0 {
				return Results{len(all) > 0, n}
			}
			all = append(all, next...)
		}
	},
	"pages until a flag": func() Results {
		var all []string
		for more := true; more; {
			if setting() == "never" {
				break
			}
			all = append(all, "x")
			more = len(page(len(all))) > 0
		}
		return Results{len(all) > 0}
	},
	"an iterator without arguments": func() Results {
		last, scanner := "none", bufio.NewScanner(strings.NewReader(setting()))
		for {
			if !scanner.Scan() {
				return Results{last}
			}
			last = "some"
		}
	},
	"a counted loop goes on after a guard": func() Results {
		last, names := "", []string{"x", "y", "z"}
		for i := 0; i < len(names); i++ {
			if setting() == "a" {
				break
			}
			last = names[i]
		}
		return Results{last}
	},
	"a counter ends a loop that may fail": func() Results {
		n := 0
		for {
			if setting() == "a" {
				return Results{"failed"}
			}
			n++
			if n == 3 {
				return Results{"done"}
			}
		}
	},
	"a count runs out": func() Results {
		i := 0
		for ; i < 3; i++ {
			if setting() == "a" {
				return Results{"found"}
			}
		}
		return Results{i}
	},
	"a second counter": func() Results {
		for i, wait := 0, 1; i < 3; i, wait = i+1, wait*2 {
			if len(words()) == i {
				return Results{wait}
			}
		}
		return Results{0}
	},
	"a cursor that is copied": func() Results {
		from, last := 0, 0
		for {
			last = from
			if len(page(from)) == 0 {
				break
			}
			from = len(words())
		}
		return Results{last}
	},
	"a cursor in a switch": func() Results {
		from, later := 0, false
		for {
			switch from {
			case 0:
			default:
				later = true
			}
			if len(page(from)) == 0 {
				break
			}
			from = len(words())
		}
		return Results{later}
	},
	"a turn sees the one before": func() Results {
		first, again := true, false
		for range words() {
			again = again || !first
			first = false
		}
		return Results{again}
	},
	"turns take different branches": func() Results {
		var a, b bool
		for _, w := range words() {
			switch w {
			case "a":
				a = true
			case "b":
				b = true
			}
		}
		return Results{a && b}
	},
	"a callback runs many times": func() Results {
		calls := 0
		_ = strings.Map(func(r rune) rune { calls++; return r }, "ab")
		return Results{calls}
	},
	"a callback may not run": func() Results {
		called := false
		_ = strings.Map(func(r rune) rune { called = true; return r }, setting())
		return Results{called}
	},
}
