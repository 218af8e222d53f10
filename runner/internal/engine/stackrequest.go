package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"aoc/runner/internal/engine/execute"
)

// QuitKeyReason is the error of a part that the user stopped to see its stack.
const QuitKeyReason execute.StopError = `stopped by Ctrl-\`

// A StackRequest is a cause for canceling a context. It collects the result, with the stack,
// of each step that was running in that context.
type StackRequest struct {
	mutex   sync.Mutex
	results []Result
}

func (*StackRequest) Error() string { return QuitKeyReason.Error() }

// Unwrap makes the request count both as a cancellation and as a reason to report a stack.
func (*StackRequest) Unwrap() []error { return []error{QuitKeyReason, context.Canceled} }

// ListResults returns the results so far.
func (r *StackRequest) ListResults() []Result {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.results)
}

// answerStackRequest adds result to the request that canceled ctx, if there is one and result has a stack.
func answerStackRequest(ctx context.Context, result Result) {
	request, found := errors.AsType[*StackRequest](context.Cause(ctx))
	if found && result.Diagnostic != nil && result.Diagnostic.StopCause != nil {
		request.mutex.Lock()
		defer request.mutex.Unlock()
		request.results = append(request.results, result)
	}
}
