package comparison

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/mod/semver"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var (
	resourceCount = flag.Int("resources", usualCount, "how many resources to generate")
	firstSeed     = flag.Int("seed", 0, "the seed of the first resource; rN has the seed N")
	framework     = flag.String("framework", "", "the version of the framework, from v1.15.0, in place of the template's")
)

const (
	usualCount        = 30 // of resources. Fewer say too little about how much is definite.
	trialsPerResource = 12
	resourcesPerRun   = 10 // OpenTofu's time grows faster than its state does
)

// The topics of predictions.
const (
	topicValue            = "planned values"
	topicAction           = "changes and replacements"
	topicEnding           = "endings of an apply"
	topicFailure          = "endings that are failures"
	topicHoverValue       = "hover's claims of a value"
	topicHoverReplacement = "hover's claims of replacement"
	topicHoverSpeaks      = "values that hover has a claim for"
)

// leastDefinite is the share of each topic's predictions that must be definite, so that silence does not pass.
const leastDefinite = 0.9

// A tally counts predictions by topic.
type tally map[string]struct{ all, definite int }

func (t tally) count(topic string, definite bool) {
	n := t[topic]
	n.all++
	n.definite += either(definite, 1, 0)
	t[topic] = n
}

// A census counts triggers and failures by what became of them.
type census map[string]int

// A batch is one provider.
type batch struct {
	resources []*resource
	trials    []*trial
	files     testprovider.Files
}

// keepsNull reports whether UseStateForUnknown copies a stored null, in the version of the framework.
func keepsNull() bool {
	return *framework == "" || semver.Compare(*framework, lifecycle.KeepsNullSince) >= 0
}

func newBatch(t *testing.T, seeds []int) *batch {
	t.Helper()
	b := &batch{}
	for _, seed := range seeds {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), keepers: []string{"UseStateForUnknown", "UseStateForUnknown"}}
		if *framework == "" || semver.Compare(*framework, lifecycle.KeepsNonNullSince) >= 0 {
			g.keepers = append(g.keepers, "UseNonNullStateForUnknown")
		}
		r := g.resource(fmt.Sprint("r", seed))
		b.resources, b.trials = append(b.resources, r), append(b.trials, g.trials(r, trialsPerResource)...)
	}
	b.files = testprovider.Expand(t, fixture(b.resources))
	return b
}

func TestPredictionsAgreeWithOpenTofu(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a provider and runs OpenTofu")
	}
	testprovider.Need(t, "tofu")
	var seeds []int
	for i := range *resourceCount {
		seeds = append(seeds, *firstSeed+i)
	}
	var batches []*batch
	var modules []testprovider.Files
	for some := range slices.Chunk(seeds, resourcesPerRun) {
		b := newBatch(t, some)
		batches, modules = append(batches, b), append(modules, b.files)
	}
	binary, counts, seen := testprovider.BuildWith(t, *framework, modules...), tally{}, census{}
	for _, b := range batches {
		t.Run(b.resources[0].name, func(t *testing.T) { b.compare(t, binary, counts, seen) })
	}
	for _, what := range slices.Sorted(maps.Keys(seen)) {
		t.Logf("%s: %d", what, seen[what])
	}
	for _, topic := range []string{topicValue, topicAction, topicEnding, topicFailure, topicHoverValue, topicHoverReplacement, topicHoverSpeaks} {
		n := counts[topic]
		t.Logf("%s: %d definite of %d", topic, n.definite, n.all)
		if *resourceCount >= usualCount && (n.all == 0 || float64(n.definite) < leastDefinite*float64(n.all)) {
			t.Errorf("too few %s are definite", topic)
		}
	}
}

func (b *batch) compare(t *testing.T, binary *testprovider.Binary, counts tally, seen census) {
	subjects, session := b.read(t), binary.Start(t, b.files)
	judgeAll := func(trials []*trial, results map[*trial]*result, check func(*judge)) {
		for _, trial := range trials {
			j := &judge{subject: subjects[trial.resource], trial: trial, result: results[trial], tally: counts, census: seen}
			check(j)
			if len(j.differences) > 0 {
				t.Error(j.report())
			}
		}
	}
	first, second := func(t *trial) map[string]any { return t.first }, func(t *trial) map[string]any { return t.second }
	created := apply(t, session, planTrials(t, session, b.trials, first, false))
	judgeAll(b.trials, created, func(j *judge) {
		j.run()
		j.accountFor(j.result.errors())
	})
	living := slices.DeleteFunc(slices.Clone(b.trials), func(t *trial) bool { return created[t].errors() != nil })
	again := planTrials(t, session, living, first, false)
	judgeAll(living, again, func(j *judge) { j.accountFor(j.trial.failuresIn(j.result, true)) })
	judgeAll(living, apply(t, session, planTrials(t, session, living, second, true)), func(j *judge) {
		j.run()
		// Any other replacement may have been asked for, or comes of a plan that was not empty to begin with.
		needless := j.trial.touched && again[j.trial].actions.NoOp()
		j.accountFor(either(needless, j.trial.failuresIn(j.result, false), j.result.errors()))
	})
	checkTriggers(t, binary.Start(t, b.files), b.proofs(t, subjects, seen), seen)
}

// read has the product analyze the provider's source.
func (b *batch) read(t *testing.T) map[*resource]*subject {
	t.Helper()
	snapshot, err := workspace.Load(t.Context(), b.files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := new(analysis.Analyzer).Analyze(t.Context(), snapshot, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	subjects := map[*resource]*subject{}
	for _, r := range b.resources {
		i := slices.IndexFunc(report.Types, func(typ *schemaindex.Type) bool { return typ.Name == "example_"+r.name })
		if i < 0 || !report.Types[i].Determined() {
			t.Fatalf("the schema of %s was not read", r.name)
		}
		subjects[r] = newSubject(r, report.Types[i], cmp.Or(*framework, snapshot.FrameworkVersion))
		subjects[r].findings = slices.DeleteFunc(slices.Clone(report.Findings), func(f *hints.Finding) bool { return f.Type != report.Types[i].Address() })
	}
	return subjects
}
