//go:build !windows

package lsp

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

// awaitDeath reports whether a process ended before ctx did. One that cannot be seen at all, as from inside a
// container, is not waited for. Only a parent can sleep until a process ends, so it polls.
func awaitDeath(ctx context.Context, pid int) bool {
	process, err := os.FindProcess(pid)
	dead := func() bool { return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) }
	if err != nil || dead() {
		return false
	}
	for !dead() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(2 * time.Second):
		}
	}
	return true
}
