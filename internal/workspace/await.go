package workspace

import "context"

// await returns the result of work that cannot be interrupted, such as parsing, or an error as soon as ctx is
// cancelled. The work then finishes in the background, so it must write nothing that the caller goes on to use.
func await[T any](ctx context.Context, work func() T) (result T, err error) {
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	done := make(chan T, 1)
	go func() { done <- work() }()
	select {
	case result = <-done:
		return result, nil
	case <-ctx.Done():
		return result, ctx.Err()
	}
}
