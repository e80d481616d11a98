package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfpf-ls/tfpf-ls/internal/cli"
)

func init() { cobra.EnableCommandSorting = false }

func rootCommand(env *cli.Env) *cobra.Command {
	root := serving(env, &cobra.Command{
		Use: "tfpf-ls",
		Long: `tfpf-ls finds the mistakes in a terraform-plugin-framework provider that compile, and then fail
on a user's plan or apply. It reads the source and never runs it. With no command, it is the language server.

Exit status: 1 for a finding at the --fail-on level, a breaking change or a non-empty --diff;
2 when it could not do its job; otherwise 0.`,
		Example: `  tfpf-ls check                 report the mistakes in this provider
  tfpf-ls check --fix           apply the safe fixes
  tfpf-ls explain error.txt     find the line behind an error that Terraform printed
  tfpf-ls rule stale-computed   explain a rule
  tfpf-ls diff v1.4.0           list the schema changes since a release`,
		Version:                    env.Version,
		Args:                       noSuchCommand,
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
		CompletionOptions:          cobra.CompletionOptions{DisableDefaultCmd: true},
	})
	root.SetFlagErrorFunc(usageError)
	root.SetVersionTemplate("tfpf-ls {{.Version}}\n")
	root.AddCommand(
		checkCommand(env), explainCommand(env), reproduceCommand(env), schemaCommand(env), diffCommand(env), ruleCommand(env),
		serving(env, &cobra.Command{Use: "serve", Short: "Run the language server", Args: takes(0, 0, "no arguments")}),
		versionCommand(env),
	)
	return root
}

func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], near[0])
	}
	return usageError(cmd, fmt.Errorf("unknown command %q", args[0]))
}

func checkCommand(env *cli.Env) *cobra.Command {
	var check cli.Check
	cmd := &cobra.Command{
		Use:   "check [flags] [packages|dirs|files]",
		Short: "Report mistakes, and fix them",
		Long: `Check reports errors and warnings in the given packages, folders or files, by default ./...
A folder includes all below it, and may belong to another module. Settings come from .tfpf-ls.yaml
beside go.mod. To suppress a finding, write //tfpf:ignore RULE REASON on its line or above it.`,
		Example: `  tfpf-ls check --select all
  tfpf-ls check --fix --unsafe-fixes --diff
  tfpf-ls check --new-from-rev origin/main --fail-on warning --format github`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := refuseEmpty(cmd, "select", "new-from-rev"); err != nil {
				return err
			}
			return check.Run(cmd.Context(), env, args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	choiceFlag(cmd, &check.Format, "format", cli.CheckFormats, "output `FORMAT`")
	flags.StringSliceVar(&check.Select, "select", nil, "run only `RULE,...` or all, and print and fix their hints too")
	flags.StringSliceVar(&check.Ignore, "ignore", nil, "do not run `RULE,...`")
	flags.BoolVar(&check.Fix, "fix", false, "apply the safe fixes, then report what remains")
	flags.BoolVar(&check.UnsafeFixes, "unsafe-fixes", false, "with --fix, also apply fixes that choose a reading or change a schema")
	flags.BoolVar(&check.Diff, "diff", false, "print the fixes as a patch, and write nothing")
	choiceFlag(cmd, &check.FailOn, "fail-on", cli.FailOnLevels, "exit 1 from this `LEVEL` up")
	flags.StringVar(&check.NewFromRev, "new-from-rev", "", "report only findings that git revision `REV` does not have")
	tagsFlag(cmd, &check.Tags)
	return cmd
}

func explainCommand(env *cli.Env) *cobra.Command {
	var explain cli.Explain
	cmd := &cobra.Command{
		Use:   "explain [flags] [FILE|ADDRESS]",
		Short: "Find the line behind an error that Terraform printed",
		Long: `Explain reads Terraform's or OpenTofu's output from FILE or stdin, as it was pasted. For each error it ranks the
statements that could have caused it, says what the API must have done, and gives the usual cures and the attribute's
trail through the code. Given an ADDRESS, it prints the trail alone. Run it in the provider's source.`,
		Example: "  tfpf-ls explain error.txt\n  TF_ACC=1 go test ./... | tfpf-ls explain\n  tfpf-ls explain example_team.members.role",
		Args:    takes(0, 1, "one file with Terraform's output, or one address"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{"-"}
			}
			return explain.Run(cmd.Context(), env, cmd.InOrStdin(), args[0])
		},
	}
	choiceFlag(cmd, &explain.Format, "format", cli.ExplainFormats, "output `FORMAT`")
	tagsFlag(cmd, &explain.Tags)
	return cmd
}

func reproduceCommand(env *cli.Env) *cobra.Command {
	var reproduce cli.Reproduce
	cmd := &cobra.Command{
		Use:   "reproduce [flags] FILE:LINE",
		Short: "Print the configurations that bring a finding about",
		Long: `Reproduce prints the trigger of the finding on a line: the configurations that bring it about, in order, and what
else it assumes. With --format go it prints an acceptance test that starts the provider as its other tests do, and
says on stderr where to save it. It runs nothing, and writes no file.`,
		Example: "  tfpf-ls reproduce internal/provider/site.go:50\n  tfpf-ls reproduce --format go internal/provider/site.go:50",
		Args:    takes(1, 1, "one place, such as internal/provider/site.go:50"),
		RunE:    func(cmd *cobra.Command, args []string) error { return reproduce.Run(cmd.Context(), env, args[0]) },
	}
	choiceFlag(cmd, &reproduce.Format, "format", cli.ReproduceFormats, "output `FORMAT`")
	tagsFlag(cmd, &reproduce.Tags)
	return cmd
}

func schemaCommand(env *cli.Env) *cobra.Command {
	var schema cli.Schema
	cmd := &cobra.Command{
		Use:   "schema [flags] [packages]",
		Short: "Print the provider's schemas",
		Long: `Schema prints the framework types that the provider registers, without compiling it. The JSON has the
shape of "terraform providers schema -json". What cannot be determined is left out and listed, never guessed.`,
		Example: "  tfpf-ls schema --type data.example_thing\n  tfpf-ls schema --format json > schema.json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := refuseEmpty(cmd, "type"); err != nil {
				return err
			}
			return schema.Run(cmd.Context(), env, args)
		},
	}
	choiceFlag(cmd, &schema.Format, "format", cli.SchemaFormats, "output `FORMAT`")
	cmd.Flags().StringVar(&schema.Type, "type", "", "only this `TYPE`, after data. ephemeral. action. list. function. or provider. unless it is a resource")
	tagsFlag(cmd, &schema.Tags)
	return cmd
}

