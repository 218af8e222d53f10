package search

import "fmt"

// FindCycle applies step to state until a key repeats. It returns the number of steps before the
// cycle and the length of the cycle. Equal keys must mean equal futures. step may modify its argument.
// If no key repeats, FindCycle does not return.
func FindCycle[S any, K comparable](state S, step func(S) S, getKey func(S) K) (start, length int) {
	_, stepCount, length := stepUntilCycle(state, -1, step, getKey)
	return stepCount - length, length
}

// Repeat returns state after stepCount applications of step. Once a key repeats, it skips whole
// cycles, so stepCount may be huge. The key must include all of the state that matters to the caller:
// a counter outside it is not advanced for the skipped steps. step may modify its argument.
func Repeat[S any, K comparable](state S, stepCount int, step func(S) S, getKey func(S) K) S {
	if stepCount < 0 {
		panic(fmt.Sprintf("search.Repeat: stepCount is %d", stepCount))
	}
	state, doneCount, length := stepUntilCycle(state, stepCount, step, getKey)
	for range (stepCount - doneCount) % max(length, 1) {
		state = step(state)
	}
	return state
}

// stepUntilCycle returns a length of 0 if it reaches maxSteps first.
func stepUntilCycle[S any, K comparable](state S, maxSteps int, step func(S) S, getKey func(S) K) (last S, stepCount, length int) {
	for firstStepByKey := map[K]int{}; stepCount != maxSteps; stepCount++ {
		key := getKey(state)
		if firstStep, isRepeated := firstStepByKey[key]; isRepeated {
			return state, stepCount, stepCount - firstStep
		}
		firstStepByKey[key] = stepCount
		state = step(state)
	}
	return state, stepCount, 0
}
