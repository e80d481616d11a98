package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// statusNotification carries the list of statuses, whenever it changes, to a client that asked for it.
const statusNotification = name + "/status"

type state string

const (
	indexing state = "indexing"
	ready    state = "ready"
	idle     state = "idle"
	failing  state = "error"
)

// A status is one line of what the server has to say of itself.
type status struct {
	Root    string `json:"root"` // of a module, or ""
	State   state  `json:"state"`
	Message string `json:"message"`
	// Incomplete says of a module that is ready that some of its code is not being examined. The message names the first
	// reason, and Unexamined has them all.
	Incomplete bool     `json:"incomplete,omitzero"`
	Unexamined []string `json:"unexamined,omitzero"`
}

// A topic has at most one status at a time.
type topic struct {
	module *module // nil for the server as a whole
	kind   string
}

// A board holds what the user has been told, so that nothing is said twice.
type board struct {
	mu       sync.Mutex
	statuses map[topic]status
	warned   sync.Map
}

// list needs the lock.
func (b *board) list() []status {
	return slices.SortedFunc(maps.Values(b.statuses), func(a, b status) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.State, b.State), cmp.Compare(a.Message, b.Message))
	})
}

// setProblem shows an error when it first appears. A nil error withdraws the topic's status.
func (s *server) setProblem(t topic, err error) {
	if err == nil {
		s.setStatus(t, "", "")
	} else {
		s.setStatus(t, failing, err.Error())
	}
}

// setStatus replaces a topic's status. An empty state withdraws it, as does any about a module that has been dropped.
func (s *server) setStatus(t topic, state state, message string) {
	s.post(t, status{State: state, Message: message})
}

// setReady says that a module has been indexed, and what in it is not being examined.
func (m *module) setReady(v *view, report *analysis.Report) {
	done := status{State: ready, Message: fmt.Sprintf("%d types indexed", len(report.Types))}
	for _, reason := range slices.Concat(report.Unexamined(), m.outsideTheBuild(v)) {
		// A status has its root beside it, and little room.
		done.Unexamined = append(done.Unexamined, strings.ReplaceAll(reason, m.root+string(filepath.Separator), ""))
	}
	if len(done.Unexamined) > 0 {
		done.Message, done.Incomplete = done.Message+"; "+summarize(done.Unexamined), true
	}
	m.s.post(topic{m, "index"}, done)
}

// outsideTheBuild describes the open files that use the framework and are left out, as by a build constraint.
func (m *module) outsideTheBuild(v *view) (notes []string) {
	for path, doc := range v.docs.byPath {
		leftOut := workspace.IsSource(path) && v.snapshot.File(path) == nil && m.s.registry.owner(path) == m
		if leftOut && !m.passesOver(path) && workspace.NewFile(path, "", doc.text).UsesFramework() {
			notes = append(notes, path+" is not part of the build, and was not examined")
		}
	}
	slices.Sort(notes)
	return notes
}

// passesOver reports whether a file below the root lies where the module's own code is not looked for, as in vendor.
func (m *module) passesOver(path string) bool {
	for dir := filepath.Dir(path); len(dir) > len(m.root); dir = filepath.Dir(dir) {
		if workspace.SkipsDir(dir) {
			return true
		}
	}
	return false
}

// post is setStatus for a whole status, whose root it fills in.
func (s *server) post(t topic, next status) {
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	if t.module != nil && t.module.ctx.Err() != nil {
		next = status{}
	}
	old, state, message := b.statuses[t], next.State, next.Message
	if old.State == state && old.Message == message && slices.Equal(old.Unexamined, next.Unexamined) {
		return
	}
	said := slices.ContainsFunc(b.list(), func(other status) bool { return other.Message == message })
	if b.statuses == nil {
		b.statuses = map[topic]status{}
	}
	delete(b.statuses, t)
	if state != "" {
		next.Root = cmp.Or(t.module, &module{}).root
		b.statuses[t] = next
		if state != ready || old.State != ready { // that one changes as the user types
			s.log.Info(message, zap.String("module", next.Root))
		}
	}
	switch {
	case said:
	case state == failing:
		s.show(protocol.MessageTypeError, message)
	case state == idle: // an editor may start the server for all Go code, so this interrupts nobody
		s.sent(s.client.LogMessage(s.ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: message}))
	}
	if s.can.listensToStatus {
		s.sent(s.conn.Notify(s.ctx, statusNotification, map[string]any{"statuses": b.list()}))
	}
}

// warnOnce logs the warnings that are new, and shows one message for them all.
func (s *server) warnOnce(warnings ...string) {
	var fresh []string
	for _, warning := range warnings {
		if _, said := s.board.warned.LoadOrStore(warning, true); !said {
			s.log.Warn(warning)
			fresh = append(fresh, warning)
		}
	}
	if len(fresh) > 0 {
		s.show(protocol.MessageTypeWarning, summarize(fresh))
	}
}

func summarize(messages []string) string {
	if len(messages) == 1 {
		return messages[0]
	}
	return fmt.Sprintf("%s (and %d more)", messages[0], len(messages)-1)
}

func (s *server) show(kind protocol.MessageType, message string) {
	s.sent(s.client.ShowMessage(s.ctx, &protocol.ShowMessageParams{Type: kind, Message: name + ": " + message}))
}
