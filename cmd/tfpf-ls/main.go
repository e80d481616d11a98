// Command tfpf-ls is a language server and checker for providers built on terraform-plugin-framework.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/tfpf-ls/tfpf-ls/internal/cli"
)

// version is set by the linker in a release.
var version string

func main() {
	if pacesItself() {
		putOffCollecting(paceCollector)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	env := &cli.Env{Stdout: os.Stdout, Stderr: os.Stderr, Version: buildVersion()}
	var err error
	env.Dir, err = os.Getwd()
	if err != nil {
		os.Exit(env.Exit(fmt.Errorf("the current directory cannot be read: %w", err)))
	}
	os.Exit(run(ctx, env, os.Stdin, os.Args[1:]))
}

// run carries out a command line, and returns its exit status.
func run(ctx context.Context, env *cli.Env, stdin io.Reader, args []string) int {
	root := rootCommand(env)
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in the place of nil
	root.SetIn(stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	err := root.ExecuteContext(ctx)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	return env.Exit(err)
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
