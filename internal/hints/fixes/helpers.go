package fixes

import (
	"cmp"
	"embed"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/template"

	"golang.org/x/mod/semver"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// DefaultHelpers is the folder where fixes generate code, unless the settings name another.
const DefaultHelpers = "internal/planmodifiers"

// A helper is a plan modifier that a fix generates into the provider, from a template in the helpers folder.
type helper struct {
	file   string
	goType string   // the modifier's type
	funcs  []string // the functions that return it

	// Methods of goType that tell its editions apart, even after the user has edited the file.
	inEveryEdition, inCurrentEdition string
	fault                            string // of the first edition
}

var (
	unknownIfChangedHelper = helper{
		file: "unknown_if_changed.go", goType: "UnknownIfChangedModifier", funcs: []string{"UnknownIfChanged"},
		inEveryEdition: "withoutUnknowns", inCurrentEdition: "preview",
		fault: "the plan never becomes empty when a watched argument's plan modifier suppresses a difference",
	}
	planCheckHelper = helper{
		file: "plan_check.go", goType: "PlanCheck", funcs: []string{"AtMostOneAtPlan", "ConflictsAtPlan", "RequiresAtPlan", "AllOrNoneAtPlan"},
		inEveryEdition: "check", inCurrentEdition: "count",
		fault: "it can reject a valid configuration that uses ignore_changes",
	}
	allHelpers = []helper{unknownIfChangedHelper, planCheckHelper}
)

// The folders of the templates. Those of the first edition must never change: they recognise the files that it wrote.
const (
	currentEdition = "helpers"
	firstEdition   = "helpers/first"
)

//go:embed helpers
var helperTemplates embed.FS

// frameworkAtLeast compares versions of the framework. One taken from a folder has none, and counts as the newest.
func frameworkAtLeast(version, least string) bool {
	return version == "" || semver.Compare(version, least) >= 0
}

// HasFramework reports whether the provider's framework is at least a version.
func (k Kit) HasFramework(least string) bool {
	return frameworkAtLeast(k.View.FrameworkVersion(), least)
}

// useHelper spells one of a helper's functions for the modifiers of attr, and adds the helper's file to the change
// unless the provider has it. It abandons the change if the provider uses those names for something else.
func (k Kit) useHelper(c *edit.Change, h helper, function string, attr *schemaindex.Attribute) string {
	file := attr.Literal.File
	folder, importPath := k.helperPackage()
	lookup := func(recv, name string) *workspace.Decl { return k.View.Lookup(importPath, recv, name) }
	declared := func(name string) bool { return lookup("", name) != nil }

	pkg := cmp.Or(k.View.Package(importPath), &workspace.PackageFacts{})
	filename := filepath.Join(k.View.Root(), filepath.FromSlash(folder), h.file)
	isHelper := func(f *workspace.File) bool { return f.Path == filename }
	switch {
	case file == nil || !k.canImport(file, importPath):
		c.Abandon()
	case declared(function) && lookup(h.goType, "PlanModify"+modifierKind(attr)) != nil:
	case declared(h.goType) || slices.ContainsFunc(h.funcs, declared) || slices.ContainsFunc(k.View.Files(importPath), isHelper):
		c.Abandon()
	default:
		c.Create(filename, h.source(currentEdition, cmp.Or(pkg.Name, workspace.AssumedName(importPath)), k.View.FrameworkVersion()))
	}
	return c.Import(file, importPath) + "." + function
}

func (k Kit) helperPackage() (folder, importPath string) {
	folder = cmp.Or(k.Helpers, DefaultHelpers)
	return folder, path.Join(k.View.ModulePath(), folder)
}

// canImport reports whether a file can name a package of the main module, without an import cycle.
func (k Kit) canImport(file *workspace.File, importPath string) bool {
	if importPath == file.PkgPath {
		return true
	}
	if i := strings.LastIndex(importPath+"/", "/internal/"); i >= 0 && !strings.HasPrefix(file.PkgPath+"/", importPath[:i+1]) {
		return false
	}
	seen := map[string]bool{}
	var reaches func(importPath string) bool
	reaches = func(importPath string) bool {
		if seen[importPath] || !strings.HasPrefix(importPath, k.View.ModulePath()) {
			return false
		}
		seen[importPath] = true
		pkg := k.View.Package(importPath)
		return importPath == file.PkgPath || pkg != nil && (pkg.Name == "main" || slices.ContainsFunc(k.View.Files(importPath), func(f *workspace.File) bool {
			return slices.ContainsFunc(f.Imports, func(i workspace.Import) bool { return reaches(i.Path) })
		}))
	}
	return !reaches(importPath)
}

var helperSources sync.Map // [4]string{edition, file, package, version} to string

// source returns the helper's file for a package, using only what a version of the framework has.
func (h helper) source(edition, pkg, version string) string {
	key := [...]string{edition, h.file, pkg, version}
	if text, ok := helperSources.Load(key); ok {
		return text.(string)
	}
	kinds := []schemaindex.TypeKind{
		schemaindex.Bool, schemaindex.Float64, schemaindex.Int64, schemaindex.List,
		schemaindex.Map, schemaindex.Number, schemaindex.Object, schemaindex.Set, schemaindex.String,
	}
	if frameworkAtLeast(version, "v1.7.0") {
		kinds = append(kinds, schemaindex.Dynamic)
	}
	if frameworkAtLeast(version, "v1.10.0") {
		kinds = append(kinds, schemaindex.Float32, schemaindex.Int32)
	}
	slices.Sort(kinds)
	var text strings.Builder
	data := map[string]any{"Package": pkg, "Kinds": kinds, "KeepsNull": frameworkAtLeast(version, lifecycle.KeepsNullSince)}
	if err := template.Must(template.ParseFS(helperTemplates, edition+"/"+h.file+".tmpl")).Execute(&text, data); err != nil {
		panic(err)
	}
	helperSources.Store(key, text.String())
	return text.String()
}

// HelperFiles returns every generated helper for a version of the framework, by its path in a module.
func HelperFiles(version string) map[string]string {
	files := map[string]string{}
	for _, h := range allHelpers {
		files[DefaultHelpers+"/"+h.file] = h.source(currentEdition, "planmodifiers", version)
	}
	return files
}
