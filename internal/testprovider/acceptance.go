package testprovider

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// WithTestingLibrary returns the module with a go.mod that also requires terraform-plugin-testing.
func (files Files) WithTestingLibrary() Files {
	with := maps.Clone(files)
	with["go.mod"], with["go.sum"] = template("acceptance/go.mod"), template("acceptance/go.sum")
	return with
}

// CompileTests fails the test unless the modules compile, with their tests. It links and runs nothing.
func CompileTests(t testing.TB, tags string, modules ...Files) {
	t.Helper()
	batch, _ := Batch(modules...)
	cmd := exec.Command("go", "list", "-trimpath", "-buildvcs=false", "-tags="+tags, "-test", "-export", "-f", "", "./...")
	cmd.Dir, cmd.Env = batch.WithTestingLibrary().Write(t), append(os.Environ(), "GOWORK=off")
	if _, err := cmd.Output(); err != nil {
		var said string
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			said = string(exit.Stderr)
		}
		t.Fatalf("go list: %v\n%s%s", err, said, batch.blamed(said))
	}
}

// RunAcceptanceTests runs the tests of the module in dir under OpenTofu, and returns what go test -v printed.
// The library is given the program, so it downloads none, and an empty mirror takes the place of every registry.
func RunAcceptanceTests(t testing.TB, dir string) (output string) {
	t.Helper()
	tofu, mirror := Need(t, "tofu"), t.TempDir()
	settings := Files{"cli.tfrc": "provider_installation {\n  filesystem_mirror {\n    path = \"" + filepath.ToSlash(mirror) + "\"\n  }\n}\n"}.Write(t)
	cmd := exec.Command("go", "test", "-trimpath", "-buildvcs=false", "-vet=off", "-count=1", "-v", "./"+providerDir)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOWORK=off", "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+filepath.Join(settings, "cli.tfrc"),
		"TF_ACC=1", "TF_ACC_TERRAFORM_PATH="+tofu, "TF_ACC_PROVIDER_HOST=example.com", "TF_ACC_PROVIDER_NAMESPACE=test")
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(out)
}
