package programs

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Setting is the environment variable that the Branches depend on.
const Setting = "PROGRAM_SETTING"

func setting() string { return os.Getenv(Setting) }
func on() bool        { return setting() != "" }
func words() []string { return strings.Fields(setting()) }

// Branches depend on what the machine cannot know, so it must allow for each way that they go.
var Branches = Group{
	"method value of either result": func() Results {
		made := func() span { return span{to: 1} }
		if on() {
			made = func() span { return span{to: 3} }
		}
		doubled := made().doubled
		return Results{doubled(), doubled()}
	},
	"early return": func() Results {
		m := table{}
		func() {
			defer m.Put("always")
			if on() {
				return
			}
			m.Put("sometimes")
		}()
		return Results{len(m), m["always"]}
	},
	"either pointer": func() Results {
		a, b := attribute{}, attribute{}
		p := &a
		if on() {
			p = &b
		}
		p.Require()
		return Results{a.Required, b.Required, p.Required}
	},
	"either map": func() Results {
		a, b := table{"k": 1}, table{"k": 2}
		m := a
		if on() {
			m = b
		}
		delete(m, "k")
		c := maps.Clone(a)
		return Results{len(a), b["k"], c["k"]}
	},
	"either struct is copied": func() Results {
		a := attribute{Name: "a"}
		if on() {
			a = attribute{Name: "b"}
		}
		c := a
		c.Name = "c"
		return Results{a.Name, c.Name}
	},
	"either function": func() Results {
		n := 0
		f := func() { n++ }
		if on() {
			f = func() { n += 10 }
		}
		f()
		return Results{n}
	},
	"conditional element": func() Results {
		var s []string
		if on() {
			s = append(s, "a")
		}
		s = append(s, "b", "c")
		last := 0
		for i := range s {
			last = i
		}
		return Results{len(s), s[0], s[1:][0], strings.Join(s, ""), last, slices.Index(s, "c")}
	},
	"unknown key is written": func() Results {
		m := table{"a": 1}
		m[setting()] = 2
		return Results{len(m), m[""]}
	},
	"an unknown key may be a known one": func() Results {
		m := table{"a": 1}
		m[setting()] = 2
		return Results{m["a"]}
	},
	"unknown keys may be several known ones": func() Results {
		known, fresh := table{"a": 1, "b": 1}, table{}
		for _, w := range words() {
			known[w], fresh[w] = 2, 2
		}
		return Results{known["a"] == 2 && known["b"] == 2, fresh["a"] == 2 && fresh["b"] == 2}
	},
	"decoding replaces defaults": func() Results {
		m, u := table{"a": 1}, url.URL{Host: "default"}
		_ = json.Unmarshal([]byte(`{"a": 2}`), &m)
		_ = u.UnmarshalBinary([]byte("//other"))
		return Results{m["a"], u.Host}
	},
	"unknown key is deleted": func() Results {
		m := table{"a": 1}
		delete(m, setting())
		return Results{m["a"], len(m)}
	},
	"unknown key is read": func() Results {
		m := map[string]*attribute{"a": {}}
		a, ok := m[setting()]
		if ok {
			a.Require()
		}
		return Results{ok, m["a"].Required}
	},
	"unknown index": func() Results {
		s := []int{0, 0}
		s[len(setting())%2] = 1
		return Results{s[0], s[1]}
	},
	"unknown elements differ": func() Results {
		parts := strings.Split(setting()+" x", " ")
		return Results{parts[0] == "a" && parts[1] == "b"}
	},
	"counting an unknown loop": func() Results {
		n, text := 0, ""
		for range words() {
			n++
			text += "x"
		}
		return Results{n, text, n > 1}
	},
	"collecting in an unknown loop": func() Results {
		var s []string
		m := table{}
		for _, w := range words() {
			s, m[w] = append(s, "x"), 1
		}
		return Results{len(s), len(m), len(s) > 1, m["b"]}
	},
	"unknown bound": func() Results {
		last := -1
		for i := 0; i < len(setting()); i++ {
			last = i
		}
		return Results{last, last == 2}
	},
	"conditional break": func() Results {
		n := 0
		for _, s := range []string{"", "a", "z"} {
			if s == setting() {
				break
			}
			n++
		}
		return Results{n}
	},
	"unknown switch": func() Results {
		s := ""
		switch setting() {
		case "a":
			s += "a"
			fallthrough
		case "":
			s += "b"
		}
		return Results{s}
	},
	"guarded effect": func() Results {
		n := 0
		_ = on() && func() bool { n++; return true }()
		return Results{n}
	},
	"a literal with two undetermined keys, reversed": func() Results {
		reversed := table{}
		for key, name := range map[string]string{"1" + setting(): "first", "2" + setting(): "second"} {
			reversed[name] = len(key)
		}
		_, first := reversed["first"]
		_, second := reversed["second"]
		return Results{first, second}
	},
	"text that may be empty": func() Results { return Results{fmt.Sprintf("%s%v", setting(), setting()) == ""} },
	"the first key of a map": func() Results {
		for k := range (table{setting(): 1}) {
			return Results{k}
		}
		return Results{"none"}
	},
}
