//go:build !linux && !darwin && !windows

package store

import (
	"io/fs"
	"time"
)

// GetChangeTime returns zero on systems for which it is not implemented.
func GetChangeTime(string, fs.FileInfo) time.Time { return time.Time{} }
