package revision

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A repository runs git in a folder of a work tree. It uses only commands that write nothing: even git diff may
// rewrite the index.
type repository struct{ dir string }

func (r repository) command(ctx context.Context, args ...string) (*exec.Cmd, *bytes.Buffer) {
	stderr := &bytes.Buffer{}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stderr = r.dir, stderr
	// A git hook inherits variables that hold only at the top of the work tree.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	cmd.Env = append(cmd.Env, "LC_ALL=C") // its messages are matched
	return cmd, stderr
}

// run returns git's output. Status 1 with no message is git's way to answer "none", and is no error.
func (r repository) run(ctx context.Context, args ...string) (string, error) {
	cmd, stderr := r.command(ctx, args...)
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() == 1 && stderr.Len() == 0 {
		err = nil
	}
	return string(out), r.explain(ctx, err, stderr.String())
}

func (r repository) explain(ctx context.Context, err error, stderr string) error {
	switch {
	case ctx.Err() != nil || err == nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on PATH: install it to compare with a revision")
	case strings.Contains(stderr, "not a git repository"):
		return fmt.Errorf("%s is not in a git repository: run this in a clone of the provider", r.dir)
	}
	return fmt.Errorf("git failed in %s: %s", r.dir, cmp.Or(strings.Join(strings.Fields(stderr), " "), err.Error()))
}

// beforeFirstCommit reports whether HEAD names a branch that does not exist yet. A damaged branch does exist.
func (r repository) beforeFirstCommit(ctx context.Context) bool {
	branch, err := r.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	if err != nil || branch == "" {
		return false
	}
	id, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	return err == nil && id == ""
}

// An entry is a member of a commit's tree.
type entry struct{ mode, id string }

func (e entry) isFile() bool { return strings.HasPrefix(e.mode, "100") }

// holds reports whether the entry is a file with a text, as it is or as git stores it from a CRLF checkout.
func (e entry) holds(text string) bool {
	digest := sha1.New()
	if len(e.id) == 2*sha256.Size {
		digest = sha256.New()
	}
	_, _ = fmt.Fprintf(digest, "blob %d\x00%s", len(text), text)
	return hex.EncodeToString(digest.Sum(nil)) == e.id || strings.Contains(text, "\r\n") && e.holds(strings.ReplaceAll(text, "\r\n", "\n"))
}

// tree lists a whole commit, by path from the top of the repository.
func (r repository) tree(ctx context.Context, commit string) (map[string]entry, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	entries := map[string]entry{}
	for record := range strings.SplitSeq(out, "\x00") {
		header, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(header); len(fields) == 3 && filepath.IsLocal(name) {
			entries[name] = entry{mode: fields[0], id: fields[2]}
		}
	}
	return entries, err
}

// read calls visit with the text of each file, as git produces it.
func (r repository) read(ctx context.Context, files map[string]entry, visit func(name, text string) error) error {
	if len(files) == 0 {
		return nil
	}
	var names []string
	var request strings.Builder
	for name, e := range files {
		names = append(names, name)
		request.WriteString(e.id + "\n")
	}
	cmd, stderr := r.command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(request.String())
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return r.explain(ctx, err, "")
	}
	visitErr := readBlobs(bufio.NewReader(stdout), names, visit)
	_, _ = io.Copy(io.Discard, stdout)
	err = cmd.Wait()
	return cmp.Or(r.explain(ctx, err, stderr.String()), visitErr)
}

func readBlobs(in *bufio.Reader, names []string, visit func(name, text string) error) error {
	for _, name := range names {
		var id string
		var size int
		header, _ := in.ReadString('\n')
		if _, err := fmt.Sscanf(header, "%s blob %d", &id, &size); err != nil {
			return fmt.Errorf("this clone lacks the old content of %s: fetch it again without --filter", name)
		}
		data := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(in, data); err != nil {
			return fmt.Errorf("reading %s from git: %w", name, err)
		}
		if err := visit(name, string(data[:size])); err != nil {
			return err
		}
	}
	return nil
}

// ignored returns the Go files below the folder that git ignores, by path from the top of the repository.
func (r repository) ignored(ctx context.Context) (map[string]bool, error) {
	ignored, err := r.run(ctx, "ls-files", "-z", "--full-name", "--others", "--ignored", "--exclude-standard", "--", "*.go")
	paths := map[string]bool{}
	for name := range strings.SplitSeq(ignored, "\x00") {
		paths[name] = true
	}
	return paths, err
}
