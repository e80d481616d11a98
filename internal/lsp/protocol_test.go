package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func wantCode(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if wire, ok := errors.AsType[*jsonrpc2.Error](err); !ok || wire.Code != code {
		t.Errorf("got %#v, want code %d", err, code)
	}
}

func result(t *testing.T, served chan error) error {
	t.Helper()
	select {
	case err := <-served:
		return err
	case <-time.After(patience):
		t.Fatal("the server is still running")
		return nil
	}
}

var anyQuery = object{"query": ""}

func TestLifecycle(t *testing.T) {
	e := connect(t, t.TempDir(), nil)
	wantCode(t, e.try("workspace/symbol", anyQuery, nil), jsonrpc2.ServerNotInitialized)
	e.openText("early.go", "package early")
	e.initialize(nil)
	wantCode(t, e.try("initialize", object{"capabilities": object{}}, nil), jsonrpc2.InvalidRequest)
	e.call("workspace/symbol", anyQuery, nil)
	e.call("shutdown", nil, nil)
	wantCode(t, e.try("workspace/symbol", anyQuery, nil), jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	must(t, result(t, e.served))
	e.wantMessages()
}

func TestExitWithoutShutdownFails(t *testing.T) {
	e := start(t, t.TempDir())
	e.notify("exit", nil)
	if result(t, e.served) == nil {
		t.Error("got no error")
	}
}

func TestExitsWhenInputEnds(t *testing.T) {
	for _, last := range []string{"", "Content-Len", "Content-Length: 99\r\n\r\n{"} {
		in, _, served := launch(t, nil)
		_, err := io.WriteString(in, last)
		must(t, errors.Join(err, in.Close(), result(t, served)))
	}
}

func TestExitsWhenClientDies(t *testing.T) {
	if os.Getenv("TFPF_TEST_CLIENT") != "" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	t.Parallel()
	client := exec.Command(os.Args[0], "-test.run=^TestExitsWhenClientDies$")
	client.Env = append(os.Environ(), "TFPF_TEST_CLIENT=1")
	_, err := client.StdinPipe()
	must(t, errors.Join(err, client.Start()))
	e := connect(t, t.TempDir(), nil).initialize(object{"processId": client.Process.Pid})
	e.call("workspace/symbol", anyQuery, nil)
	must(t, client.Process.Kill())
	_ = client.Wait() // it reports the signal
	if err := result(t, e.served); err == nil || !strings.Contains(err.Error(), "client") {
		t.Errorf("got %v", err)
	}
}

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestMalformedMessages(t *testing.T) {
	in, out, _ := launch(t, nil)
	replies := jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{out, nil})
	send := func(text string) { go func() { _, _ = io.WriteString(in, text) }() }
	receive := func() *jsonrpc2.Response {
		message, _, err := replies.Read(t.Context())
		must(t, err)
		return message.(*jsonrpc2.Response)
	}
	send(framed(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`))
	must(t, receive().Err())

	call := func(rest string) string { return framed(`{"jsonrpc":"2.0","id":7,` + rest + `}`) }
	notification := func(rest string) string { return framed(`{"jsonrpc":"2.0",` + rest + `}`) }
	for name, test := range map[string]struct {
		text string
		code jsonrpc2.Code // 0 for no reply
		id   int64         // 0 for null
	}{
		"not JSON":             {framed(`{"jsonrpc":`), jsonrpc2.ParseError, 0},
		"empty":                {framed(""), jsonrpc2.ParseError, 0},
		"no length":            {"Content-Type: text/plain\r\n\r\n{}", jsonrpc2.ParseError, 0},
		"bad length":           {"Content-Length: many\r\n\r\n{}", jsonrpc2.ParseError, 0},
		"short length":         {"Content-Length: 3\r\n\r\n" + `{"a": "` + strings.Repeat("b", 10_000) + `"}`, jsonrpc2.ParseError, 0},
		"too large":            {framed(strings.Repeat(" ", maxMessageSize+1)), jsonrpc2.InvalidRequest, 0},
		"not an object":        {framed(`[1]`), jsonrpc2.InvalidRequest, 0},
		"wrong version":        {framed(`{"jsonrpc":"1.0","id":7,"method":"shutdown"}`), jsonrpc2.InvalidRequest, 7},
		"unknown method":       {call(`"method":"what"`), jsonrpc2.MethodNotFound, 7},
		"no params":            {call(`"method":"textDocument/hover"`), jsonrpc2.InvalidParams, 7},
		"wrong params":         {call(`"method":"textDocument/hover","params":{"position":"here"}`), jsonrpc2.InvalidParams, 7},
		"unknown command":      {call(`"method":"workspace/executeCommand","params":{"command":"what"}`), jsonrpc2.InvalidParams, 7},
		"foreign action":       {call(`"method":"codeAction/resolve","params":{"title":"what"}`), jsonrpc2.InvalidParams, 7},
		"unknown notification": {text: notification(`"method":"$/what"`)},
		"wrong notification":   {text: notification(`"method":"textDocument/didChange","params":3`)},
		"wrong cancellation":   {text: notification(`"method":"$/cancelRequest","params":{"id":[]}`)},
	} {
		t.Log(name)
		send(test.text + framed(`{"jsonrpc":"2.0","id":8,"method":"workspace/executeCommand","params":{"command":"tfpf-ls.status"}}`))
		replies := map[int64]error{}
		for len(replies) < 1 || test.code != 0 && len(replies) < 2 {
			reply := receive()
			id, _ := reply.ID().Number()
			replies[id] = reply.Err()
		}
		if err, answered := replies[8]; !answered || err != nil {
			t.Errorf("after %s, got %v", name, replies)
		}
		if test.code != 0 {
			wantCode(t, replies[test.id], test.code)
		}
	}
}

func TestPanicIsConfined(t *testing.T) {
	e := connect(t, t.TempDir(), func(s *server) {
		s.methods["request"] = request(func(context.Context, *documents, *noParams) (any, error) { panic("boom") })
		s.methods["notification"] = notification(func(*noParams) { panic("boom") })
		s.methods["background"] = notification(func(*noParams) { s.spawn("a test", func() { panic("boom") }) })
	}).initialize(nil)
	wantCode(t, e.try("request", nil, nil), jsonrpc2.InternalError)
	e.notify("notification", nil)
	e.notify("background", nil)
	e.await("messages", 1, func() any { return len(e.messages) })
	e.wantMessages("boom")
	e.call("workspace/symbol", anyQuery, nil)
}

func TestCancellation(t *testing.T) {
	started := make(chan bool)
	e := connect(t, t.TempDir(), func(s *server) {
		s.methods["slow"] = request(func(ctx context.Context, _ *documents, _ *noParams) (any, error) {
			close(started)
			<-ctx.Done()
			return nil, ctx.Err()
		})
	}).initialize(nil)
	answer := make(chan error)
	go func() { answer <- e.try("slow", nil, nil) }()
	<-started
	e.call("workspace/symbol", anyQuery, nil)
	e.notify("$/cancelRequest", object{"id": 2})
	wantCode(t, <-answer, protocol.CodeRequestCancelled)
}
