package testprovider

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// selector is the environment variable that tells a Binary which of its providers to serve.
const selector = "TFPF_FIXTURE"

const batchMain = `package main

import (
	"context"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
%s)

var providers = map[string]func() provider.Provider{
%s}

func main() {
	log.Print(providerserver.Serve(context.Background(), providers[os.Getenv(%q)], providerserver.ServeOpts{Address: %q}))
}
`

// A Binary is one program that can serve any of several providers. Linking takes seconds, so tests share one.
type Binary struct{ dir string }

// Build compiles modules into one program, with the template's go.mod. Each must be named [Module] and have
// `func New() provider.Provider` in internal/provider. The test fails if one does not compile.
func Build(t testing.TB, modules ...Files) *Binary {
	t.Helper()
	return BuildWith(t, "", modules...)
}

// olderModule has validators that are old enough to leave the choice of the framework's version free.
const olderModule = `module %s

go 1.25.0

require (
	%s %s
	%[2]s-validators v0.18.0
)
`

// BuildWith is like Build, but with another version of the framework unless that is "". The go command downloads it.
func BuildWith(t testing.TB, frameworkVersion string, modules ...Files) *Binary {
	t.Helper()
	batch, folders := Batch(modules...)
	var imports, entries strings.Builder
	for _, id := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		fmt.Fprintf(&imports, "\t%s %q\n", id, Module+"/"+relocate(id, providerDir))
		fmt.Fprintf(&entries, "\t%q: %[1]s.New,\n", id)
	}
	batch["main.go"] = fmt.Sprintf(batchMain, imports.String(), entries.String(), selector, Address)

	b := &Binary{dir: t.TempDir()}
	program := filepath.Join(b.dir, "terraform-provider-example")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	// Folders are named by their content and paths are trimmed, so the build cache serves every later run.
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", program, ".")
	cmd.Env = append(os.Environ(), "GOWORK=off")
	if frameworkVersion != "" {
		batch["go.mod"] = fmt.Sprintf(olderModule, Module, framework, frameworkVersion)
		cmd.Args = slices.Insert(cmd.Args, 2, "-mod=mod")
	}
	cmd.Dir = batch.Write(t)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s%s", err, out, batch.blamed(string(out)))
	}
	return b
}

// Batch makes one module of several, so that the framework is loaded once for all, and returns the folder of each.
func Batch(modules ...Files) (batch Files, folders []string) {
	batch = Files{"go.mod": template("go.mod"), "go.sum": template("go.sum"), apiFile: template("api.go")}
	for _, files := range modules {
		files.moveInto(batch, files.id())
		folders = append(folders, files.id())
	}
	return batch, folders
}

// id names the module's Go code by its content.
func (files Files) id() string {
	sum := sha256.New()
	for _, name := range files.GoFiles() {
		_, _ = fmt.Fprintf(sum, "%q%q", name, files[name])
	}
	return fmt.Sprintf("p%x", sum.Sum(nil)[:6])
}

// relocate returns a path's place in a batch, where the main package can import it.
func relocate(id, name string) string { return id + "/" + strings.TrimPrefix(name, "internal/") }

func (files Files) moveInto(batch Files, id string) {
	const api = `"` + Module + `/internal/api"`
	sharedAPI := files[apiFile] == batch[apiFile]
	moves := []string{api, api, `"` + Module + "/internal/", `"` + Module + "/" + id + "/", `"` + Module + "/", `"` + Module + "/" + id + "/"}
	if !sharedAPI {
		moves = moves[2:]
	}
	imports := strings.NewReplacer(moves...)
	for _, name := range files.GoFiles() {
		if name != "main.go" && (name != apiFile || !sharedAPI) {
			batch[relocate(id, name)] = imports.Replace(files[name])
		}
	}
}

// blamed returns the text of the files that a compiler's output names.
func (files Files) blamed(output string) (text string) {
	for _, name := range files.GoFiles() {
		if strings.Contains(output, filepath.FromSlash(name)+":") {
			text += "\n-- " + name + " --\n" + files[name]
		}
	}
	return text
}

// Read returns the files below a folder.
func Read(t testing.TB, dir string) Files {
	t.Helper()
	files, root := Files{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
