package store

import (
	"io/fs"
	"syscall"
	"time"
)

// GetChangeTime returns the status change time (ctime) in info.
func GetChangeTime(_ string, info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
