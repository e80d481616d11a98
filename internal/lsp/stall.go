package lsp

import (
	"crypto/rand"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The go command may take minutes to download modules, or hang on a proxy or a prompt. It is left to run, but the user
// is told, and answers do not wait for it. It ends with the module that it runs for.

// goPatience is how long the go command may take.
type goPatience struct {
	lookup time.Duration // before an answer does without the dependency that it is looking for
	stall  time.Duration // before the user is told, and requests stop waiting for the first load
}

var usualGoPatience = goPatience{lookup: 3 * time.Second, stall: workspace.StallTime}

func (m *module) loadOptions(tags []string) workspace.Options {
	return workspace.Options{Tags: tags, Patience: m.s.goPatience.lookup, FoundLate: m.refresh, Lifetime: m.ctx, Running: m.watchCommand}
}

// watchCommand tells the user of a command that has not ended in time, until it has.
func (m *module) watchCommand(command string) (ended func()) {
	done := make(chan struct{})
	m.s.goCommands.Store(done, true)
	go func() {
		select {
		case <-done:
			return
		case <-m.ctx.Done():
			return
		case <-time.After(m.s.goPatience.stall):
		}
		message := workspace.Stalled(command, m.root, m.s.goPatience.stall) + ". What needs it is not examined meanwhile"
		about := topic{m, rand.Text()}
		m.s.warnOnce(message)
		m.s.setStatus(about, indexing, message)
		m.stopWaiting()
		select {
		case <-done:
		case <-m.ctx.Done():
		}
		m.s.setProblem(about, nil)
	}()
	return func() {
		m.s.goCommands.Delete(done)
		close(done)
	}
}

// awaitGoCommands waits for those that are being ended, which would else outlive the process. One that does not heed
// an interrupt is killed by go/packages after five seconds.
func (s *server) awaitGoCommands() {
	tooLong := time.After(workspace.StallTime)
	for done := range s.goCommands.Range {
		select {
		case <-done.(chan struct{}):
		case <-tooLong:
			return
		}
	}
}
