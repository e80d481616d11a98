package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

// patience bounds every wait for a server.
const patience = 10 * time.Minute

type object = map[string]any

// A session is an editor with a schema's file open.
type session struct {
	cmd    *exec.Cmd
	conn   jsonrpc2.Conn
	cache  string
	schema *cursor

	editing   atomic.Pointer[cursor]
	diagnosed chan publication // for the file of that
	busy      atomic.Int32     // progress that has begun and not ended

	firstHover time.Duration
}

type publication struct {
	version int
	at      time.Time
}

// openSession starts a server with an empty cache, and returns at its first hover with content.
func openSession(program, dir, name string) (*session, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	schema, err := inSchema(filepath.Join(dir, name))
	if err != nil {
		return nil, err
	}
	s := &session{schema: schema, diagnosed: make(chan publication, 1024)}
	s.editing.Store(schema)
	start := time.Now()
	if err := s.launch(program, dir); err != nil {
		return nil, err
	}
	err = s.greet(dir)
	if err == nil {
		err = s.hover()
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	s.firstHover = time.Since(start)
	return s, nil
}

func (s *session) launch(program, dir string) (err error) {
	s.cache, err = os.MkdirTemp("", "tfpf-bench")
	if err != nil {
		return err
	}
	s.cmd = command(dir, program, "serve")
	s.cmd.Env = append(s.cmd.Environ(), "GOPLSCACHE="+s.cache)
	in, inErr := s.cmd.StdinPipe()
	out, outErr := s.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, s.cmd.Start()); err != nil {
		return errors.Join(err, os.Remove(s.cache))
	}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	s.conn.Go(context.Background(), s.receive)
	return nil
}

func (s *session) close() {
	_ = s.cmd.Process.Kill() // it may have died
	_ = s.cmd.Wait()         // it reports the signal
	_ = os.RemoveAll(s.cache)
}

func (s *session) receive(_ context.Context, req *jsonrpc2.Request) (any, error) {
	var params struct {
		URI     uri.URI
		Version int
		Value   struct{ Kind string }
	}
	_ = json.Unmarshal(req.Params(), &params) // other messages have other shapes
	switch {
	case req.Method() == "textDocument/publishDiagnostics" && params.URI == s.editing.Load().file:
		s.diagnosed <- publication{params.Version, time.Now()}
	case params.Value.Kind == "begin":
		s.busy.Add(1)
	case params.Value.Kind == "end":
		s.busy.Add(-1)
	}
	return nil, nil
}

func (s *session) call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := s.conn.Call(ctx, method, params, result)
	return err
}

func (s *session) notify(method string, params any) error {
	return s.conn.Notify(context.Background(), method, params)
}

func (s *session) greet(dir string) error {
	return errors.Join(
		s.call("initialize", object{
			"processId": os.Getpid(), "rootUri": uri.File(dir),
			"workspaceFolders": []object{{"uri": uri.File(dir), "name": filepath.Base(dir)}},
			"capabilities":     object{"window": object{"workDoneProgress": true}},
		}, nil),
		s.notify("initialized", object{}),
		s.open(s.schema),
	)
}

// moveTo makes later edits go to another cursor.
func (s *session) moveTo(c *cursor) error {
	if old := s.editing.Swap(c); old.file == c.file {
		c.version = old.version // they are on different lines, and no edit adds one
		return nil
	}
	return s.open(c)
}

func (s *session) open(c *cursor) error {
	return s.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.file, "languageId": "go", "version": c.version, "text": c.text}})
}

func (s *session) hover() error {
	var hover struct {
		Contents struct {
			Value string `json:"value"`
		} `json:"contents"`
	}
	err := s.call("textDocument/hover", object{"textDocument": object{"uri": s.schema.file}, "position": s.schema.position(s.schema.typed + 1)}, &hover)
	if err == nil && hover.Contents.Value == "" {
		return fmt.Errorf("the hover on line %d is empty", s.schema.line+1)
	}
	return err
}

// edit makes one, and returns how long its first diagnostics took. Neither server sends any before it has examined the edit.
func (s *session) edit() (start time.Time, first time.Duration, err error) {
	c := s.editing.Load()
	change, timeout := c.next(), time.After(patience)
	start = time.Now()
	err = s.notify("textDocument/didChange", object{
		"textDocument": object{"uri": c.file, "version": c.version}, "contentChanges": []object{change},
	})
	for err == nil {
		select {
		case p := <-s.diagnosed:
			if p.version == c.version {
				return start, p.at.Sub(start), nil
			}
		case <-s.conn.Done():
			err = errors.New("the server has ended")
		case <-timeout:
			err = errors.New("no diagnostics came")
		}
	}
	return start, 0, err
}

// editFigures are the times from an edit to the first and the last diagnostics for its file.
type editFigures struct{ first, last time.Duration }

// timeEdits returns the medians of some edits, between which the server comes to rest.
func (s *session) timeEdits(n int) (editFigures, error) {
	var firsts, lasts []time.Duration
	for range n {
		start, first, err := s.edit()
		if err != nil {
			return editFigures{}, err
		}
		s.settle(250 * time.Millisecond)
		last := first
		for len(s.diagnosed) > 0 {
			last = (<-s.diagnosed).at.Sub(start)
		}
		firsts, lasts = append(firsts, first), append(lasts, last)
	}
	return editFigures{median(firsts), median(lasts)}, nil
}

// settle waits until the server shows no progress and has all but stopped using the CPU for a while.
func (s *session) settle(quiet time.Duration) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		before := cpuTime(s.cmd.Process.Pid)
		time.Sleep(quiet)
		if s.busy.Load() <= 0 && cpuTime(s.cmd.Process.Pid)-before < quiet/20 {
			return
		}
	}
}
