package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/fatih/color"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// ExplainFormats are the values of explain's --format, the default first.
var ExplainFormats = []string{"text", "json"}

var pageColors = map[explain.Style][]color.Attribute{
	explain.Title:   {color.Bold, color.FgRed},
	explain.Heading: {color.Bold},
	explain.Source:  {color.FgCyan},
	explain.Remedy:  {color.FgGreen},
}

// Explain is the command that traces Terraform's output, or an attribute, to the provider's code.
type Explain struct {
	Format string
	Tags   []string
}

// Run takes a file's name or an address, or reads stdin if arg is "-".
func (c Explain) Run(ctx context.Context, e *Env, stdin io.Reader, arg string) error {
	question, err := e.question(ctx, stdin, arg)
	if err != nil {
		return err
	}
	m, err := (&loader{env: e, tags: c.Tags}).open(ctx, e.Dir)
	if err != nil {
		return err
	}
	if !m.snapshot.UsesFramework() {
		return fmt.Errorf("%s does not use terraform-plugin-framework; run explain in the provider's source", m.snapshot.ModulePath)
	}
	provider := explain.Provider{Analyzer: &m.analyzer, Snapshot: m.snapshot, Options: m.config.Options()}
	provider.Options.Select = config.RuleNames() // a rule that is turned off still knows the cause
	progress := e.startProgress("explaining")
	reply, err := provider.Ask(ctx, question)
	progress.stop()
	for _, problem := range m.snapshot.Problems() { // the cause may lie in what could not be read
		e.note("%s", problem)
	}
	if missing, ok := errors.AsType[*explain.NotFoundError](err); ok && arg == question.Address && missing.Attribute == "" {
		return fmt.Errorf("there is no file %s, and %w", arg, err)
	}
	if err != nil {
		return err
	}
	for _, note := range reply.Notes {
		e.note("%s", note)
	}
	if c.Format == "json" {
		return e.printJSON(e.explainJSON(reply))
	}
	return e.printPage(reply.Page(e.relative))
}

func (e *Env) question(ctx context.Context, stdin io.Reader, arg string) (explain.Question, error) {
	if arg == "-" {
		if IsTerminal(stdin) {
			e.note("paste Terraform's output, and end it with Ctrl-D (on Windows, Ctrl-Z and Enter)")
		}
		return readQuestion(ctx, stdin)
	}
	path := arg
	if !filepath.IsAbs(path) {
		path = filepath.Join(e.Dir, path)
	}
	info, err := os.Stat(path)
	switch {
	case (err != nil || info.IsDir()) && explain.IsAddress(arg):
		return explain.Question{Address: arg}, nil
	case err != nil || info.IsDir():
		return explain.Question{}, fmt.Errorf("%.100q is neither a file nor an address such as example_thing.name; give Terraform's output in a file or on stdin", arg)
	}
	file, err := os.Open(path)
	if err != nil {
		return explain.Question{}, err
	}
	defer func() { _ = file.Close() }()
	return readQuestion(ctx, file)
}

// readQuestion can be interrupted while it waits for a terminal or a pipe.
func readQuestion(ctx context.Context, input io.Reader) (explain.Question, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(input, tfoutput.MaxSize+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return explain.Question{}, ctx.Err()
	case err := <-done:
		if err != nil {
			return explain.Question{}, fmt.Errorf("the input cannot be read: %w", err)
		}
	}
	if len(data) > tfoutput.MaxSize {
		return explain.Question{}, tfoutput.ErrTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return explain.Question{}, fmt.Errorf("the input is not text: %w", err)
	}
	return explain.ParseQuestion(string(text))
}

func (e *Env) printPage(lines []explain.Line) error {
	var b strings.Builder
	for _, line := range lines {
		text := printable(line.Text)
		if colors := pageColors[line.Style]; colors != nil {
			text = e.paint(text, colors...)
		}
		b.WriteString(text + "\n")
	}
	return e.print(b.String())
}
