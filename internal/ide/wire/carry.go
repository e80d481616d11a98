package wire

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A carrier writes the lines that carry the attribute between the family's models and the client.
type carrier struct {
	*family
	tags      map[workspace.Span]string // of the models' fields, by their names
	mapKeys   map[workspace.Span]bool   // the places where maps name the objects' attributes
	files     []*workspace.TypedFile
	functions []*function
	unchecked error // why no function could be read
}

func newCarrier(f *family) *carrier {
	return &carrier{family: f, tags: map[workspace.Span]string{}, mapKeys: map[workspace.Span]bool{}}
}

// carry is the second step. The family's models have their fields by now.
func (f *family) carry(ctx context.Context, checker *workspace.TypeChecker) (change *edit.Change, isRead bool, err error) {
	c := newCarrier(f)
	switch err := c.load(ctx, checker); {
	case errors.Is(err, workspace.ErrUnchecked):
		c.unchecked = err
	case err != nil:
		return nil, false, err
	}
	if isTimeouts(c.attr) {
		return c.carryTimeouts(), false, ctx.Err()
	}
	for _, purpose := range []purpose{sends, reads, resets, compares} {
		for _, s := range c.all(purpose) {
			if ctx.Err() == nil && s.isWanted() && !s.isCovered() {
				s.fill()
			}
		}
		switch purpose {
		case sends:
			for _, fn := range c.functions {
				fn.searchRequests()
			}
		case reads:
			c.searchReplies()
			for _, fn := range c.functions {
				fn.readResult()
			}
			c.readIntoParent(ctx, checker)
		}
	}
	c.keepZeros()
	change, mustKeep := new(edit.Change), c.isNeverReturned()
	for _, fn := range c.functions {
		if mustKeep {
			fn.keepValue()
		}
		if changesInPlace(fn.attr) {
			fn.extendChangeTests()
		}
		fn.addTypedNulls()
		fn.commit(change)
		isRead = isRead || fn.carries(reads)
	}
	for _, file := range c.files {
		c.extendTables(change, file)
	}
	c.completeValueMaps(change)
	c.noteAliases(change)
	c.noteOmissions(change, sends)
	c.noteOmissions(change, reads)
	return change, isRead, ctx.Err()
}

// load finds the functions that may carry the attribute, in the packages where the family's code names a sibling.
func (c *carrier) load(ctx context.Context, checker *workspace.TypeChecker) error {
	packages := map[string]bool{}
	workers := map[*workspace.Decl]object{} // the first object for which each function is known to work
	for _, o := range slices.Backward(c.objects) {
		for _, ref := range o.typ.Refs {
			if ref.Attribute.Parent != o.Attribute || ref.Kind == schemaindex.SchemaKey || ref.Kind == schemaindex.PathName {
				continue
			}
			packages[ref.Use.File.PkgPath] = true
			workers[ref.Use.Decl()] = o
			switch ref.Kind {
			case schemaindex.FieldName:
				c.tags[ref.Span] = ref.Attribute.Name
			case schemaindex.MapKey:
				c.mapKeys[ref.Use] = true
			}
		}
	}
	files, err := checker.Files(ctx, c.report.Snapshot, slices.Sorted(maps.Keys(packages)))
	for _, file := range files {
		if !file.Source.Editable() {
			continue
		}
		// A half-typed function hides those after it, and they would be passed over without a word.
		if _, err := file.Source.Parse(); err != nil {
			return fmt.Errorf("%s has a syntax error", filepath.Base(file.Source.Path))
		}
		c.files = append(c.files, file)
		for declared := range inspector.New([]*ast.File{file.Tree}).Root().Preorder((*ast.FuncDecl)(nil)) {
			worker, isKnown := workers[file.Source.DeclAt(int(file.Span(declared.Node()).Start))]
			if !isKnown {
				worker = c.objects[0]
			}
			c.read(file, declared, worker)
		}
	}
	return err
}

func (c *carrier) read(file *workspace.TypedFile, declared inspector.Cursor, o object) {
	decl := declared.Node().(*ast.FuncDecl)
	if decl.Body == nil || file.Info.Defs[decl.Name] == nil || o.Child(c.attr.Name) == nil {
		return
	}
	fn := &function{
		carrier: c, file: file, decl: decl, body: declared.Child(decl.Body),
		object: o, attr: o.Child(c.attr.Name), byPlainName: map[string]*schemaindex.Attribute{},
	}
	for _, child := range o.Children {
		fn.byPlainName[plain(child.Name)] = child
	}
	fn.mentions = fn.findMentions()
	if fn.isStep() || fn.isMethod("Delete") || slices.ContainsFunc(fn.mentions, func(m mention) bool { return !m.inClient }) {
		fn.sites = fn.findSites()
		c.functions = append(c.functions, fn)
	}
}

// all returns the sites of all functions that have a purpose.
func (c *carrier) all(purpose purpose) (sites []*site) {
	for _, fn := range c.functions {
		for _, s := range fn.sites {
			if s.purpose == purpose {
				sites = append(sites, s)
			}
		}
	}
	return sites
}
