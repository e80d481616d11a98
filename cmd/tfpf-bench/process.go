package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// command runs a program in dir. A relative path to the program is from the current folder.
func command(dir, program string, args ...string) *exec.Cmd {
	if abs, err := filepath.Abs(program); err == nil && filepath.Base(program) != program {
		program = abs
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return cmd
}

// The fields of /proc/PID/status for resident memory.
const (
	memoryNow  = "VmRSS:"
	memoryPeak = "VmHWM:"
)

func memory(pid int, field string) megabytes {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field)
	var kibibytes int64
	_, _ = fmt.Sscan(rest, &kibibytes) // a process that has ended has none
	return fromKibibytes(kibibytes)
}

func fromKibibytes(n int64) megabytes { return megabytes(n) * 1024 / 1e6 }

// cpuTime returns the user and system time of a running process, in steps of 10 ms.
func cpuTime(pid int) time.Duration {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	afterName := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
	var user, system time.Duration
	if len(afterName) > 12 {
		_, _ = fmt.Sscan(afterName[11]+" "+afterName[12], &user, &system)
	}
	return (user + system) * 10 * time.Millisecond
}
