//go:build !linux

package main

import "os"

// peakOf lets the module build everywhere. The benchmark refuses to run where this is the one in use.
func peakOf(*os.ProcessState) megabytes { return 0 }
