package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"time"
)

type editorFigures struct {
	firstHover             time.Duration
	peak                   megabytes // with the workspace indexed, before any edit
	schema, create, update editFigures
}

const rest = 2 * time.Second // gopls waits a second before it diagnoses the workspace

func measureEditor(program, dir, file string) (editorFigures, error) {
	s, err := openSession(program, dir, file)
	if err != nil {
		return editorFigures{}, err
	}
	defer s.close()
	s.settle(rest)
	figures := editorFigures{firstHover: s.firstHover, peak: memory(s.cmd.Process.Pid, memoryPeak)}
	figures.schema, err = s.timeEdits(cmp.Or(*edits, 21))
	if err == nil {
		figures.create, err = s.timeEditsIn("Create")
	}
	if err == nil {
		figures.update, err = s.timeEditsIn("Update")
	}
	if err != nil {
		return figures, fmt.Errorf("%s: %w", program, err)
	}
	return figures, nil
}

func (s *session) timeEditsIn(method string) (editFigures, error) {
	c, err := inMethod(s.editing.Load().file.FsPath(), method)
	if err == nil {
		err = s.moveTo(c)
	}
	if err != nil {
		return editFigures{}, err
	}
	s.settle(rest)
	return s.timeEdits(cmp.Or(*edits, 21))
}

func compareEditors(dir, file string) error {
	// Neither server should pay for downloading modules or for a cold disk.
	if out, err := command(dir, "go", "list", "-e", "-deps", "./...").CombinedOutput(); err != nil {
		return fmt.Errorf("go list in %s: %w: %s", dir, err, bytes.TrimSpace(out))
	}
	ours, err := measureEditor(*server, dir, file)
	if err != nil {
		return err
	}
	theirs, err := measureEditor(*gopls, dir, file)
	if err != nil {
		return err
	}
	times := func(measure string, ours, theirs time.Duration) []any {
		return []any{measure, ours, theirs, ratio(theirs, ours)}
	}
	return printTable(
		[]any{"", "tfpf-ls", "gopls", "gopls / tfpf-ls"},
		times("start to first hover", ours.firstHover, theirs.firstHover),
		[]any{"peak memory, indexed", ours.peak, theirs.peak, ratio(theirs.peak, ours.peak)},
		times("schema edit to first diagnostics, median", ours.schema.first, theirs.schema.first),
		times("schema edit to last diagnostics, median", ours.schema.last, theirs.schema.last),
		times("Create edit to first diagnostics, median", ours.create.first, theirs.create.first),
		times("Create edit to last diagnostics, median", ours.create.last, theirs.create.last),
		times("Update edit to last diagnostics, median", ours.update.last, theirs.update.last),
	)
}

type commandFigures struct {
	time time.Duration // the median
	peak megabytes     // the greatest
}

func measureCommand(dir, program string, args ...string) (figures commandFigures, err error) {
	times := make([]time.Duration, *runs)
	for i := range times {
		var complaints bytes.Buffer
		cmd, start := command(dir, program, args...), time.Now()
		cmd.Stderr = &complaints
		if err := cmd.Run(); err != nil && !onlyMetTemplates(cmd, complaints.String()) {
			return figures, fmt.Errorf("%s: %w: %s", program, err, bytes.TrimSpace(complaints.Bytes()))
		}
		times[i], figures.peak = time.Since(start), max(figures.peak, peakOf(cmd.ProcessState))
	}
	figures.time = median(times)
	return figures, nil
}

var syntaxErrors = regexp.MustCompile(`\A(.+\.go:\d+:\d+: .*\n)+\z`)

// onlyMetTemplates reports whether a command is a gofmt that read all the files, of which some were not valid Go.
func onlyMetTemplates(cmd *exec.Cmd, complaints string) bool {
	return cmd.Args[0] == "gofmt" && cmd.ProcessState.ExitCode() == 2 && syntaxErrors.MatchString(complaints)
}

func measureCheck(dir string) (commandFigures, error) {
	return measureCommand(dir, *server, "check", "--fail-on", "never", "./...")
}

func compareCheck(dir string) error {
	theirs, err := measureCommand(dir, "gofmt", "-l", ".")
	if err != nil {
		return err
	}
	ours, err := measureCheck(dir)
	if err != nil {
		return err
	}
	return printTable(
		[]any{"", "tfpf-ls check", "gofmt -l", "tfpf-ls / gofmt"},
		[]any{"time, median", ours.time, theirs.time, ratio(ours.time, theirs.time)},
		[]any{"peak memory", ours.peak, theirs.peak, ratio(ours.peak, theirs.peak)},
	)
}

func soak(dir, file string) error {
	const samples, idleTime = 5, 30 * time.Second
	s, err := openSession(*server, dir, file)
	if err != nil {
		return err
	}
	defer s.close()
	s.settle(time.Second)
	pid := s.cmd.Process.Pid
	rows := [][]any{{"edits", "resident memory", "peak"}, {0, memory(pid, memoryNow), memory(pid, memoryPeak)}}
	for range samples {
		for range max(cmp.Or(*edits, 5000)/samples, 1) {
			if _, _, err := s.edit(); err != nil {
				return err
			}
			if err := s.hover(); err != nil {
				return err
			}
		}
		s.settle(time.Second)
		rows = append(rows, []any{s.schema.version - 1, memory(pid, memoryNow), memory(pid, memoryPeak)})
	}
	if err := printTable(rows...); err != nil {
		return err
	}
	before := cpuTime(pid)
	time.Sleep(idleTime)
	_, err = fmt.Fprintf(os.Stdout, "\nCPU time in %v of idling: %v\n", idleTime, cpuTime(pid)-before)
	return err
}
