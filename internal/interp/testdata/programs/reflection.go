package programs

import (
	"fmt"
	"os"
	"reflect"
	"sort"
	"strings"
	"sync"
	"time"
	"unique"
)

type shade string

type audit struct {
	Owner string `json:"owner"`
	Name  string
}

type record struct {
	audit
	Name   string  `json:"name,omitempty" api:""`
	Size   int32   `json:"size"`
	Note   *string `json:"-"`
	Shade  shade
	Tags   []string
	Labels map[string]int
	Any    any
	secret bool
}

type crate[T any] struct{ Held T }

type titled interface{ Title() string }

func (r *record) Title() string { return r.Name }

func (s *shade) Set(name string) bool { *s = shade(name); return name != "" }

// copyByName copies each field that both structs have, through a pointer if only one has that.
func copyByName(to, from any) {
	target, source := reflect.ValueOf(to).Elem(), reflect.Indirect(reflect.ValueOf(from))
	for _, field := range reflect.VisibleFields(source.Type()) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		v, slot := reflect.Indirect(source.FieldByIndex(field.Index)), target.FieldByName(field.Name)
		switch {
		case !v.IsValid() || !slot.CanSet():
		case slot.Kind() == reflect.Pointer:
			slot.Set(reflect.New(slot.Type().Elem()))
			copyByName(slot.Interface(), v.Interface())
		case v.CanConvert(slot.Type()):
			slot.Set(v.Convert(slot.Type()))
		}
	}
}

// stamp changes a field, and then asks about a type that has no source.
func stamp(r *record) {
	reflect.ValueOf(r).Elem().FieldByName("Size").SetInt(7)
	if reflect.TypeFor[time.Time]().Kind() == reflect.Struct {
		r.Name = "stamped"
	}
}

