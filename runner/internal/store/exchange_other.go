//go:build !linux

package store

import "errors"

func exchangeFiles(_, _ string) error { return errors.ErrUnsupported }
