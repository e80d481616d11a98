// Package interp interprets Go source without compiling it, on every path at once.
//
// There is one store. The machine keeps the condition of the paths it is on, and an assignment takes effect under
// that condition only, so a variable may hold a [Choice] of values, each with the condition under which it does.
// Code with known inputs runs as it would in Go. What cannot be known is an [Undetermined],
// which remembers where it came from. Types are resolved when they are needed, and no error stops the machine.
//
// It knows Go, and the libraries that library.go lists. All else comes through [Hooks]. No result depends on a
// comment, or on how the interpreted code spells a name.
package interp

import (
	"context"
	"go/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Hooks let the caller give meaning to a library and watch the machine. Any may be nil.
type Hooks struct {
	// Zero returns the zero value of a named type that the caller models itself, or nil.
	Zero func(t *Type, site workspace.Span) Value
	// Call may answer a call in place of its source.
	Call func(c *Call) (Value, bool)
	// Same may tell where two of the caller's own values are equal under ==.
	Same func(x, y Native) (cond.Cond, bool)
	// Reflected may tell reflection the type of one of the caller's own values that has no GoType.
	Reflected func(v Native) *Type
	// Foreign may say that a value is not of a type which an assertion or a type switch asks for.
	Foreign func(v Value, t *Type) bool
	// Follows says whether to interpret a function that has source, or to treat it as external.
	Follows func(d *workspace.Decl) bool
	// Manner tells what the caller knows of a call that is not followed.
	Manner func(c *Call) Manner
	// Inert picks out struct types that only describe things. They carry no taint, and unless the machine is
	// optimistic, external code does not write through them.
	Inert func(t *Type) bool
	// Shared picks out dependencies whose types every machine needs, and that refer to no code that may be edited.
	Shared func(pkg string) bool
	// Checkpoint returns a function that takes back all that the other hooks record from now on.
	Checkpoint func() (undo func())

	External func(x *External)                            // a call that was not followed
	Selected func(f *Field, use workspace.Span)           // a struct field was named
	Indexed  func(e *Elem, key Value, use workspace.Span) // an entry of a map was looked up
	Replaced func(old Value, site workspace.Span)         // a cell that held a value was assigned
	Touched  func(u *Undetermined, use workspace.Span)    // a member or the target of a call's result was used
	Asked    func(atom cond.Atom, holds cond.Cond)        // a new question was asked about an Undetermined
	Panicked func(site workspace.Span)
	Risked   func(h Hazard)                // an operation may panic
	Measured func(container, length Value) // len was called
}

// A Machine is an interpreter with its own store. It is not safe for concurrent use.
type Machine struct {
	cond.Space
	Hooks
	View *workspace.View

	// Path is the condition of the paths that the machine is on.
	Path cond.Cond
	// Optimistic takes every error of an external call to be nil, as suits code that only builds a value.
	Optimistic bool
	// Whole says that the caller runs the program from its start, so the machine sees all that fills a variable.
	Whole bool
	// SkipsTypeWalks leaves undetermined what a function works out by reflection from its type arguments alone, which
	// is costly and seldom needed. SkippedTypeWalk says that this has happened.
	SkipsTypeWalks, SkippedTypeWalk bool
	// Observed is all that has decided a branch or reached an external call other than logging.
	Observed Taint
	// GaveUp counts the conditions, results and calls that proved too complex, and were made undetermined.
	GaveUp int

	ctx         context.Context
	running     bool
	allGoesWell bool // no call to the API that is made now fails
	steps       int  // left in the budget
	chores      int  // likewise
	nesting     int  // levels that are open now
	descents    int  // levels that have been opened in this run
	stack       []*frame
	repeating   int // how many loops of undetermined length are running
	later       int // how many of those are in a turn other than their first
	began       int // the time at which this run did
	clock       int // counts calls, to order things in time
	visit       int // marks the values that one traversal has seen
	sources     []any
	trials      trials
	reader      *Machine // answers questions about the declarations of opaque packages
	seesAll     bool     // it is such a reader

	syntax     map[*workspace.Decl]*workspace.Syntax
	headers    map[*workspace.Decl]*ast.FuncDecl
	named      map[member]*Type
	underlying map[string]*Type
	resolving  map[string]bool // the types whose definitions are being resolved, and whether each needs its own
	members    map[member]*selection
	globals    map[member]*Cell
	settled    map[*Cell]version // those, before any method changed them
	traits     map[*workspace.Decl]traits
	givenUp    map[*workspace.Decl]bool // the functions whose conditions grew too large
	expenses   map[*workspace.Decl]*expense
	ranInit    map[*workspace.Decl]bool
	cutShort   map[*workspace.Decl]bool // the init functions that were abandoned
	unfinished map[workspace.Span]bool

	initializing int // how many package-level variables are being given their first value

	callees      map[member]Value
	inPackage    map[nameIn]*workspace.Decl // what packageLevel has answered
	imports      map[nameIn]string          // likewise for imported
	receiverUses map[*workspace.Decl]receiverUse
}

// A member is a name within a package or a type.
type member struct{ owner, name string }

// New returns a machine that reads source through a view.
func New(ctx context.Context, view *workspace.View) *Machine {
	m := &Machine{
		View: view, Path: cond.True, ctx: ctx,
		syntax: map[*workspace.Decl]*workspace.Syntax{}, named: map[member]*Type{}, underlying: map[string]*Type{},
		members: map[member]*selection{}, globals: map[member]*Cell{}, settled: map[*Cell]version{}, traits: map[*workspace.Decl]traits{},
		headers: map[*workspace.Decl]*ast.FuncDecl{}, ranInit: map[*workspace.Decl]bool{}, resolving: map[string]bool{},
		givenUp: map[*workspace.Decl]bool{}, cutShort: map[*workspace.Decl]bool{}, unfinished: map[workspace.Span]bool{},
		callees: map[member]Value{}, receiverUses: map[*workspace.Decl]receiverUse{},
		inPackage: map[nameIn]*workspace.Decl{}, imports: map[nameIn]string{},
	}
	m.Tick = func() { m.chore(1) }
	return m
}

// ExpectFailures stops the machine from being optimistic, and keeps its store.
func (m *Machine) ExpectFailures() {
	m.Optimistic = false
	m.settleGlobals()
	clear(m.traits)
	clear(m.givenUp)
}

// Site returns the statement that is running in the innermost function of the main module.
func (m *Machine) Site() workspace.Span {
	for i := len(m.stack) - 1; i >= 0; i-- {
		if f := m.stack[i]; f.file.Local && f.stmt != nil {
			return f.span(f.stmt).FirstLine()
		}
	}
	return workspace.Span{}
}

// Callers returns the calls in the main module that led to the running function, outermost first.
func (m *Machine) Callers() []workspace.Span {
	var sites []workspace.Span
	for _, f := range m.stack {
		if f.site.IsValid() && f.site.File.Local {
			sites = append(sites, f.site)
		}
	}
	return sites
}

// Now returns a number that grows with every call that the machine makes.
func (m *Machine) Now() int { return m.clock }

// Can reports whether c can hold on the current paths.
func (m *Machine) Can(c cond.Cond) bool { return m.Meet(m.Path, c) }

// Must reports whether c holds on all the current paths.
func (m *Machine) Must(c cond.Cond) bool { return !m.Can(c.Not()) }

// Atom returns a new condition.
func (m *Machine) Atom(class cond.Class, about any) cond.Cond {
	return m.NewAtom(cond.Atom{Class: class, About: about})
}

// Under calls work on those of the current paths where c holds, if there are any.
func (m *Machine) Under(c cond.Cond, work func()) {
	before := m.Path
	inside := m.And(before, c)
	if inside == cond.False {
		return
	}
	m.Path = inside
	work()
	if m.Path == inside {
		m.Path = before
	} else {
		m.Path = m.Or(m.Path, m.And(before, c.Not()))
	}
}

func (m *Machine) panics(site workspace.Span) {
	m.mayPanic(site)
	if m.Optimistic {
		for _, f := range m.stack {
			f.panicked = m.Or(f.panicked, m.Path)
		}
	}
	m.Path = cond.False
}

// mayPanic reports a panic and goes on, for a nil that may only be so because some code was not followed.
func (m *Machine) mayPanic(site workspace.Span) {
	if m.Panicked != nil && m.Path != cond.False && site.IsValid() {
		m.Panicked(site)
	}
}
