// Package rules holds the rules, one in each file, with its documentation. A rule reads the schema model, asks
// package flow what the methods do, and words the answer. Its edits are in package fixes.
package rules

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// A Rule finds one kind of mistake.
type Rule struct {
	Name     string
	Severity hints.Severity // the most that it may claim
	Doc      Doc

	// Check examines Pass.Type. Its findings are kept for as long as what it read stays the same, so it reads
	// other declarations through Pass.View.
	Check func(*Pass)
	// CheckModule examines Pass.Types together, after every edit, so it must be quick.
	CheckModule func(*Pass)
}

// Doc is a rule's page. Bad and Good are run by a test.
type Doc struct {
	Summary string // one line
	Error   string // what Terraform prints, or "" when it prints nothing
	Why     string
	Bad     string
	Good    string
	Fix     string // what the fix does, or what to do by hand
}

var all []*Rule

func register(r Rule) *Rule {
	i, _ := slices.BinarySearchFunc(all, r.Name, func(r *Rule, name string) int { return strings.Compare(r.Name, name) })
	all = slices.Insert(all, i, &r)
	return &r
}

// All returns every rule, sorted by name.
func All() []*Rule { return all }

// Named returns the rule with a name, or nil.
func Named(name string) *Rule {
	if i := slices.IndexFunc(all, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}
