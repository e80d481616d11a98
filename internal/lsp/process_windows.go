package lsp

import (
	"context"
	"os"
)

// awaitDeath reports whether a process ended before ctx did. One that cannot be seen at all is not waited for.
func awaitDeath(ctx context.Context, pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_, err = process.Wait()
	}
	return err == nil && ctx.Err() == nil
}
