package fixes

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An OutdatedHelper is a plan modifier that an earlier release generated into the provider.
type OutdatedHelper struct {
	Name   string         // of its Go type
	Span   workspace.Span // where that is declared
	Fault  string
	Update hints.Offer
}

// OutdatedHelpers returns the generated helpers of the provider that lack a later correction.
func (k Kit) OutdatedHelpers() (outdated []OutdatedHelper) {
	for _, h := range allHelpers {
		if d := k.firstEditionOf(h); d != nil {
			update := unsafe("Generate "+h.file+" again", func() *edit.Change { return k.regenerate(h, d.File()) })
			outdated = append(outdated, OutdatedHelper{h.goType, d.Span.FirstLine(), h.fault, update})
		}
	}
	return outdated
}

// updateHelper makes a change bring a helper up to date too, if the provider has its first edition.
func (k Kit) updateHelper(change *edit.Change, h helper) {
	if d := k.firstEditionOf(h); d != nil {
		change.Include(k.regenerate(h, d.File()))
	}
}

// firstEditionOf returns the declaration of a helper's type if the provider has the first edition, and else nil.
func (k Kit) firstEditionOf(h helper) *workspace.Decl {
	_, importPath := k.helperPackage()
	has := func(method string) bool { return k.View.Lookup(importPath, h.goType, method) != nil }
	if !has(h.inEveryEdition) || has(h.inCurrentEdition) || k.View.Lookup(importPath, "", h.funcs[0]) == nil {
		return nil
	}
	return k.View.Lookup(importPath, "", h.goType)
}

// firstEditionVersions has a version of the framework for each form that the first edition took. The provider may
// have had any of them at the time.
var firstEditionVersions = []string{"v1.6.0", "v1.7.0", "v1.10.0", "v1.15.1"}

// regenerate replaces a file of the first edition, unless the user has changed it. What they put above the package
// clause, such as a licence, stays.
func (k Kit) regenerate(h helper, file *workspace.File) *edit.Change {
	c := new(edit.Change)
	start := strings.LastIndex(file.Text, "package "+file.PkgName)
	text := strings.ReplaceAll(file.Text[max(start, 0):], "\r\n", "\n")
	if !slices.ContainsFunc(firstEditionVersions, func(version string) bool { return text == h.source(firstEdition, file.PkgName, version) }) {
		return c.Refuse("%s has been edited since it was generated", h.file)
	}
	return c.Replace(file.Range(start, len(file.Text)), h.source(currentEdition, file.PkgName, k.View.FrameworkVersion()))
}
