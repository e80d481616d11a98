package main

import (
	"os"
	"syscall"
)

// peakOf returns the peak resident memory of a process that has ended.
func peakOf(state *os.ProcessState) megabytes {
	return fromKibibytes(int64(state.SysUsage().(*syscall.Rusage).Maxrss))
}
