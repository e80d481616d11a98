// Package config reads the optional settings file, which serves the editor and the command line alike.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// FileName is the name of the settings file, which lies beside go.mod.
const FileName = ".tfpf-ls.yaml"

const misspeltName = ".tfpf-ls.yml"

// A Config is the settings of one module. The zero Config is the defaults.
type Config struct {
	Rules   map[string]hints.Severity
	Exclude []string // patterns of files or folders, relative to the module's root
	Tags    []string // build tags
	Helpers string   // where fixes generate code; "" for the default
}

// Options returns the settings that concern analysis.
func (c Config) Options() analysis.Options {
	return analysis.Options{Severities: c.Rules, Exclude: c.Exclude, Helpers: c.Helpers}
}

// An Error is a mistake in the settings file.
type Error struct {
	Path    string
	Line    int // from 1
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

// Load reads the settings of the module at root. A missing file gives the defaults, and a mistake in it an *Error.
func Load(root string) (Config, error) {
	file := filepath.Join(root, FileName)
	data, err := workspace.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(root, misspeltName)); err == nil {
			return Config{}, fmt.Errorf("%s is not read: rename it to %s", filepath.Join(root, misspeltName), FileName)
		}
		return Config{}, nil
	} else if err != nil {
		return Config{}, err
	}
	c, mistake := parse(root, data)
	if mistake != nil {
		mistake.Path = file
		return Config{}, mistake
	}
	return c, nil
}

func parse(root string, data []byte) (Config, *Error) {
	var c Config
	top, err := document(data)
	if err != nil {
		return c, err
	}
	err = eachEntry(top, "the file", func(key, value *yaml.Node) *Error {
		switch key.Value {
		case "rules":
			return eachEntry(value, "rules", c.setRule)
		case "exclude":
			return eachItem(value, "exclude", c.addExclude)
		case "tags":
			return eachItem(value, "tags", c.addTags)
		case "helpers":
			return c.setHelpers(root, value)
		}
		return errorAt(key, "unknown key %q; the keys are rules, exclude, tags and helpers", key.Value)
	})
	return c, err
}

func (c *Config) setRule(key, value *yaml.Node) *Error {
	if err := CheckRule(key.Value); err != nil {
		return errorAt(key, "%v", err)
	}
	name := strings.ToLower(value.Value)
	if name == "false" { // what YAML 1.1 tools make of an unquoted off
		name = hints.Off.String()
	}
	for severity := hints.Off; severity <= hints.Error; severity++ {
		if name == severity.String() {
			if c.Rules == nil {
				c.Rules = map[string]hints.Severity{}
			}
			c.Rules[key.Value] = severity
			return nil
		}
	}
	return errorAt(value, "the severity of %s is %s; write error, warning, hint or off", key.Value, describe(value))
}

func (c *Config) addExclude(item *yaml.Node) *Error {
	pattern := path.Clean(strings.TrimPrefix(item.Value, "/"))
	switch {
	case strings.Contains(pattern, `\`):
		return errorAt(item, "exclude pattern %q has a backslash; separate folders with / on every system", item.Value)
	case strings.HasPrefix(pattern, "!"):
		return errorAt(item, "exclude pattern %q is negated, which is not supported", item.Value)
	case pattern == "." || !fs.ValidPath(pattern):
		return errorAt(item, "exclude pattern %q names nothing below the module's root", item.Value)
	case !doublestar.ValidatePattern(pattern):
		return errorAt(item, "exclude pattern %q is malformed; check its brackets and braces", item.Value)
	}
	c.Exclude = append(c.Exclude, pattern)
	return nil
}

func (c *Config) addTags(item *yaml.Node) *Error {
	tags, err := SplitTags(item.Value)
	if err != nil {
		return errorAt(item, "%v", err)
	}
	c.Tags = append(c.Tags, tags...)
	return nil
}

func (c *Config) setHelpers(root string, value *yaml.Node) *Error {
	if isNull(value) {
		return nil
	}
	if value.Kind != yaml.ScalarNode {
		return errorAt(value, "helpers is %s; write one folder, such as internal/planmodifiers", describe(value))
	}
	dir := path.Clean(strings.ReplaceAll(value.Value, `\`, "/"))
	if dir == "." || !fs.ValidPath(dir) || strings.Contains(dir, ":") {
		return errorAt(value, "helpers folder %q is not below the module's root; write a relative path, such as internal/planmodifiers", value.Value)
	}
	if module.CheckImportPath(dir) != nil {
		return errorAt(value, "helpers folder %q cannot be part of a Go import path", value.Value)
	}
	for d := dir; d != "."; d = path.Dir(d) {
		onDisk := filepath.Join(root, filepath.FromSlash(d))
		if info, err := os.Lstat(onDisk); err == nil && !info.IsDir() || workspace.SkipsDir(onDisk) {
			return errorAt(value, "helpers folder %q is outside the module's packages: ./... does not enter %s", value.Value, d)
		}
	}
	c.Helpers = dir
	return nil
}
