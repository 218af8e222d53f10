package runner

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"aoc/runner/internal/wire"
)

// Param returns the value of the parameter name for the current case, set in aoc.yaml or with
// --param, or fallback if it is not set. It is safe to call from any goroutine and during package
// initialization. In a Go test, parameters are set only by runnertest.
func Param[T int | string](name string, fallback T) T {
	if text, ok := lookUpParam(name); ok {
		switch value := any(&fallback).(type) {
		case *string:
			*value = text
		case *int:
			*value = parseIntParam(name, text)
		}
	}
	return fallback
}

// params contains the parameters of the worker's case. It is read-only after init.
var params = map[string]*parameter{}

type parameter struct {
	text string
	once sync.Once // notifies aoc of the first read
}

func lookUpParam(name string) (text string, ok bool) {
	if param, ok := params[name]; ok {
		param.once.Do(func() { sendMessage(wire.Message{Kind: wire.Param, Texts: []string{name}}) })
		return param.text, true
	}
	if parentPipe == nil {
		return lookUpTestParam(name)
	}
	return "", false
}

func parseIntParam(name, text string) int {
	n, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
	if err != nil {
		paramErr := fmt.Errorf("parameter %s is %q, but the day reads it as an int", name, text)
		if parentPipe == nil {
			panic(paramErr) // fails the subtest without exiting the process
		}
		exitWorker(paramErr)
	}
	return n
}
