package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var errNotRegular = errors.New("not a regular file")

// ReadFile is like [os.ReadFile], but refuses a named pipe, a device, a socket or a link to one, since reading
// those may never end.
func ReadFile(path string) ([]byte, error) {
	f, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	return io.ReadAll(f)
}

func openRegular(path string) (*os.File, error) {
	if err := refuseSpecial(path); err != nil {
		return nil, err
	}
	return openWithoutWaiting(path)
}

// openWithoutWaiting opens what was a regular file. A pipe that has since taken its place would else wait for a writer.
func openWithoutWaiting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// isSpecial reports whether something is neither a regular file nor a folder.
func isSpecial(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func notRegular(path string) error { return &fs.PathError{Op: "read", Path: path, Err: errNotRegular} }

// refuseSpecial returns an error for the first path that exists and is special.
func refuseSpecial(paths ...string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && isSpecial(info) {
			return notRegular(path)
		}
	}
	return nil
}

// specialFiles returns the named pipes, devices, sockets and links to them in all the folders that could be imported.
func specialFiles(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // the go command cannot read it either
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.Type().IsRegular(), entry.Name() == ".git":
		case entry.IsDir():
			paths = append(paths, specialFiles(path)...)
		case refuseSpecial(path) != nil:
			paths = append(paths, path)
		}
	}
	return paths
}
