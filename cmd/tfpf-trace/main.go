// Command tfpf-trace prints what the analysis takes one type's methods to do, or, given a rule, how each trigger
// of that rule fares in its replay. It is for developing tfpf-ls, and its output may change at any time.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func main() {
	text, err := trace(context.Background(), os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "tfpf-trace:", err)
		os.Exit(2)
	}
	fmt.Print(text)
}

func trace(ctx context.Context, args []string) (string, error) {
	if len(args) != 2 && len(args) != 3 {
		return "", errors.New("give a provider's folder, a type's address and perhaps a rule, such as: examples example_site")
	}
	dir, address := args[0], args[1]
	s, err := workspace.Load(ctx, dir, workspace.Options{})
	if err != nil {
		return "", err
	}
	catalog := new(extract.Finder).Discover(ctx, s)
	for _, entry := range slices.Concat(catalog.Listed, catalog.Constructors) {
		instance := entry.Read(ctx, s.NewView())
		switch {
		case instance.Model.Address() != address:
		case len(args) == 3:
			return replays(instance, args[2])
		default:
			return runs(instance)
		}
	}
	return "", fmt.Errorf("%s has no type %s", dir, address)
}

func runs(instance *extract.Instance) (text string, err error) {
	analysis := flow.Analyze(instance)
	if !analysis.Try(func() { text = analysis.Print() }) {
		return "", errors.New("the conditions are too complex to print")
	}
	return text, nil
}

func replays(instance *extract.Instance, name string) (string, error) {
	rule := rules.Named(name)
	if rule == nil || rule.Check == nil {
		return "", fmt.Errorf("no rule %q examines a type", name)
	}
	var text strings.Builder
	analysis := flow.Analyze(instance)
	analysis.Replays = &text
	pass := &rules.Pass{Rule: rule, View: instance.View, Fixes: fixes.NewKit(instance.View, "", instance.Model, analysis), Type: instance.Model, Flow: analysis}
	if !analysis.Try(func() { rule.Check(pass) }) {
		return "", fmt.Errorf("%s ran out of budget", name)
	}
	return text.String(), nil
}
