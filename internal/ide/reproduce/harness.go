package reproduce

import (
	"cmp"
	"fmt"
	"go/build/constraint"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The packages that run acceptance tests. A test binary that has both panics as it starts.
const (
	testingLibrary = "github.com/hashicorp/terraform-plugin-testing/helper/resource"
	sdkLibrary     = "github.com/hashicorp/terraform-plugin-sdk/v2/helper/resource"
)

// factoryFields has the field of a TestCase that takes the servers of each protocol, by the protocol's package.
var factoryFields = map[string]string{
	"github.com/hashicorp/terraform-plugin-go/tfprotov5": "ProtoV5ProviderFactories",
	protocol6: "ProtoV6ProviderFactories",
}

const protocol6 = "github.com/hashicorp/terraform-plugin-go/tfprotov6"

// A harness is how a test starts the provider.
type harness struct {
	constraint string // the //go:build line that its code needs, or ""
	clause     string // the name of the package that the test must be in; "" for the external test package
	library    string

	field     string
	factories code
	setUp     code // statements that declare what factories uses
	preCheck  code
}

// key is the same for harnesses that differ at most in their PreCheck.
func (h harness) key() string {
	return fmt.Sprint(h.constraint, h.clause, h.library, h.field, h.factories, h.setUp)
}

// A site is the folder where a test is to go.
type site struct {
	snapshot *workspace.Snapshot
	home     *workspace.Package
	provider string // its name in a configuration
}

// harness does as the provider's tests do, the nearest first. Failing that, it takes factories that are declared
// and not used, and failing that it makes some.
func (s site) harness(provider *schemaindex.Provider) (harness, error) {
	others := slices.DeleteFunc(s.snapshot.Packages(), func(p *workspace.Package) bool { return p == s.home })
	for _, packages := range [][]*workspace.Package{{s.home}, others} {
		if h, ok := s.used(packages); ok {
			return h, nil
		}
	}
	for _, p := range slices.Insert(others, 0, s.home) {
		if h, ok := s.declared(p); ok {
			return h, nil
		}
	}
	return s.constructed(provider)
}

// library returns the one that some files use, or else the one that the tests at home do, or else the newer.
func (s site) library(files ...*workspace.File) string {
	for _, f := range slices.Concat(files, s.home.Tests()) {
		if library := libraryOf(f); library != "" {
			return library
		}
	}
	return testingLibrary
}

func libraryOf(f *workspace.File) string {
	for _, library := range []string{testingLibrary, sdkLibrary} {
		if f.HasImport(library) {
			return library
		}
	}
	return ""
}

// after begins a harness whose code comes from a file.
func (s site) after(f *workspace.File) harness {
	h := harness{library: s.library(f)}
	if f.PkgPath == s.home.Path {
		h.clause = f.PkgName
	}
	for line := range strings.Lines(strings.TrimPrefix(f.Text, "\uFEFF")) {
		if strings.HasPrefix(line, "package ") {
			break
		}
		if line := strings.TrimSpace(line); constraint.IsGoBuild(line) {
			h.constraint = line
		}
	}
	return h
}

func filesOf(p *workspace.Package) []*workspace.File { return slices.Concat(p.Files, p.Tests()) }

// declaring returns the file that declares a package-level name, or nil.
func declaring(files []*workspace.File, name string) *workspace.File {
	for _, f := range files {
		if slices.ContainsFunc(f.Decls, func(d *workspace.Decl) bool { return d.Recv == "" && slices.Contains(d.Names, name) }) {
			return f
		}
	}
	return nil
}

// declares reports whether a name is taken at home, in the package or in its tests.
func (s site) declares(name string) bool { return declaring(filesOf(s.home), name) != nil }

// reaches reports whether the test can name something of another package than its own.
func (s site) reaches(importPath, name string) bool {
	if i := strings.LastIndex(importPath+"/", "/internal/"); i >= 0 && !strings.HasPrefix(s.home.Path+"/", importPath[:i+1]) {
		return false
	}
	if p := s.local(importPath); p != nil && (p.Name == "main" || p != s.home && declaring(p.Tests(), name) != nil && p.Lookup("", name) == nil) {
		return false
	}
	return token.IsExported(name)
}

// local returns a package of the main module, or nil.
func (s site) local(importPath string) *workspace.Package {
	if !strings.HasPrefix(importPath+"/", s.snapshot.ModulePath+"/") {
		return nil
	}
	return s.snapshot.Package(importPath)
}

// packageName returns the name that an import goes by in its file.
func (s site) packageName(i workspace.Import) string {
	if p := s.local(i.Path); p != nil && !i.Aliased {
		return cmp.Or(p.Name, i.Name)
	}
	return i.Name
}
