package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

// CacheDir returns aoc's directory in the user's cache directory, or "" if there is none.
func CacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "aoc")
}

// WriteCacheEntry stores value at path. It ignores errors and does not sync, since
// ReadCacheEntry detects a partial write and a missing entry only costs time.
func WriteCacheEntry(path string, value any) {
	var body bytes.Buffer
	if gob.NewEncoder(&body).Encode(value) == nil {
		sum := ComputeChecksum(bytes.NewReader(body.Bytes()))
		_ = os.WriteFile(path, append([]byte(sum+"\n"), body.Bytes()...), Private)
	}
}

// ReadCacheEntry decodes the entry at path into value, and reports whether the entry was valid.
func ReadCacheEntry(path string, value any) bool {
	data, _ := Read(path)
	sum, body, _ := bytes.Cut(data, []byte("\n"))
	return string(sum) == ComputeChecksum(bytes.NewReader(body)) && gob.NewDecoder(bytes.NewReader(body)).Decode(value) == nil
}

// ComputeChecksum returns the CRC-32 and length of r's content, to detect corruption.
func ComputeChecksum(r io.Reader) string {
	h := crc32.NewIEEE()
	n, _ := io.Copy(h, r) // a read error results in a checksum mismatch
	return fmt.Sprintf("%08x-%d", h.Sum32(), n)
}

// ComputeDigest returns a truncated SHA-256 of parts, each prefixed with its length.
func ComputeDigest(parts ...string) string {
	h := sha256.New()
	var length []byte
	for _, part := range parts {
		length = append(strconv.AppendInt(length[:0], int64(len(part)), 10), ':')
		_, _ = h.Write(length)
		_, _ = io.WriteString(h, part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
