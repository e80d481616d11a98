// Command tfpf-trace prints what the analysis takes one type's methods to do. It is for developing tfpf-ls, and its
// output may change at any time.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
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

func trace(ctx context.Context, args []string) (text string, err error) {
	if len(args) != 2 {
		return "", errors.New("give a provider's folder and a type's address, such as: examples example_site")
	}
	dir, address := args[0], args[1]
	s, err := workspace.Load(ctx, dir, workspace.Options{})
	if err != nil {
		return "", err
	}
	catalog := new(extract.Finder).Discover(ctx, s)
	for _, entry := range slices.Concat(catalog.Listed, catalog.Constructors) {
		if instance := entry.Read(ctx, s.NewView()); instance.Model.Address() == address {
			analysis := flow.Analyze(instance)
			if !analysis.Try(func() { text = analysis.Print() }) {
				return "", fmt.Errorf("the conditions of %s are too complex to print", address)
			}
			return text, nil
		}
	}
	return "", fmt.Errorf("%s has no type %s", dir, address)
}
