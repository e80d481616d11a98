//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A serverProcess is this test's binary, acting as tfpf-ls serve.
type serverProcess struct {
	*exec.Cmd
	in  io.Writer
	out io.ReadCloser
}

func (p serverProcess) send(members string) {
	body := `{"jsonrpc":"2.0",` + members + "}"
	_, _ = fmt.Fprintf(p.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func TestServerCleansUpAfterAnEditorThatIsGone(t *testing.T) {
	const actAsServer = "TFPF_LS_TEST_SERVE"
	if os.Getenv(actAsServer) != "" {
		os.Args = []string{"tfpf-ls", "serve"}
		main()
	}
	const showRule = `"id":2,"method":"workspace/executeCommand","params":{"command":"tfpf-ls.showRule","arguments":["bad-path"]}`
	for name, leave := range map[string]func(serverProcess){
		"its terminal is closed": func(p serverProcess) { _ = p.Process.Signal(syscall.SIGHUP) },
		"it no longer reads": func(p serverProcess) {
			_ = p.out.Close()
			p.send(`"id":3,"method":"initialize","params":{}`) // refused before the next message is read
			p.send(`"method":"exit"`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			temp := t.TempDir()
			copies := func() []string {
				found, _ := filepath.Glob(filepath.Join(temp, "*manual*"))
				return found
			}
			p := serverProcess{Cmd: exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestServerCleansUp")}
			p.Env = append(os.Environ(), actAsServer+"=1", "TMPDIR="+temp)
			p.in, _ = p.StdinPipe()
			p.out, _ = p.StdoutPipe()
			if err := p.Start(); err != nil {
				t.Fatal(err)
			}
			p.send(`"id":1,"method":"initialize","params":{"processId":null,"rootUri":null,"capabilities":{}}`)
			p.send(showRule)
			for replies := bufio.NewScanner(p.out); replies.Scan() && !strings.Contains(replies.Text(), "bad-path.md"); {
			}
			if len(copies()) != 1 {
				t.Fatalf("copies of the manual: %q", copies())
			}
			leave(p)
			if err := p.Wait(); len(copies()) > 0 {
				t.Errorf("the manual is left behind after: %v", err)
			}
		})
	}
}
