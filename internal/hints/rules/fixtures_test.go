package rules_test

import (
	"flag"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/refactor"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

var update = flag.Bool("update", false, "rewrite docs/rules, and the diff sections of the fixtures")

// TestFixtures runs testdata/RULE/*.txtar, whose format testdata/README.md describes.
func TestFixtures(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	b := newBench(t)
	var trials []trial
	for _, path := range paths {
		rule := filepath.Base(filepath.Dir(path))
		name := rule + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			f := readFixture(t, path, rule)
			report := b.analyze(t, f.files, f.framework)
			f.checkMarkers(t, report)
			checkTriggers(t, report)
			fixed := b.fix(t, report, f.files, f.fixer)
			if f.refactor != nil {
				fixed = b.refactor(t, report, f)
			}
			f.checkDiff(t, fixed)
			trials = append(trials, trial{name, f.files, fixed, f.files, unconditional(findingsOf(report, f.rules...))})
		})
	}
	run(t, trials)
}

type fixture struct {
	fixer
	path     string
	archive  *txtar.Archive
	files    testprovider.Files // without the markers
	markers  []marker
	refactor *place
}

type place struct {
	file string
	line int
}

type marker struct {
	place
	rule, severity string
	message        *regexp.Regexp
	fix            string         // "", "nofix", "safe" or "unsafe"
	refusal        *regexp.Regexp // matches the reason that a fix is refused; may be nil
}

var (
	header        = regexp.MustCompile(`^(//.*\n)+\n`)
	setting       = regexp.MustCompile(`(?m)^// (rules|fix|framework): (.*)$`)
	markerComment = regexp.MustCompile(`[ \t]*// (want .*|refactor)$`)
	oneMarker     = regexp.MustCompile(`([a-z-]+)(?::(\w+))? ` + quoted + `(?: (nofix|safe|unsafe)\b)?(?: refused ` + quoted + `)?`)
)

const quoted = `("(?:[^"\\]|\\.)*"|` + "`[^`]*`)"

func readFixture(t *testing.T, path, rule string) *fixture {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{path: path, archive: txtar.Parse(text), fixer: fixer{rules: []string{rule}}}
	head := header.FindString(string(text))
	for _, m := range setting.FindAllStringSubmatch(head, -1) {
		switch m[1] {
		case "rules":
			f.rules = strings.Fields(strings.ReplaceAll(m[2], ",", " "))
		case "fix":
			f.title = regexp.MustCompile(m[2])
		case "framework":
			f.framework = m[2]
		}
	}
	if i := slices.IndexFunc(f.rules, func(name string) bool { return rules.Named(name) == nil }); i >= 0 {
		t.Fatalf("there is no rule %q", f.rules[i])
	}
	f.files = expand(t, string(text[len(head):]))
	for _, name := range sourcesOf(f.files) {
		f.takeMarkers(t, name)
	}
	return f
}

// takeMarkers moves the markers of a file out of its text.
func (f *fixture) takeMarkers(t *testing.T, name string) {
	t.Helper()
	lines := strings.Split(f.files[name], "\n")
	for i, line := range lines {
		comment := markerComment.FindStringSubmatch(line)
		if comment == nil {
			continue
		}
		lines[i] = strings.TrimSuffix(line, comment[0])
		found := oneMarker.FindAllStringSubmatch(comment[1], -1)
		if comment[1] == "refactor" {
			f.refactor = &place{name, i + 1}
		} else if found == nil {
			t.Fatalf("malformed marker: %s", comment[0])
		}
		for _, m := range found {
			pattern, err := strconv.Unquote(m[3])
			if err != nil || rules.Named(m[1]) == nil {
				t.Fatalf("malformed marker: %s", comment[0])
			}
			if m[2] == "" {
				m[2] = rules.Named(m[1]).Severity.String()
			}
			want := marker{place{name, i + 1}, m[1], m[2], regexp.MustCompile(pattern), m[4], nil}
			if reason, err := strconv.Unquote(m[5]); err == nil {
				want.refusal = regexp.MustCompile(reason)
			} else if m[5] != "" {
				t.Fatalf("malformed marker: %s", comment[0])
			}
			f.markers = append(f.markers, want)
		}
	}
	f.files[name] = strings.Join(lines, "\n")
	// Comments that were aligned with a marker have to move.
	if text, err := format.Source([]byte(f.files[name])); err == nil && strings.Count(string(text), "\n") == len(lines)-1 {
		f.files[name] = string(text)
	}
}