// Reflection is package reflect.
var Reflection = Group{
	"kinds": func() Results {
		var kinds []string
		for field := range reflect.TypeFor[record]().Fields() {
			kinds = append(kinds, field.Type.Kind().String())
		}
		return Results{strings.Join(kinds, " "), reflect.ValueOf(nil).Kind() == reflect.Invalid, fmt.Sprint(reflect.TypeOf(1.5).Kind())}
	},
	"names": func() Results {
		t := reflect.TypeOf(&record{})
		return Results{t.Name(), t.Elem().Name(), t.String(), reflect.TypeFor[map[shade][]int]().String(), reflect.TypeOf(crate[int]{}).Name(), reflect.TypeOf(nil) == nil}
	},
	"types compare and are keys": func() Results {
		names := map[reflect.Type]string{reflect.TypeFor[shade](): "shade", reflect.TypeFor[string](): "string", reflect.TypeFor[*int](): "pointer"}
		return Results{
			names[reflect.TypeOf(shade(""))], names[reflect.TypeOf("")], names[reflect.PointerTo(reflect.TypeOf(1))], names[reflect.TypeOf(true)],
			reflect.TypeOf(crate[int]{}) == reflect.TypeOf(crate[bool]{}), reflect.TypeOf(struct{ A int }{}) == reflect.TypeOf(struct{ A bool }{}),
			reflect.SliceOf(reflect.TypeOf("")) == reflect.TypeOf([]string{}),
		}
	},
	"tags": func() Results {
		field := reflect.TypeFor[record]().Field(1)
		_, hasAPI := field.Tag.Lookup("api")
		_, hasXML := field.Tag.Lookup("xml")
		return Results{field.Name, field.Tag.Get("json"), hasAPI, hasXML, field.Anonymous, field.PkgPath}
	},
	"promoted and hidden fields": func() Results {
		var names []string
		for _, field := range reflect.VisibleFields(reflect.TypeFor[record]()) {
			names = append(names, field.Name)
		}
		owner, found := reflect.TypeFor[record]().FieldByName("Owner")
		_, missing := reflect.TypeFor[record]().FieldByName("Nothing")
		folded := reflect.ValueOf(record{Size: 3}).FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, "SIZE") })
		return Results{strings.Join(names, " "), len(owner.Index), found, missing, folded.Int()}
	},
	"what can be set": func() Results {
		v := reflect.ValueOf(&record{}).Elem()
		return Results{
			v.CanSet(), v.Field(0).CanSet(), v.FieldByName("Owner").CanSet(), v.FieldByName("secret").CanSet(), v.FieldByName("secret").CanInterface(),
			v.FieldByName("Nothing").IsValid(), reflect.ValueOf(record{}).Field(1).CanSet(), v.FieldByName("Note").Elem().IsValid(),
		}
	},
	"setting": func() Results {
		r := record{Name: "a", Any: 1}
		v := reflect.ValueOf(&r).Elem()
		size := v.FieldByName("Size")
		r = record{Name: "b", Any: 1}
		size.SetInt(4)
		v.FieldByName("Shade").SetString("red")
		v.FieldByName("Any").SetZero()
		*v.FieldByName("Owner").Addr().Interface().(*string) = "me"
		_, isShade := v.FieldByName("Shade").Interface().(shade)
		return Results{r.Name, r.Size, string(r.Shade), r.Any == nil, r.Owner, isShade}
	},
	"a value is a copy": func() Results {
		r := record{Name: "a"}
		v := reflect.ValueOf(r)
		copied := reflect.New(v.Type()).Elem()
		copied.Set(v)
		copied.Field(1).SetString("b")
		r.Name = "c"
		return Results{v.Field(1).String(), copied.Interface().(record).Name}
	},
	"zero and nil": func() Results {
		v := reflect.ValueOf(record{Tags: []string{}, Any: "held"})
		return Results{
			v.IsZero(), reflect.ValueOf(audit{}).IsZero(), v.FieldByName("Size").IsZero(), v.FieldByName("Tags").IsNil(), v.FieldByName("Labels").IsNil(),
			v.FieldByName("Any").Elem().String(), reflect.Zero(v.Type()).IsZero(), reflect.Value{}.IsValid(),
		}
	},
	"slices": func() Results {
		s := reflect.MakeSlice(reflect.TypeFor[[]string](), 1, 4)
		s.Index(0).SetString("a")
		s = reflect.AppendSlice(reflect.Append(s, reflect.ValueOf("b")), reflect.ValueOf([]string{"c"}))
		return Results{s.Len(), strings.Join(s.Interface().([]string), "")}
	},
	"maps": func() Results {
		labels := map[string]int{"a": 1, "b": 2}
		v := reflect.ValueOf(labels)
		v.SetMapIndex(reflect.ValueOf("c"), reflect.ValueOf(3))
		v.SetMapIndex(reflect.ValueOf("a"), reflect.Value{})
		doubled, keys := reflect.MakeMap(v.Type()), []string{}
		for it := v.MapRange(); it.Next(); {
			doubled.SetMapIndex(it.Key(), reflect.ValueOf(2*int(it.Value().Int())))
			keys = append(keys, it.Key().String())
		}
		sort.Strings(keys)
		return Results{strings.Join(keys, ""), doubled.Interface().(map[string]int)["c"], v.MapIndex(reflect.ValueOf("a")).IsValid(), len(labels)}
	},
	"relations": func() Results {
		iface, text := reflect.TypeOf((*titled)(nil)).Elem(), reflect.TypeFor[string]()
		return Results{
			reflect.TypeFor[*record]().Implements(iface), reflect.TypeFor[record]().Implements(iface), text.AssignableTo(reflect.TypeFor[any]()),
			text.AssignableTo(reflect.TypeFor[shade]()), text.ConvertibleTo(reflect.TypeFor[shade]()), text.ConvertibleTo(reflect.TypeFor[int]()),
			reflect.TypeFor[audit]().ConvertibleTo(reflect.TypeFor[limits]()),
		}
	},
	"methods": func() Results {
		v := reflect.New(reflect.TypeFor[shade]())
		results := v.MethodByName("Set").Call([]reflect.Value{reflect.ValueOf("blue")})
		return Results{results[0].Bool(), v.Elem().String(), v.Elem().MethodByName("Set").IsValid(), v.MethodByName("Get").IsValid()}
	},
	"a mapper": func() Results {
		note := "n"
		var to struct {
			Owner, Note, Shade string
			Size               int64
		}
		copyByName(&to, &record{audit: audit{Owner: "me"}, Note: &note, Shade: "red", Size: 2})
		return Results{to.Owner, to.Note, to.Shade, to.Size}
	},
	"a mapper that recurses on some paths": func() Results {
		var from struct {
			Name  string
			Audit *audit
		}
		from.Name = "always"
		if os.Getenv(Setting) != "" {
			from.Audit = &audit{Owner: "me"}
		}
		to := from
		to.Name, to.Audit = "", nil
		copyByName(&to, from)
		return Results{to.Name, to.Audit == nil || to.Audit.Owner == "me"}
	},
	"a cache by type": func() Results {
		var cache sync.Map
		_, early := cache.Load(reflect.TypeFor[audit]())
		cache.Store(reflect.TypeFor[audit](), "first")
		kept, loaded := cache.LoadOrStore(reflect.TypeOf(audit{}), "second")
		other, _ := cache.LoadOrStore(reflect.TypeFor[shade](), "third")
		return Results{early, kept, loaded, other}
	},
	"the zero Value compares": func() Results {
		var zero reflect.Value
		return Results{zero.Equal(reflect.ValueOf(nil)), zero.Equal(reflect.ValueOf(1)), zero.Comparable()}
	},
	"method sets": func() Results {
		type holder struct{ record }
		iface := reflect.TypeFor[titled]()
		return Results{
			reflect.TypeFor[holder]().Implements(iface), reflect.TypeFor[*holder]().Implements(iface),
			reflect.TypeFor[struct{ *record }]().Implements(iface), reflect.PointerTo(iface).Implements(iface),
		}
	},
	"copying": func() Results {
		s := []int{1, 2}
		reflect.Copy(reflect.ValueOf(s), reflect.ValueOf([]int{5}))
		return Results{s[0], s[1]}
	},
	"handles": func() Results {
		handle := unique.Make(limits{Max: 2})
		return Results{handle.Value().Max, handle == unique.Make(limits{Max: 2}), handle == unique.Handle[limits]{}, reflect.ValueOf(handle).IsZero()}
	},
	"reflection on a type without source": func() Results {
		r := record{Name: "a"}
		stamp(&r)
		return Results{r.Name, r.Size}
	},
	"a field of undetermined name": func() Results {
		a := audit{Owner: "me"}
		reflect.ValueOf(&a).Elem().FieldByName(map[string]string{"": "Owner", "a": "Name", "a b": "Name"}[strings.Clone(os.Getenv(Setting))]).SetString("x")
		return Results{a.Owner, a.Name}
	},
}
