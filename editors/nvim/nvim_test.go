// Package nvim tests the Neovim runtime folder, in real Neovim with the real server.
package nvim

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// TestNeovim runs each script in testdata in a copy of the example provider.
func TestNeovim(t *testing.T) {
	nvim, bin := testprovider.Need(t, "nvim"), t.TempDir()
	run(t, exec.Command("go", "build", "-buildvcs=false", "-o", bin, "../../cmd/tfpf-ls"))
	runtime, err := os.Getwd()
	scripts, _ := filepath.Glob(filepath.Join(runtime, "testdata", "*_test.lua"))
	if err != nil || len(scripts) == 0 {
		t.Fatal("found no scripts", err)
	}
	for _, script := range scripts {
		name := strings.TrimSuffix(filepath.Base(script), "_test.lua")
		t.Run(name, func(t *testing.T) {
			if name == "gopls" {
				testprovider.Need(t, "gopls")
			}
			dir := filepath.Join(t.TempDir(), "mön provider")
			if err := os.CopyFS(dir, os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			cmd := exec.CommandContext(ctx, nvim, "--clean", "--headless", "-n", "-l", script, runtime)
			cmd.Dir = dir
			cmd.Env = append(cmd.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "XDG_STATE_HOME="+t.TempDir(),
				"LUA_PATH="+filepath.Join(runtime, "testdata", "?.lua")+";;")
			run(t, cmd)

			if name == "fixes" {
				build := exec.Command("go", "build", "-trimpath", "./internal/...")
				build.Dir = dir
				run(t, build)
			}
		})
	}
}

func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}