func diffCommand(env *cli.Env) *cobra.Command {
	var diff cli.Diff
	cmd := &cobra.Command{
		Use:   "diff [flags] OLD [NEW]",
		Short: "List the schema changes between git revisions",
		Long: `Diff compares the provider at the git revision OLD with NEW, which is the work tree by default. It asks whether
the old configuration, on the old state, still validates and plans no change, and calls each change breaking, compatible
or undetermined. It exits 1 when one is breaking and not accepted. It never touches the work tree or the index.`,
		Example: `  tfpf-ls diff v1.4.0
  tfpf-ls diff --accept breaks.txt v1.4.0 v2.0.0
  tfpf-ls diff --format markdown "$(git merge-base origin/main HEAD)"`,
		Args: takes(1, 2, "one git revision, such as the last release's tag, or an older and a newer one"),
		RunE: func(cmd *cobra.Command, args []string) error {
			newRev := ""
			if len(args) == 2 {
				newRev = args[1]
			}
			switch {
			case len(args) == 2 && newRev == "":
				return usageError(cmd, errors.New("the newer revision is empty: leave it out to compare with the work tree"))
			case cmd.Flags().Changed("accept") && diff.Accept == "":
				return usageError(cmd, errors.New("--accept needs the name of a file"))
			}
			return diff.Run(cmd.Context(), env, args[0], newRev)
		},
	}
	cmd.Flags().StringVar(&diff.Accept, "accept", "", "do not fail on the changes whose addresses `FILE` lists, one on a line")
	choiceFlag(cmd, &diff.Format, "format", cli.DiffFormats, "output `FORMAT`")
	tagsFlag(cmd, &diff.Tags)
	return cmd
}

func ruleCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "rule [RULE]",
		Short: "List the rules, or explain one",
		Args:  takes(0, 1, "one rule at most"),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cli.ListRules(env)
			}
			return cli.ExplainRule(env, args[0])
		},
	}
}

func versionCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  takes(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(env.Stdout, "tfpf-ls", env.Version)
			return err
		},
	}
}
