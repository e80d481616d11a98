package edit

import (
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var standIn = regexp.MustCompile(standInPrefix + `([0-9a-f]+)\.`)

// StandIns is for checking text that has the qualifiers of [Change.Import], before it is put into a file. It drops
// those of the file's own package, and returns the import path of each other.
func StandIns(file *workspace.File, text string) (checkable string, imports map[string]string) {
	imports = map[string]string{}
	checkable = standIn.ReplaceAllStringFunc(text, func(qualifier string) string {
		name := strings.TrimSuffix(qualifier, ".")
		importPath, _ := hex.DecodeString(strings.TrimPrefix(name, standInPrefix))
		if string(importPath) == file.PkgPath {
			return ""
		}
		imports[name] = string(importPath)
		return qualifier
	})
	return checkable, imports
}

// Spelled returns the text that one of a Change's spelling methods gives, or "" if that would abandon the change.
func Spelled(spell func(*Change) string) string {
	var scratch Change
	if text := spell(&scratch); !scratch.abandoned {
		return text
	}
	return ""
}
