package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
)

// This file has what functions without source do with text. It goes by import paths and signatures alone.

// A library lists functions by the import path of their package.
type library map[string][]string

// has counts a method of what a package's function returned as that package's.
func (l library) has(x *interp.External) bool {
	return slices.Contains(l[cmp.Or(x.Pkg, makerOf(x).Pkg)], x.Name)
}

var (
	normalizers = library{"strings": {"ToLower", "ToUpper", "TrimSpace", "TrimSuffix", "TrimPrefix", "TrimRight", "Trim", "ReplaceAll"}}

	unquoters = library{
		"strings":                {"Trim", "TrimFunc", "TrimLeft", "TrimRight", "TrimPrefix", "TrimSuffix", "Replace", "ReplaceAll"},
		"bytes":                  {"Trim", "Replace", "ReplaceAll"},
		"encoding/json":          {"Unmarshal"},
		"github.com/google/uuid": {"MustParse"},
	}

	// checkers refuse the empty text, or seldom accept it. Some parsers do accept it, such as url.Parse.
	checkers = library{
		"encoding/json":                {"Valid", "Unmarshal"},
		"net":                          {"ParseIP", "ParseCIDR", "ParseMAC"},
		"net/mail":                     {"ParseAddress"},
		"net/netip":                    {"ParseAddr", "ParseAddrPort", "ParsePrefix"},
		"net/url":                      {"ParseRequestURI"},
		"regexp":                       {"Match", "MatchString"},
		"strconv":                      {"Atoi", "ParseBool", "ParseFloat", "ParseInt", "ParseUint"},
		"time":                         {"Parse", "ParseDuration", "ParseInLocation"},
		"github.com/google/uuid":       {"Parse", "Validate"},
		"github.com/hashicorp/go-uuid": {"ParseUUID"},
	}
)

// parses reports whether a call that does not reach the API gives a value and an error, as a parser does.
func parses(x *interp.External) bool {
	if x.Remote || len(x.Results) < 2 {
		return false
	}
	last, ok := x.Results[len(x.Results)-1].(*interp.Undetermined)
	return ok && last.Error
}

// Normalizer names the function that made the method's own value out of its attribute's, such as "strings.ToLower",
// or returns "".
func (v Value) Normalizer() string {
	name, _ := v.normalization()
	return name
}

// normalization is like Normalizer, and also gives a text that the function changes, or "" if it knows none.
func (v Value) normalization() (name, example string) {
	content := v.content()
	if content == nil {
		return "", ""
	}
	for _, alt := range v.Method.logic().Alts(content) {
		u, ok := alt.Value.(*interp.Undetermined)
		if !ok || u.Call == nil || u.Part || !normalizers.has(u.Call) || !v.Method.origin(u.Taint).Has(v.Attribute, Plan, Config) {
			continue
		}
		example = "Aa"
		if u.Call.Name == "TrimSpace" {
			example = "a "
		} else if len(u.Call.Args) > 1 { // what it takes away
			affix, _ := interp.AsString(u.Call.Args[1])
			example = affix + "a" + affix
		}
		return u.Call.Pkg + "." + u.Call.Name, example
	}
	return "", ""
}

// MayUnquote reports whether the method hands a text to code that may take its quotes off, parses it, or hashes it.
func (m *Method) MayUnquote(text Origin) bool {
	hashes := func(x *interp.External) bool {
		return strings.HasPrefix(x.Pkg, "crypto/") || strings.HasPrefix(x.Pkg, "hash/")
	}
	return slices.ContainsFunc(m.run.Externals, func(x *interp.External) bool {
		return x.Takes.Meets(text.taint) && (unquoters.has(x) || parses(x) && x.Pkg != "encoding/json" || hashes(x) || hashes(makerOf(x)))
	})
}

// makerOf returns the call that made the receiver of a method call, or else the call itself.
func makerOf(x *interp.External) *interp.External {
	if receiver, ok := x.Receiver.(*interp.Undetermined); ok && receiver.Call != nil {
		return receiver.Call
	}
	return x
}
