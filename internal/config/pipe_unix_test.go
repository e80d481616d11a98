//go:build unix

package config_test

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
)

func TestAPipeIsAnError(t *testing.T) {
	root := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(root, config.FileName), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := config.Load(root); err == nil || !strings.Contains(err.Error(), config.FileName+": not a regular file") {
		t.Errorf("loading gives %v", err)
	}
}
