// Package cli is the commands that run in a terminal or in CI: their formats, the fix loop and their exit codes.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-isatty"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Env is where a command runs.
type Env struct {
	Dir     string    // the current directory, absolute
	Stdout  io.Writer // results
	Stderr  io.Writer // all else
	Version string
}

// ErrFound is what a command returns when it did its job, and the result should fail a build.
var ErrFound = errors.New("the result fails the check")

// Exit reports a command's error, and returns the exit status for it.
func (e *Env) Exit(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrFound):
		return 1
	}
	e.note("%v", err)
	return 2
}

// note says one line that is not a result.
func (e *Env) note(format string, args ...any) {
	_, _ = fmt.Fprintln(e.Stderr, "tfpf-ls:", printable(fmt.Sprintf(format, args...)))
}

// print writes results.
func (e *Env) print(text string) error {
	_, err := io.WriteString(e.Stdout, text)
	return err
}

func (e *Env) printJSON(v any) error {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	return e.print(printableJSON(b.String()))
}

// A position is a place as the JSON formats give it.
type position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p position) place() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// position returns where a span starts, or the zero position for one that is nowhere.
func (e *Env) position(s workspace.Span) position {
	if !s.IsValid() {
		return position{}
	}
	line, column := s.File.Position(int(s.Start))
	return position{e.relative(s.File.Path), line, column}
}

// relative returns a path from the current directory, with slashes.
func (e *Env) relative(path string) string {
	if rel, err := filepath.Rel(e.Dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// IsTerminal reports whether a stream is a terminal that can do more than print lines.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && (isatty.IsTerminal(f.Fd()) || isatty.IsCygwinTerminal(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// paint colours a result when it goes to a terminal.
func (e *Env) paint(text string, attributes ...color.Attribute) string {
	if !IsTerminal(e.Stdout) {
		return text
	}
	return color.New(attributes...).Sprint(text)
}

// count writes a number with its noun, such as "2 errors".
func count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
