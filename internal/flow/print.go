package flow

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Print describes what each method does, for somebody who is writing a rule or looking into a finding. It uses the
// machine, so it belongs inside Ask or Try.
func (a *Analysis) Print() string {
	var b strings.Builder
	for _, m := range a.Methods() {
		m.print(&b)
	}
	for _, part := range a.typ.Unfollowed {
		fmt.Fprintf(&b, "%s was too complex to follow\n", part)
	}
	return b.String()
}

func (m *Method) print(b *strings.Builder) {
	a := m.analysis
	line := func(c Circumstance, format string, args ...any) {
		fmt.Fprintf(b, "  %s: %s\n", fmt.Sprintf(format, args...), a.runs.Describe(c.in(m)))
	}
	fmt.Fprintf(b, "%s at %s%s%s\n", m.Name, place(m.Span), note(m == a.ReadAfterImport, "after an import"), note(m.Approximate, "approximate"))
	line(Succeeds, "succeeds")
	for _, call := range m.Calls() {
		line(call, "calls the API at %s with %s", place(call.Site), call.Takes)
	}
	for _, s := range m.Sendings() {
		line(s, "sends %s as %s at %s", s.Takes, s.Field(), place(s.Site))
	}
	for _, err := range m.Errors() {
		line(err, "raises an error at %s%s", place(err.Site), note(!err.IsDelivered(), "not delivered"))
	}
	for _, crash := range m.Panics() {
		line(crash, "panics at %s", place(crash.Site))
	}
	for _, v := range m.Left() {
		if !v.Attribute.IsRoot() || v.Undetermined() {
			line(v, "leaves %q%s %s", v.Attribute.Path(), note(v.Element, "an element"), v)
		}
	}
}

func (v Value) String() string {
	switch {
	case v.Undetermined():
		return "undetermined"
	case !v.IsOwn():
		return "as " + v.Input().String()
	case v.AlwaysNull():
		return "null at " + place(v.Site())
	}
	fields := each(v.ReadFrom(), ClientField.String)
	return fmt.Sprintf("made at %s from %s%s", place(v.Site()), v.Origin(), note(len(fields) > 0, strings.Join(fields, ", ")))
}

func (in Input) String() string { return fmt.Sprintf("the %s's %q", in.Source, in.Attribute.Path()) }

func (o Origin) String() string {
	parts := each(o.Inputs(), Input.String)
	for _, reply := range o.method.logic().Replies(o.taint) {
		parts = append(parts, "the reply at "+place(reply.Site))
	}
	if o.HasClock() {
		parts = append(parts, "the clock")
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func place(span workspace.Span) string {
	if !span.IsValid() {
		return "?"
	}
	line, _ := span.File.Position(int(span.Start))
	return fmt.Sprintf("%s:%d", filepath.Base(span.File.Path), line)
}

func note(applies bool, text string) string {
	if applies {
		return " (" + text + ")"
	}
	return ""
}

// printReplay describes how one trigger has fared.
func (a *Analysis) printReplay(candidate runner.Candidate, replay runner.Replay, v Verdict) {
	if a.Replays == nil {
		return
	}
	t := candidate.Trigger()
	fmt.Fprintf(a.Replays, "%s: %s%s%s%s\n", t.Summary, [...]string{"refuted", "doubtful", "likely", "proven"}[v.Certainty],
		note(replay.Refused, "turned down by "+replay.StoppedBy), note(replay.Broken, replay.StoppedBy+" fails first"), note(replay.Run == nil && !replay.Refused, "too complex"))
	for _, assumption := range v.assumed {
		fmt.Fprintf(a.Replays, "  assumes at %s that %s\n", place(assumption.site), assumption.clause)
	}
	for _, step := range t.Steps {
		fmt.Fprintf(a.Replays, "  %s\n", strings.Join(strings.Fields(step), " "))
	}
	if replay.Run != nil && !v.Holds() {
		a.replayed(replay.Run).print(a.Replays)
	}
}
