// Tfpf-bench measures tfpf-ls against gopls and gofmt on one machine in one run, and prints ratios.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

const usage = `Usage: tfpf-bench [flags] MODE DIR [FILE]

  editor DIR FILE   first hover, peak memory and edit to first and last diagnostics, against gopls with an empty cache
  check DIR         tfpf-ls check ./... against gofmt -l .
  soak DIR FILE     memory over many edits, and then CPU time while idle
  scale DIR         generated providers of 200 and 2,000 resources, with the go.mod of the provider in DIR

DIR is a provider's folder. FILE, relative to it, has a schema, and it or a file beside it has Create and Update. Nothing is changed.

`

var (
	server = flag.String("server", "tfpf-ls", "the tfpf-ls `program`")
	gopls  = flag.String("gopls", "gopls", "the gopls `program`")
	edits  = flag.Int("edits", 0, "the `number` of edits (default 21, or 5000 for soak)")
	runs   = flag.Int("runs", 3, "the `number` of runs of a command, whose median counts")
)

func main() {
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(flag.Arg(0), flag.Arg(1), flag.Arg(2)); err != nil {
		fmt.Fprintln(os.Stderr, "tfpf-bench:", err)
		os.Exit(2)
	}
}

func run(mode, dir, file string) error {
	switch n := flag.NArg(); {
	case runtime.GOOS != "linux":
		return errors.New("it reads memory and CPU time from /proc, so it needs Linux")
	case *runs < 1 || *edits < 0:
		return errors.New("-runs and -edits must be positive")
	case mode == "editor" && n == 3:
		return compareEditors(dir, file)
	case mode == "check" && n == 2:
		return compareCheck(dir)
	case mode == "soak" && n == 3:
		return soak(dir, file)
	case mode == "scale" && n == 2:
		return scale(dir)
	}
	return errors.New("expected a mode and its arguments; see tfpf-bench -help")
}

type megabytes float64

func (m megabytes) String() string { return fmt.Sprintf("%.0f MB", float64(m)) }

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func ratio[T megabytes | time.Duration](a, b T) string {
	return fmt.Sprintf("%.1f", float64(a)/float64(b))
}

func printTable(rows ...[]any) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			if d, ok := cell.(time.Duration); ok {
				cell = fmt.Sprintf("%.1f ms", d.Seconds()*1000)
			}
			cells = append(cells, fmt.Sprint(cell))
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // Flush reports any error
	}
	return table.Flush()
}
