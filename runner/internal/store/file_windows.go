package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/gofrs/flock"
	"golang.org/x/sys/windows"
)

// GetChangeTime returns the change time of path, or zero if the file system does not report it.
func GetChangeTime(path string, _ fs.FileInfo) time.Time {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return time.Time{}
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	file, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return time.Time{}
	}
	defer func() { _ = windows.CloseHandle(file) }()

	var basic struct { // a FILE_BASIC_INFO
		_       [3]uint64 // the creation, access and write times
		changed windows.Filetime
		_       uint64 // the attributes
	}
	err = windows.GetFileInformationByHandleEx(file, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil || basic.changed == (windows.Filetime{}) {
		return time.Time{}
	}
	return time.Unix(0, basic.changed.Nanoseconds())
}

// newLock returns a lock on a file in the directory of path, because Windows cannot lock a directory.
func newLock(path string) *flock.Flock {
	return flock.New(filepath.Join(filepath.Dir(path), ".aoc.lock"))
}

// On Windows a new file inherits its permissions from its directory, whichever user creates it.

func copyOwner(*os.File, fs.FileInfo) {}

func inheritOwner(string) {}
