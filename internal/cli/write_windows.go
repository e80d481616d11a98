package cli

import (
	"io/fs"
	"os"
	"syscall"
)

// writable ignores a folder's read-only attribute, as Windows does.
func writable(_ string, info fs.FileInfo) bool { return info.IsDir() || info.Mode()&0o200 != 0 }

func hasHardLinks(path string, _ fs.FileInfo) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	var data syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &data) == nil && data.NumberOfLinks > 1
}

// copyOwner has nothing to do: on Windows, a new file takes its access rights from its folder.
func copyOwner(string, fs.FileInfo) error { return nil }
