// Package lsp is the language server: thin handlers over the hints packages, position mapping and scheduling.
//
// Notifications run in order on the goroutine that reads the connection. They only record what the client said, and
// never wait. Requests and diagnostics run beside it, each on an immutable view of one module.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// name is the server's name, the source of its diagnostics and the section of its settings.
const name = "tfpf-ls"

// Options configure a server.
type Options struct {
	Version string      // reported to the client
	Log     *zap.Logger // nil for none
	AtRest  func()      // called when the work on a change pauses or ends; may be nil
}

// ErrNoShutdown ends a server that was told to exit before it was shut down. The protocol gives that exit status 1.
var ErrNoShutdown = errors.New("the client said exit without shutdown")

// Serve talks to one client until it says exit or dies, its input ends, or ctx is cancelled.
func Serve(ctx context.Context, in io.Reader, out io.Writer, opts Options) error {
	return newServer(ctx, in, out, opts).serve()
}

type server struct {
	version string
	log     *zap.Logger
	atRest  func()
	ctx     context.Context // ends when the server does
	stop    func(error)     // makes serve return; only the first call counts
	stopped chan error
	conn    jsonrpc2.Conn
	client  protocol.Client

	// These belong to the goroutine that reads the connection.
	methods map[string]method
	phase   phase

	can      abilities // fixed by initialize
	docs     atomic.Pointer[documents]
	settings atomic.Pointer[settings]
	feed     settingsFeed
	running  sync.Map // request id to context.CancelFunc

	leftovers atomic.Pointer[leftovers] // nil for none

	goPatience goPatience
	goCommands sync.Map // for each that is running, a channel that is closed at its end

	registry  registry
	publisher publisher
	board     board
	manual    manual
	watcher   *watcher

	openWatcher func() (*fsnotify.Watcher, error) // tests make it fail
}

func newServer(ctx context.Context, in io.Reader, out io.Writer, opts Options) *server {
	s := &server{version: opts.Version, atRest: opts.AtRest, log: cmp.Or(opts.Log, zap.NewNop()), stopped: make(chan error, 1), goPatience: usualGoPatience}
	var cancel context.CancelFunc
	var once sync.Once
	s.ctx, cancel = context.WithCancel(ctx)
	s.stop = func(err error) {
		once.Do(func() { s.stopped <- err })
		cancel()
	}
	s.conn = jsonrpc2.NewConn(newStream(in, out, s.stop), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(s.conn)
	s.methods = s.methodTable()
	s.openWatcher = fsnotify.NewWatcher
	s.docs.Store(&documents{})
	s.settings.Store(&defaultSettings)
	s.registry.searched = make(chan struct{})
	return s
}

func (s *server) serve() error {
	defer s.awaitGoCommands()
	defer s.manual.close()
	s.conn.Go(s.ctx, s.handle)
	select {
	case <-s.ctx.Done():
		s.stop(nil)
	case <-s.conn.Done():
		s.stop(s.conn.Err())
	}
	return <-s.stopped
}

// spawn runs background work, which a panic ends without ending the server.
func (s *server) spawn(what string, work func()) {
	go func() {
		if err := s.guard(what, func() error { work(); return nil }); err != nil {
			s.warnOnce(err.Error())
		}
	}()
}

// guard turns a panic into an error.
func (s *server) guard(what string, work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			s.log.Error("panic", zap.String("in", what), zap.Any("value", r), zap.ByteString("stack", debug.Stack()))
			err = fmt.Errorf("%w in %s: %v", jsonrpc2.ErrInternal, what, r)
		}
	}()
	return work()
}

// sent logs a message to the client that failed while the server was still running.
func (s *server) sent(err error) {
	if err != nil && s.ctx.Err() == nil {
		s.log.Warn("a message to the client failed", zap.Error(err))
	}
}
