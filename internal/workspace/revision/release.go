package revision

import (
	"context"
	"errors"
	"strings"
)

// LastRelease returns the nearest tag at or before HEAD that is named like a version, such as v1.2.0.
func LastRelease(ctx context.Context, root string) (string, error) {
	head, err := Resolve(ctx, root, "HEAD")
	if err != nil {
		return "", err
	}
	if head.IsUnborn() {
		return "", ErrNoCommit
	}
	// With --always, git answers "none" with the commit's name.
	out, err := head.run(ctx, "describe", "--tags", "--always", "--abbrev=0", "--match=v[0-9]*", "--match=[0-9]*.*", head.id)
	tag := strings.TrimSpace(out)
	if err == nil && tag == head.id {
		return "", errors.New("no tag like v1.2.0 is at or before HEAD: run git fetch --tags, or name another revision")
	}
	return tag, err
}

// ErrNoCommit is the error for a repository in which nothing has been committed.
var ErrNoCommit = errors.New("this branch has no commit yet: commit the schema as it was released first")

// IsUnborn reports whether the commit is the HEAD of a branch that has none yet.
func (c *Commit) IsUnborn() bool { return c.id == "" }
