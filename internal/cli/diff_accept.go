package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/schemadiff"
)

// An acceptance is one line of the file that --accept names.
type acceptance struct {
	address string // as diff prints it
	below   bool   // it ends with .*, and so covers all the attributes below the address as well
	place   string // FILE:LINE
}

var acceptanceLine = regexp.MustCompile(`^([\w-]+(?:\.[\w-]+)*)(\.\*)?$`)

// readAcceptances reads a file with one address on a line, in which # starts a comment.
func (e *Env) readAcceptances(name string) ([]acceptance, error) {
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(e.Dir, path)
	}
	data, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("--accept: cannot read %s: %w", name, failure.Err)
	} else if err != nil {
		return nil, err
	}
	var list []acceptance
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n") {
		entry, _, _ := strings.Cut(line, "#")
		entry = strings.TrimSpace(entry)
		place := fmt.Sprintf("%s:%d", name, i+1)
		if m := acceptanceLine.FindStringSubmatch(entry); m != nil {
			list = append(list, acceptance{m[1], m[2] != "", place})
		} else if entry != "" {
			return nil, fmt.Errorf("%s: %.80q is not an address; write one on a line, such as example_thing.name, and # before a comment", place, entry)
		}
	}
	return list, nil
}

func (a acceptance) covers(address string) bool {
	return address == a.address || a.below && strings.HasPrefix(address, a.address+".")
}

// accept marks the changes that are intended, and notes each entry that names none.
func (e *Env) accept(changes []changeJSON, acceptances []acceptance) {
	for _, a := range acceptances {
		used := false
		var others []string
		for i, c := range changes {
			switch address := qualified(c.Type, c.Attribute); {
			case c.Status == schemadiff.Compatible.String():
			case a.covers(address):
				changes[i].Accepted, used = true, true
			default:
				others = append(others, address)
			}
		}
		if used {
			continue
		}
		hint := ""
		if near := config.Nearest(a.address, others); near != "" {
			hint = "; did you mean " + near + "?"
		}
		e.note("%s: %s matches no breaking or undetermined change%s", a.place, a.address, hint)
	}
}
