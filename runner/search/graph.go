package search

// BFS searches from starts, over edges of cost 1. expand must call visit for each successor of state.
func BFS[S comparable](expand func(state S, visit func(next S)), starts ...S) *Search[S] {
	s := newHashedSearch(starts)
	var from int32
	visit := func(next S) {
		if to := s.getID(next); s.explorer.priorities[to] == undiscovered {
			s.explorer.improvePath(from, to, 1)
		}
	}
	s.explorer.expand = func(id int32) {
		from = id
		expand(s.states[id], visit)
	}
	return s
}

// Dijkstra is like [BFS], with a cost for each edge. The search panics if it meets a negative cost.
func Dijkstra[S comparable](expand func(state S, visit func(next S, cost int)), starts ...S) *Search[S] {
	return AStar(expand, nil, starts...)
}

// AStar is like [Dijkstra], but explores toward a goal first. estimate returns a lower bound of the
// distance from a state to that goal, such as the Manhattan distance. It must be 0 at the goal, and must
// not decrease along an edge by more than its cost. The search panics if it meets such an edge.
func AStar[S comparable](expand func(state S, visit func(next S, cost int)), estimate func(S) int, starts ...S) *Search[S] {
	s := newHashedSearch(starts)
	if estimate != nil {
		s.explorer.getEstimate = func(id int32) int { return estimate(s.states[id]) }
	}
	var from int32
	visit := func(next S, cost int) {
		to := s.getID(next)
		if estimate != nil {
			cost = s.explorer.subtractEstimates(from, to, cost)
		}
		if s.explorer.isImprovement(to, cost) {
			s.explorer.improvePath(from, to, cost)
		}
	}
	s.explorer.expand = func(id int32) {
		from = id
		expand(s.states[id], visit)
	}
	return s
}

// newHashedSearch returns a search that assigns IDs in the order of first use.
func newHashedSearch[S comparable](starts []S) *Search[S] {
	s, ids := newSearch(starts), map[S]int32{}
	s.getState = func(id int32) S { return s.states[id] }
	s.getID = func(state S) int32 {
		id, exists := ids[state]
		if !exists {
			id = s.addState(state)
			ids[state] = id
		}
		return id
	}
	return s
}

func (s *Search[S]) addState(state S) (id int32) {
	s.explorer.addStates(1)
	s.states = append(s.states, state)
	return int32(len(s.states) - 1)
}
