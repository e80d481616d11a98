package workspace

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Await returns the result of work that cannot be interrupted, such as parsing, or an error as soon as ctx is
// cancelled. The work then finishes in the background, so it must write nothing that the caller goes on to use.
// A panic in the work is raised again in the caller, who may recover from it.
func Await[T any](ctx context.Context, work func() T) (result T, err error) {
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	done, panicked := make(chan T, 1), make(chan string, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				panicked <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
		}()
		done <- work()
	}()
	select {
	case result = <-done:
		return result, nil
	case cause := <-panicked:
		panic(cause)
	case <-ctx.Done():
		return result, ctx.Err()
	}
}
