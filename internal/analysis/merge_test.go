package analysis

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// sharedBy returns one mistake in shared code as the types t0, t1 and so on have it. Each trigger names its type.
func sharedBy(severities ...hints.Severity) (raw []*hints.Finding) {
	shared := finding("|size|m|helper|a()")
	shared.Span.File.Local = true
	for i, severity := range severities {
		f := new(*shared)
		f.Type, f.Severity, f.Subject = fmt.Sprint("t", i), severity, workspace.NewFile("t.go", "p", "package p\n").Line(1)
		if severity > hints.Hint {
			f.Trigger = &trigger.Trigger{Summary: f.Type}
		}
		raw = append(raw, f)
	}
	return raw
}

func TestAMergedFindingIsAboutTheTypeThatFails(t *testing.T) {
	got := merge(sharedBy(hints.Hint, hints.Warning, hints.Error, hints.Error))
	if len(got) != 1 || got[0].Type != "t2" || got[0].Severity != hints.Error || got[0].Trigger.Summary != "t2" {
		t.Fatalf("got %+v", got[0])
	}
	if want := "[t0 is affected too t1 is affected too t3 is affected too]"; messagesOf(got[0].Related) != want {
		t.Errorf("it relates %s", messagesOf(got[0].Related))
	}
	for _, o := range got[0].AllOccurrences() {
		if (o.Trigger == nil) != (o.Severity == hints.Hint) || o.Trigger != nil && o.Trigger.Summary != o.Type {
			t.Errorf("%s has the trigger %+v", o.Type, o.Trigger)
		}
	}
}

func messagesOf(related []hints.Related) string {
	var messages []string
	for _, r := range related {
		messages = append(messages, r.Message)
	}
	return fmt.Sprint(messages)
}

func TestWhatIsNewHasItsOwnTrigger(t *testing.T) {
	got := NewFindings(merge(sharedBy(hints.Error)), merge(sharedBy(hints.Error, hints.Warning)))
	if len(got) != 1 || got[0].Type != "t1" || got[0].Trigger.Summary != "t1" {
		t.Errorf("got %+v", got)
	}

	inCreate := sharedBy(hints.Error)
	inBoth := sharedBy(hints.Error)
	inCreate[0].Occurs(hints.Occurrence{Via: "Create"})
	inBoth[0].Occurs(hints.Occurrence{Via: "Create"}, hints.Occurrence{Via: "Update"})
	if got := NewFindings(merge(inCreate), merge(inBoth)); len(got) != 1 || got[0].Trigger != nil {
		t.Errorf("the case in Update has the trigger of Create: %+v", got)
	}
}

func TestATriggerIsNoPartOfAnIdentity(t *testing.T) {
	old, now := sharedBy(hints.Error), sharedBy(hints.Error)
	now[0].Trigger = &trigger.Trigger{Summary: "another", When: "when it rains"}
	if len(NewFindings(old, now)) > 0 || Fingerprints(old)[0] != Fingerprints(now)[0] {
		t.Error("another trigger makes another finding")
	}
}

func TestAssumptionsMoveWithTheText(t *testing.T) {
	const text = "package provider\n\nfunc f() {\n\tsave()\n\twait()\n\tPOLL()\n}\n"
	s, err := workspace.Load(t.Context(), testprovider.Files{"go.mod": "module m\n", "a.go": text}.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	file := s.File(filepath.Join(s.Root, "a.go"))
	at := func(word string) workspace.Span {
		return file.Range(strings.Index(text, word), strings.Index(text, word)+len(word))
	}
	old := &hints.Finding{Span: at("save"), Trigger: &trigger.Trigger{Assumes: []trigger.Assumption{{Span: at("wait")}, {Span: at("POLL")}}}}
	s = s.Edit(file.Path, "\n\n"+strings.Replace(text, "\tPOLL()\n", "", 1))

	got := moved(old, s.NewMover())
	if kept := got.Trigger.Assumes[0].Span; kept.File != s.File(file.Path) || kept.Text() != "wait" {
		t.Errorf("the assumption is at %s", kept)
	}
	if orphan := got.Trigger.Assumes[1].Span; orphan != got.Span {
		t.Errorf("the assumption whose code is gone is at %s", orphan)
	}
	if old.Trigger.Assumes[0].Span.File != file {
		t.Error("the old finding, which the cache holds, was changed")
	}
}
