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
	"regexp"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

// patience bounds every wait for a server.
const patience = 10 * time.Minute

type object = map[string]any

// A session is an editor with one file open, and its cursor on the first flag of a schema, which both servers explain.
type session struct {
	cmd   *exec.Cmd
	conn  jsonrpc2.Conn
	cache string

	file         uri.URI
	line, column int
	version      int
	typed        int // the length of what the last edit put at the cursor

	diagnosed chan int     // versions of the file
	busy      atomic.Int32 // progress that has begun and not ended

	firstHover time.Duration
}

var schemaFlag = regexp.MustCompile(`\b(Required|Optional|Computed):\s+true`)

// openSession starts a server with an empty cache, and returns at its first hover with content.
func openSession(program, dir, name string) (*session, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return nil, err
	}
	found := schemaFlag.FindIndex(text)
	if found == nil {
		return nil, fmt.Errorf("%s has no Required, Optional or Computed: true", name)
	}
	before := strings.Split(string(text[:found[0]]), "\n")
	s := &session{
		file: uri.File(filepath.Join(dir, name)), version: 1, diagnosed: make(chan int, 1024),
		line: len(before) - 1, column: len(utf16.Encode([]rune(before[len(before)-1]))),
	}
	start := time.Now()
	if err := s.launch(program, dir); err != nil {
		return nil, err
	}
	err = s.greet(dir, string(text))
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
	case req.Method() == "textDocument/publishDiagnostics" && params.URI == s.file:
		s.diagnosed <- params.Version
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

func (s *session) greet(dir, text string) error {
	return errors.Join(
		s.call("initialize", object{
			"processId": os.Getpid(), "rootUri": uri.File(dir),
			"workspaceFolders": []object{{"uri": uri.File(dir), "name": filepath.Base(dir)}},
			"capabilities":     object{"window": object{"workDoneProgress": true}},
		}, nil),
		s.notify("initialized", object{}),
		s.notify("textDocument/didOpen", object{"textDocument": object{"uri": s.file, "languageId": "go", "version": 1, "text": text}}),
	)
}

func (s *session) position(offset int) object {
	return object{"line": s.line, "character": s.column + offset}
}

func (s *session) hover() error {
	var hover struct {
		Contents struct {
			Value string `json:"value"`
		} `json:"contents"`
	}
	err := s.call("textDocument/hover", object{"textDocument": object{"uri": s.file}, "position": s.position(s.typed + 1)}, &hover)
	if err == nil && hover.Contents.Value == "" {
		return fmt.Errorf("the hover on line %d is empty", s.line+1)
	}
	return err
}

// edit changes the schema to text that no cache has seen, and returns how long its diagnostics took.
func (s *session) edit() (time.Duration, error) {
	s.version++
	text := fmt.Sprintf(`DeprecationMessage: "edit %d", `, s.version)
	change := object{"range": object{"start": s.position(0), "end": s.position(s.typed)}, "text": text}
	s.typed = len(text)
	start, timeout := time.Now(), time.After(patience)
	err := s.notify("textDocument/didChange", object{
		"textDocument": object{"uri": s.file, "version": s.version}, "contentChanges": []object{change},
	})
	for err == nil {
		select {
		case version := <-s.diagnosed:
			if version == s.version {
				return time.Since(start), nil
			}
		case <-s.conn.Done():
			err = errors.New("the server has ended")
		case <-timeout:
			err = errors.New("no diagnostics came")
		}
	}
	return 0, err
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
