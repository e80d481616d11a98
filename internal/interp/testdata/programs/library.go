package programs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

type byLength []string

func (s byLength) Len() int           { return len(s) }
func (s byLength) Less(i, j int) bool { return len(s[i]) < len(s[j]) }
func (s byLength) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }

// Library is about the standard library.
var Library = Group{
	"errgroup keeps the first error": func() Results {
		var g errgroup.Group
		ran, first := 0, errors.New("first")
		g.SetLimit(1)
		for _, err := range []error{nil, first, errors.New("second"), nil} {
			g.Go(func() error { ran++; return err })
		}
		return Results{g.Wait() == first, ran}
	},
	"joined errors are nil only if all are": func() Results {
		none, some := []error{nil, nil}, []error{nil, errors.New("a")}
		return Results{errors.Join() == nil, errors.Join(none...) == nil, errors.Join(some...) == nil, errors.Join(some[1], nil) == nil}
	},
	"errgroup with a context": func() Results {
		g, _ := errgroup.WithContext(context.Background())
		name := ""
		started := g.TryGo(func() error { name = "set"; return nil })
		return Results{started, g.Wait() == nil, name}
	},
	"maps": func() Results {
		a := map[string]int{"a": 1, "b": 2}
		b := maps.Clone(a)
		maps.Copy(b, map[string]int{"a": 3, "c": 4})
		maps.DeleteFunc(a, func(_ string, n int) bool { return n == 2 })
		maps.Insert(a, maps.All(map[string]int{"z": 1}))
		return Results{len(a), a["a"], b["a"], strings.Join(slices.Sorted(maps.Keys(b)), ""), len(maps.Collect(maps.All(b)))}
	},
	"slices queries": func() Results {
		s := []string{"b", "a", "a"}
		return Results{slices.Contains(s, "a"), slices.Index(s, "c"), slices.IndexFunc(s, func(v string) bool { return v < "b" }), slices.Equal(s, s[1:])}
	},
	"slices.Clone": func() Results {
		s := []string{"b", "a"}
		c := slices.Clone(s)
		slices.Sort(c)
		return Results{s[0], c[0], len(slices.Concat(s, c))}
	},
	"slices without elements are nil": func() Results {
		var none []int
		return Results{slices.Collect(slices.Values([]int{})) == nil, slices.Concat(none, []int{}) == nil, slices.DeleteFunc(none, func(int) bool { return true }) == nil}
	},
	"text that is never empty": func() Results {
		sum := crc32.ChecksumIEEE([]byte(setting()))
		return Results{fmt.Sprintf("%x", sum) == "", fmt.Sprintf("%s/%s", setting(), setting()) == "", strconv.Itoa(len(setting())) == ""}
	},
	"slices.Reverse": func() Results { s := []int{1, 2}; slices.Reverse(s); return Results{s[0]} },
	"slices.Insert":  func() Results { return Results{slices.Insert([]int{1, 2}, 1, 5)[1]} },
	"slices.Delete":  func() Results { s := slices.Delete([]int{1, 2}, 0, 1); return Results{len(s), s[0]} },
	"slices.Compact": func() Results { return Results{len(slices.Compact([]int{1, 1, 2}))} },
	"slices.DeleteFunc": func() Results {
		s := slices.DeleteFunc([]int{1, 2, 3}, func(n int) bool { return n == 1 })
		return Results{len(s), s[0]}
	},
	"sort.Strings": func() Results { s := []string{"b", "a"}; sort.Strings(s); return Results{s[0]} },
	"sort floats":  func() Results { s := []float64{2.5, 1.5}; slices.Sort(s); return Results{s[0]} },
	"sort.Slice": func() Results {
		s := []string{"b", "a"}
		sort.Slice(s, func(i, j int) bool { return s[i] < s[j] })
		return Results{strings.Join(s, ",")}
	},
	"slices.SortFunc": func() Results {
		s := []limits{{2, 0}, {1, 0}}
		slices.SortFunc(s, func(a, b limits) int { return cmp.Compare(a.Min, b.Min) })
		return Results{s[0].Min}
	},
	"sort.Sort": func() Results { s := []string{"bb", "a"}; sort.Sort(byLength(s)); return Results{s[0]} },
	"sort.StringSlice": func() Results {
		s := []string{"a", "b"}
		sort.Sort(sort.Reverse(sort.StringSlice(s)))
		return Results{s[0]}
	},
	"cmp.Or": func() Results { return Results{cmp.Or("", "b", "c")} },
	"sync.Once": func() Results {
		var once sync.Once
		var mu sync.Mutex
		n := 0
		for range 2 {
			mu.Lock()
			once.Do(func() { n++ })
			mu.Unlock()
		}
		return Results{n}
	},
	"sync.OnceValue": func() Results {
		get := sync.OnceValue(func() table { return table{} })
		get()["a"] = 1
		return Results{len(get())}
	},
	"strings.Builder": func() Results {
		var b strings.Builder
		b.WriteString("a")
		b.WriteByte('b')
		b.WriteRune('é')
		fmt.Fprintf(&b, "%d", 1)
		return Results{b.String(), b.Len()}
	},
	"strings.Builder that is reset": func() Results {
		var b strings.Builder
		b.WriteString("a")
		b.Reset()
		size, _ := b.WriteRune('é')
		return Results{b.String(), size}
	},
	"strings.Builder with Fprintln": func() Results {
		var b strings.Builder
		fmt.Fprint(&b, "a")
		fmt.Fprintln(&b, "b")
		return Results{b.String()}
	},
	"bytes.Buffer": func() Results { var b bytes.Buffer; b.WriteString("a"); return Results{b.String()} },
	"strings": func() Results {
		before, _, found := strings.Cut("a.b", ".")
		return Results{before, found, strings.Split("a,b", ",")[1], strings.ToUpper("a"), strings.Join(nil, ","), strconv.Itoa(4)}
	},
	"strings.Repeat":   func() Results { return Results{strings.Repeat("a", 2)} },
	"strings.Replacer": func() Results { return Results{strings.NewReplacer("a", "b").Replace("a")} },
	"printing": func() Results {
		return Results{fmt.Sprintf("%s_%02d %q %v %t %.1f", disk, 3, "q", []string{"a"}, true, 1.0), fmt.Sprint("a", 1, 2), fmt.Sprintf("%c", 'a')}
	},
	"printing a Stringer":             func() Results { return Results{fmt.Sprintf("%s %v", low, high)} },
	"printing a Stringer as a number": func() Results { return Results{fmt.Sprintf("%d", high)} },
	"printing a whole float": func() Results {
		var x float64 = 1
		return Results{fmt.Sprintf("%.1f", x), fmt.Sprintf("%.1f", float64(2))}
	},
	"printing a slice of numbers": func() Results { return Results{fmt.Sprint([]int{1, 2}), fmt.Sprint([]level{low})} },
	"json.Unmarshal": func() Results {
		a, m := attribute{Name: "old"}, map[string]int{}
		_, _ = json.Unmarshal([]byte(`{"Name":"new"}`), &a), json.Unmarshal([]byte(`{"a":1}`), &m)
		return Results{a.Name, len(m)}
	},
}
