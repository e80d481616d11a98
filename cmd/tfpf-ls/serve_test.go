package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/cli"
)

func TestExitWithoutShutdownIsStatus1(t *testing.T) {
	t.Parallel()
	const exit = `{"jsonrpc":"2.0","method":"exit"}`
	stdin := strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(exit), exit))
	var stderr strings.Builder
	got := run(t.Context(), &cli.Env{Dir: t.TempDir(), Stdout: io.Discard, Stderr: &stderr}, stdin, []string{"serve"})
	if got != 1 || !strings.Contains(stderr.String(), "exit without shutdown") {
		t.Errorf("exit status %d, after %q", got, stderr.String())
	}
}

func TestServe(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	for _, args := range [][]string{nil, {"--stdio"}, {"serve", "--stdio", "--log-level", "debug", "--log-file", log}} {
		stdin, toServer := io.Pipe()
		fromServer, stdout := io.Pipe()
		status := make(chan int)
		go func() {
			status <- run(t.Context(), &cli.Env{Dir: t.TempDir(), Stdout: stdout, Stderr: io.Discard, Version: "v1.2.3"}, stdin, args)
		}()
		replies := bufio.NewReader(fromServer)
		send := func(members string) {
			body := `{"jsonrpc":"2.0",` + members + "}"
			_, _ = fmt.Fprintf(toServer, "Content-Length: %d\r\n\r\n%s", len(body), body)
		}
		receive := func() string {
			var size int
			if _, err := fmt.Fscanf(replies, "Content-Length: %d\n\n", &size); err != nil {
				t.Fatalf("%q: stdout has something other than a message: %v", args, err)
			}
			body, _ := io.ReadAll(io.LimitReader(replies, int64(size)))
			return string(body)
		}

		send(`"id":1,"method":"initialize","params":{"processId":null,"rootUri":null,"capabilities":{}}`)
		if reply := receive(); !strings.Contains(reply, `"v1.2.3"`) {
			t.Errorf("%q: the server does not give its version: %s", args, reply)
		}
		send(`"id":2,"method":"shutdown"`)
		receive()
		send(`"method":"exit"`)
		if got := <-status; got != 0 {
			t.Errorf("%q: exit status %d", args, got)
		}
	}
	if _, err := os.Stat(log); err != nil {
		t.Error(err)
	}
}
