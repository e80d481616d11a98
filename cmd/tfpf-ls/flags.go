package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

// choiceFlag adds a flag whose default is the first of its words.
func choiceFlag(cmd *cobra.Command, value *string, name string, words []string, usage string) {
	*value = words[0]
	cmd.Flags().Var(choice{value, words}, name, usage+": "+strings.Join(words, ", "))
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return "WORD" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose one of %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

func tagsFlag(cmd *cobra.Command, tags *[]string) {
	cmd.Flags().StringSliceVar(tags, "tags", nil, "build `TAG,...` to use besides those in .tfpf-ls.yaml")
}

// refuseEmpty keeps a shell variable that is not set from silently turning a flag off.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if f := cmd.Flags().Lookup(name); f.Changed && strings.Trim(f.Value.String(), "[] ") == "" {
			return usageError(cmd, fmt.Errorf("--%s is empty", name))
		}
	}
	return nil
}

// takes checks the number of arguments, and says what they should have been.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(cmd, errors.New(cmd.Name()+" takes "+what))
		}
		return nil
	}
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}
