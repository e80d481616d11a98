package cond_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// A table is the truth table of a formula over six atoms: bit r is its value where atom i has the value of bit i of r.
type table uint64

var columns = [...]table{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0, 0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000}

type formula struct {
	cond  cond.Cond
	table table
}

// A world is a space with six atoms of random classes.
type world struct {
	cond.Space
	t       *testing.T
	random  *rand.Rand
	atoms   []cond.Cond
	classes []cond.Class
	conds   map[table]cond.Cond
	tables  map[cond.Cond]table
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{t: t, random: rand.New(rand.NewPCG(seed, 0)), conds: map[table]cond.Cond{}, tables: map[cond.Cond]table{}}
	w.Budget = 1 << 30
	for i := range columns {
		w.classes = append(w.classes, cond.Opaque<<w.random.IntN(3))
		w.atoms = append(w.atoms, w.NewAtom(cond.Atom{Class: w.classes[i], About: i}))
	}
	return w
}

// build makes the formula of a table, one atom at a time.
func (w *world) build(rows table, atoms int) cond.Cond {
	if atoms == 0 {
		return cond.Of(rows&1 == 1)
	}
	return w.If(w.atoms[atoms-1], w.build(rows>>(1<<(atoms-1)), atoms-1), w.build(rows, atoms-1))
}

// check demands that equal tables have equal formulas, and different tables different ones.
func (w *world) check(operation string, c cond.Cond, want table) formula {
	if _, built := w.conds[want]; !built {
		w.conds[want] = w.build(want, len(columns))
	}
	if other, seen := w.tables[c]; c != w.conds[want] || seen && other != want {
		w.t.Fatalf("%s gives %d, but the table %016x is %d", operation, c, want, w.conds[want])
	}
	w.tables[c] = want
	return formula{c, want}
}

func (w *world) formula(depth int) formula {
	if depth == 0 {
		i := w.random.IntN(len(columns))
		return w.check("NewAtom", w.atoms[i], columns[i])
	}
	a, b := w.formula(depth-1), w.formula(w.random.IntN(depth))
	switch w.random.IntN(4) {
	case 0:
		return w.check("And", w.And(a.cond, b.cond), a.table&b.table)
	case 1:
		return w.check("Or", w.Or(a.cond, b.cond), a.table|b.table)
	case 2:
		return w.check("Not", a.cond.Not(), ^a.table)
	}
	c := w.formula(0)
	return w.check("If", w.If(a.cond, b.cond, c.cond), a.table&b.table|^a.table&c.table)
}

// either returns the rows that hold for some value of one atom.
func (rows table) either(atom int) table {
	return rows | rows&columns[atom]>>(1<<atom) | rows&^columns[atom]<<(1<<atom)
}

func (w *world) forget(rows table, classes cond.Class) table {
	for i, class := range w.classes {
		if class&classes != 0 {
			rows = rows.either(i)
		}
	}
	return rows
}

func (w *world) forced(c, given table, classes cond.Class) table {
	return w.forget(given, classes) &^ w.forget(given&^c, classes)
}

func TestAgainstTruthTables(t *testing.T) {
	for seed := range uint64(40) {
		w := newWorld(t, seed)
		for range 50 {
			a, b, classes := w.formula(4), w.formula(3), cond.Class(w.random.IntN(8))
			for question, answers := range map[string][2]bool{
				"Meet":     {w.Meet(a.cond, b.cond), a.table&b.table != 0},
				"Possible": {w.Possible(a.cond, b.cond, w.atoms[0]), a.table&b.table&columns[0] != 0},
				"Implies":  {w.Implies(a.cond, b.cond), a.table&^b.table == 0},
				"CanForce": {w.CanForce(a.cond, b.cond, classes.Has), w.forced(a.table, b.table, classes) != 0},
			} {
				if answers[0] != answers[1] {
					t.Fatalf("seed %d: %s(%016x, %016x) is %t", seed, question, a.table, b.table, answers[0])
				}
			}
			w.check("And after Meet", w.And(a.cond, b.cond), a.table&b.table)
			w.check("Simplify", w.And(w.Simplify(a.cond, b.cond), b.cond), a.table&b.table)
			w.check("Forget", w.Forget(a.cond, classes.Has), w.forget(a.table, classes))
			w.check("Forced", w.Forced(a.cond, b.cond, classes.Has), w.forced(a.table, b.table, classes))
		}
	}
}

func TestAtomsAreThoseThatMatter(t *testing.T) {
	w := newWorld(t, 1)
	for range 200 {
		f, yielded := w.formula(3), map[int]int{}
		for atom, alone := range w.Atoms(f.cond) {
			yielded[atom.About.(int)]++
			w.check("Atoms", alone, columns[atom.About.(int)])
		}
		for i := range columns {
			if matters := f.table.either(i) != f.table; matters != (yielded[i] > 0) || yielded[i] > 1 {
				t.Fatalf("atom %d of %016x is yielded %d times", i, f.table, yielded[i])
			}
		}
	}
}

func refused(work func()) (yes bool) {
	defer func() { yes = recover() == cond.ErrTooComplex }()
	work()
	return false
}

func TestASpentBudgetRefusesAndDoesNoHarm(t *testing.T) {
	w := newWorld(t, 2)
	for budget := range 100 {
		w.Budget = budget
		if !refused(func() {
			for range 10_000 {
				w.formula(4)
			}
		}) {
			t.Fatalf("a budget of %d was never spent", budget)
		}
		w.Budget = 1 << 30
		w.formula(5)
	}
}

// With all of one half above all of the other, the formula that pairs them has a node for each subset of a half.
func TestExponentialGrowthIsRefusedEarly(t *testing.T) {
	const half, budget = 24, 1 << 30
	s := cond.Space{Budget: budget}
	var atoms [2 * half]cond.Cond
	for i := range atoms {
		atoms[i] = s.NewAtom(cond.Atom{})
	}
	if !refused(func() {
		pairs := cond.False
		for i := range half {
			pairs = s.Or(pairs, s.And(atoms[i], atoms[half+i]))
		}
	}) || budget-s.Budget > 100_000 {
		t.Errorf("it took %d steps", budget-s.Budget)
	}
}

func TestImportKeepsTheFormula(t *testing.T) {
	from, to := &cond.Space{Budget: 100}, &cond.Space{Budget: 100}
	a, _, b := from.NewAtom(cond.Atom{About: "a"}), from.NewAtom(cond.Atom{About: "unused"}), from.NewAtom(cond.Atom{About: "b"})
	atoms := map[any]cond.Cond{"b": to.NewAtom(cond.Atom{}), "a": to.NewAtom(cond.Atom{})}
	got := to.Import(from, from.And(a, b.Not()), func(atom cond.Atom) cond.Cond { return atoms[atom.About] })
	if want := to.And(atoms["a"], atoms["b"].Not()); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestSimplifyLeavesOutWhatIsGiven(t *testing.T) {
	w := newWorld(t, 3)
	given := w.Or(w.atoms[1], w.And(w.atoms[3], w.atoms[5]))
	if got := w.Simplify(w.And(given, w.atoms[0]), given); got != w.atoms[0] {
		t.Errorf("got %d, want %d", got, w.atoms[0])
	}
}