func (f *fixture) checkMarkers(t *testing.T, report *analysis.Report) {
	t.Helper()
	unmet := slices.Clone(f.markers)
	for _, finding := range findingsOf(report, f.rules...) {
		line, _ := finding.Span.File.Position(int(finding.Span.Start))
		at, fix := place{relative(report, finding.Span.File.Path), line}, "nofix"
		if len(finding.Fixes) > 0 {
			fix = map[bool]string{true: "safe", false: "unsafe"}[finding.Fixes[0].Safety == hints.Safe]
		}
		i := slices.IndexFunc(unmet, func(m marker) bool {
			return m.place == at && m.rule == finding.Rule && m.severity == finding.Severity.String() &&
				m.message.MatchString(finding.Message) && (m.fix == "" || m.fix == fix) && m.meets(finding.Refusals)
		})
		if i < 0 {
			t.Errorf("unexpected %s:%s (%s, refused %q) %s\n%s", finding.Rule, finding.Severity, fix, finding.Refusals, finding.Message, f.quote(at))
		} else {
			unmet = slices.Delete(unmet, i, i+1)
		}
	}
	for _, m := range unmet {
		t.Errorf("missing %s:%s %s %s\n%s", m.rule, m.severity, m.message, m.fix, f.quote(m.place))
	}
}

func (m marker) meets(refusals []hints.Refusal) bool {
	return m.refusal == nil || slices.ContainsFunc(refusals, func(r hints.Refusal) bool { return m.refusal.MatchString(r.Reason) })
}

func (f *fixture) quote(at place) string {
	return fmt.Sprintf("%s:%d: %s", at.file, at.line, strings.TrimSpace(strings.Split(f.files[at.file], "\n")[at.line-1]))
}

// refactor applies the refactoring that the fixture chooses among those offered on its marked line.
func (b bench) refactor(t *testing.T, report *analysis.Report, f *fixture) testprovider.Files {
	t.Helper()
	file := report.Snapshot.File(filepath.Join(report.Snapshot.Root, f.refactor.file))
	offers := refactor.At(report.Snapshot, "", report.Involving(file), file.Line(f.refactor.line))
	change := f.choose(&hints.Finding{Remedies: offers})
	if change == nil {
		t.Fatalf("no refactoring matches %s: %v", f.title, offers)
	}
	files := applied(t, report, f.files, change)
	checkNothingNew(t, report, b.analyze(t, files, f.framework))
	return files
}

// checkDiff compares the lines that the fixes changed with the fixture's diff section, if it has one.
func (f *fixture) checkDiff(t *testing.T, fixed testprovider.Files) {
	t.Helper()
	i := slices.IndexFunc(f.archive.Files, func(file txtar.File) bool { return file.Name == "diff" })
	if i < 0 {
		return
	}
	var got strings.Builder
	for _, name := range slices.Sorted(maps.Keys(fixed)) {
		old, existed := f.files[name]
		if !existed {
			got.WriteString("created " + name + "\n")
			continue
		}
		for line := range strings.Lines(udiff.Unified("", "", squeezed(old), squeezed(fixed[name]))) {
			if (line[0] == '+' || line[0] == '-') && line[1] != line[0] {
				got.WriteString(strings.TrimSpace(line[:1]+" "+line[1:]) + "\n")
			}
		}
	}
	if diff := cmp.Diff(string(f.archive.Files[i].Data), got.String()); diff != "" && *update {
		f.archive.Files[i].Data = []byte(got.String())
		if err := os.WriteFile(f.path, txtar.Format(f.archive), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff != "" {
		t.Errorf("the fixes differ from the diff section (-want +got):\n%s", diff)
	}
}

// squeezed returns text without indentation or alignment.
func squeezed(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	return b.String()
}
