package workspace

import (
	"context"
	"path/filepath"
)

// MainModules returns the roots of the modules that the go command works on in a folder: the members of go.work,
// or else the module that holds the folder, if any.
func MainModules(ctx context.Context, dir string) (roots []string, err error) {
	tool := &goTool{dir: dir}
	var env struct{ GOWORK string }
	if err := tool.ask(ctx, &env, "env", "-json", "GOWORK"); err != nil {
		return nil, err
	}
	if env.GOWORK == "" || env.GOWORK == "off" {
		if root, err := FindRoot(dir); err == nil {
			return []string{root}, nil
		}
		return nil, nil
	}
	var work struct{ Use []struct{ DiskPath string } }
	if err := tool.ask(ctx, &work, "work", "edit", "-json"); err != nil {
		return nil, err
	}
	for _, use := range work.Use {
		root := filepath.Clean(use.DiskPath)
		if !filepath.IsAbs(root) {
			root = filepath.Join(filepath.Dir(env.GOWORK), root)
		}
		roots = append(roots, root)
	}
	return roots, nil
}
