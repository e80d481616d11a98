package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const wildcard = "..."

// A target is what one argument names: some files of one module.
type target struct {
	arg     string
	base    string         // a folder of the module
	file    string         // the one file that it names, or ""
	folders *regexp.Regexp // else the folders that it names, with slashes
}

func (t target) covers(f *workspace.File) bool {
	if t.file != "" {
		return f.Path == t.file
	}
	return t.folders.MatchString(filepath.ToSlash(filepath.Dir(f.Path)))
}

// pathTarget reads an argument as a file, a folder with all below it, or a pattern of folders.
// It reports false for an argument that is not on disk and may be an import path.
func (e *Env) pathTarget(arg string) (target, bool, error) {
	path := filepath.Clean(arg)
	if !filepath.IsAbs(path) {
		path = filepath.Join(e.Dir, path)
	}
	if info, err := os.Stat(path); err == nil && !strings.HasSuffix(path, wildcard) {
		if info.IsDir() {
			return patternTarget(arg, path, "/"+wildcard), true, nil
		}
		if filepath.Ext(path) != ".go" && !workspace.IsCompanion(path) {
			return target{}, false, fmt.Errorf("%s is not a Go file, a Terraform configuration or a Markdown page", arg)
		}
		return target{arg: arg, base: filepath.Dir(path), file: path}, true, nil
	}
	base, rest := splitPattern(filepath.ToSlash(path))
	_, err := os.Stat(base)
	switch {
	case err == nil:
		return patternTarget(arg, filepath.Clean(base), rest), true, nil
	case !os.IsNotExist(err):
		return target{}, false, err
	case filepath.IsAbs(arg) || strings.HasPrefix(arg, ".") || filepath.Ext(arg) == ".go":
		return target{}, false, fmt.Errorf("%s does not exist", arg)
	}
	return target{}, false, nil
}

// importTarget reads an argument as an import path, or a pattern of them, as the module of s sees it.
func importTarget(s *workspace.Snapshot, arg string) (target, error) {
	importPath, rest := splitPattern(arg)
	if below, ok := strings.CutPrefix(importPath+"/", s.ModulePath+"/"); ok {
		return patternTarget(arg, filepath.Join(s.Root, filepath.FromSlash(below)), rest), nil
	}
	if p := s.Package(importPath); p != nil {
		return patternTarget(arg, p.Dir, rest), nil
	}
	return target{}, fmt.Errorf("%s is not a file, a folder or a package of %s", arg, s.ModulePath)
}

// splitPattern cuts a pattern before its first element that has a wildcard.
func splitPattern(pattern string) (base, rest string) {
	literal, _, found := strings.Cut(pattern, wildcard)
	if !found {
		return pattern, ""
	}
	i := max(strings.LastIndex(literal, "/"), 0)
	return pattern[:i], pattern[i:]
}

// patternTarget follows the go command: ... matches any string, and a final /... matches nothing too.
func patternTarget(arg, base, rest string) target {
	rest, recursive := strings.CutSuffix(rest, "/"+wildcard)
	expr := regexp.QuoteMeta(filepath.ToSlash(base)) + strings.ReplaceAll(regexp.QuoteMeta(rest), regexp.QuoteMeta(wildcard), ".*")
	if recursive {
		expr += "(/.*)?"
	}
	return target{arg: arg, base: base, folders: regexp.MustCompile("(?s)^" + strings.ToValidUTF8(expr, ".+") + "$")}
}
