package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"time"
)

type editorFigures struct {
	firstHover, edit time.Duration
	peak             megabytes // with the workspace indexed, before any edit
}

func measureEditor(program, dir, file string) (editorFigures, error) {
	s, err := openSession(program, dir, file)
	if err != nil {
		return editorFigures{}, err
	}
	defer s.close()
	s.settle(2 * time.Second) // gopls waits a second before it diagnoses the workspace
	figures := editorFigures{firstHover: s.firstHover, peak: memory(s.cmd.Process.Pid, memoryPeak)}
	times := make([]time.Duration, cmp.Or(*edits, 21))
	for i := range times {
		times[i], err = s.edit()
		if err != nil {
			return figures, fmt.Errorf("%s: %w", program, err)
		}
		s.settle(250 * time.Millisecond)
	}
	figures.edit = median(times)
	return figures, nil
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
	return printTable(
		[]any{"", "tfpf-ls", "gopls", "gopls / tfpf-ls"},
		[]any{"start to first hover", ours.firstHover, theirs.firstHover, ratio(theirs.firstHover, ours.firstHover)},
		[]any{"peak memory, indexed", ours.peak, theirs.peak, ratio(theirs.peak, ours.peak)},
		[]any{"edit to diagnostics, median", ours.edit, theirs.edit, ratio(theirs.edit, ours.edit)},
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
		if err := cmd.Run(); err != nil {
			return figures, fmt.Errorf("%s: %w: %s", program, err, bytes.TrimSpace(complaints.Bytes()))
		}
		times[i], figures.peak = time.Since(start), max(figures.peak, peakOf(cmd.ProcessState))
	}
	figures.time = median(times)
	return figures, nil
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
			if _, err := s.edit(); err != nil {
				return err
			}
			if err := s.hover(); err != nil {
				return err
			}
		}
		s.settle(time.Second)
		rows = append(rows, []any{s.version - 1, memory(pid, memoryNow), memory(pid, memoryPeak)})
	}
	if err := printTable(rows...); err != nil {
		return err
	}
	before := cpuTime(pid)
	time.Sleep(idleTime)
	_, err = fmt.Fprintf(os.Stdout, "\nCPU time in %v of idling: %v\n", idleTime, cpuTime(pid)-before)
	return err
}
