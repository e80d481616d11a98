package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"golang.org/x/mod/modfile"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

func scale(like string) error {
	const small, large = 200, 2000
	rows := [][]any{{"packages", "resources", "check", "its memory", "first hover", "server memory", "schema edit", "Create edit"}}
	for _, packages := range []string{"one", "many"} {
		var check [2]commandFigures
		var editor [2]editorFigures
		for i, size := range []int{small, large} {
			var err error
			check[i], editor[i], err = measureGenerated(like, size, packages == "many")
			if err != nil {
				return err
			}
			rows = append(rows, []any{
				packages, size, check[i].time, check[i].peak, editor[i].firstHover, editor[i].peak, editor[i].schema.last, editor[i].create.last,
			})
		}
		rows = append(rows, []any{
			packages, "ratio, 10 if linear", ratio(check[1].time, check[0].time), ratio(check[1].peak, check[0].peak),
			ratio(editor[1].firstHover, editor[0].firstHover), ratio(editor[1].peak, editor[0].peak),
			ratio(editor[1].schema.last, editor[0].schema.last), ratio(editor[1].create.last, editor[0].create.last),
		})
	}
	return printTable(rows...)
}

func measureGenerated(like string, size int, manyPackages bool) (check commandFigures, editor editorFigures, err error) {
	dir, err := os.MkdirTemp("", "tfpf-bench")
	if err != nil {
		return check, editor, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	file, err := generate(dir, like, size, manyPackages)
	if err == nil {
		check, err = measureCheck(dir)
	}
	if err == nil {
		editor, err = measureEditor(*server, dir, file)
	}
	return check, editor, err
}

// A resource is what the templates need to know of one.
type resource struct {
	N       int
	Package string
	Import  string // "" in the provider's own package
}

// generate writes a provider into dir, with the go.mod and go.sum in like. It returns the file of one resource.
func generate(dir, like string, size int, manyPackages bool) (file string, err error) {
	goMod, modErr := os.ReadFile(filepath.Join(like, "go.mod"))
	goSum, sumErr := os.ReadFile(filepath.Join(like, "go.sum"))
	if err := errors.Join(modErr, sumErr); err != nil {
		return "", err
	}
	err = errors.Join(write(dir, "go.mod", string(goMod)), write(dir, "go.sum", string(goSum)))
	resources := make([]resource, size)
	for n := 0; n < size && err == nil; n++ {
		r := resource{N: n, Package: "provider"}
		if manyPackages {
			r.Package = fmt.Sprint("service", n)
			r.Import = path.Join(modfile.ModulePath(goMod), "internal", r.Package)
		}
		resources[n], file = r, fmt.Sprintf("internal/%s/thing%d.go", r.Package, n)
		err = render(dir, file, "resource.go.txt", r)
	}
	return file, errors.Join(err, render(dir, "internal/provider/provider.go", "provider.go.txt", resources))
}

func render(dir, name, templateName string, data any) error {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, templateName, data); err != nil {
		return err
	}
	return write(dir, name, text.String())
}

func write(dir, name, text string) error {
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(text), 0o644)
}
