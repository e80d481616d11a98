//go:build unix

package cli

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func writable(path string, info fs.FileInfo) bool {
	return info.Mode()&0o200 != 0 && unix.Access(path, unix.W_OK) == nil
}

func hasHardLinks(_ string, info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

// copyOwner gives a path the owner and group of another file. It asks for no change that is not needed,
// because some file systems refuse every one.
func copyOwner(path string, from fs.FileInfo) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	has, want := info.Sys().(*syscall.Stat_t), from.Sys().(*syscall.Stat_t)
	if has.Uid == want.Uid && has.Gid == want.Gid {
		return nil
	}
	return os.Lchown(path, int(want.Uid), int(want.Gid))
}
