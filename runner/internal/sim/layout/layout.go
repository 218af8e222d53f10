// Package layout computes a force-directed layout for the graph of a recording. It is a separate
// package because the recording package must not import third-party libraries.
package layout

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/layout"
	"gonum.org/v1/gonum/graph/simple"

	"aoc/runner/internal/sim/recording"
)

const (
	// updateBudget bounds iterations × graph size, so that a large graph takes one or two seconds.
	updateBudget = 1_200_000
	minUpdates   = 60
	maxUpdates   = 2000

	// Above fullRepulsionNodeCount nodes, repulsion is reduced; otherwise a dense cluster would
	// eject some nodes.
	fullRepulsionNodeCount = 100.0
	maxHubWeight           = 0.005
	// maxRadius detects divergence before a coordinate is infinite, on which gonum recurses
	// forever.
	maxRadius = 1e30
)

// PositionNodes lays out the graph of rec, if it has one. The result is deterministic.
func PositionNodes(rec *recording.Recording) {
	if !rec.NeedsLayout() {
		return
	}
	nodeCount := len(rec.Graph.Nodes)
	updates := min(max(updateBudget/(2*nodeCount+len(rec.Graph.Links)), minUpdates), maxUpdates)
	eades := layout.EadesR2{
		Updates:   updates,
		Repulsion: min(1, math.Pow(fullRepulsionNodeCount/float64(nodeCount), 2)),
		Rate:      1e-4,
		Theta:     0.8,
		Src:       rand.NewPCG(1, 1),
	}
	optimizer := layout.NewOptimizerR2(newSpringGraph(rec.Graph), eades.Update)
	positions := make([]recording.Point, nodeCount)
	for optimizer.Update() {
		radius := 1.0
		for i := range positions {
			position := optimizer.Coord2(int64(i))
			positions[i] = recording.Point{X: position.X, Y: position.Y}
			radius = max(radius, math.Hypot(position.X, position.Y))
		}
		if math.IsNaN(radius) || radius > maxRadius {
			return // diverged: keep the initial circular layout
		}
		// The rate starts low, increases to the stability limit of the longest spring, whose
		// stiffness is 1 + ln(length), and decreases during the last quarter of the updates.
		stableRate := 0.9 / (1 + math.Log(2*radius))
		cooling := min(1, 4*float64(eades.Updates+1)/float64(updates))
		eades.Rate = min(1.5*eades.Rate, cooling*stableRate)
	}
	rec.SetNodePositions(positions)
}

// springGraph iterates over its nodes in a deterministic order, unlike gonum's own graphs.
type springGraph struct {
	*simple.WeightedUndirectedGraph
	nodes     []graph.Node
	neighbors [][]graph.Node
}

func (s springGraph) Nodes() graph.Nodes        { return iterator.NewOrderedNodes(s.nodes) }
func (s springGraph) From(id int64) graph.Nodes { return iterator.NewOrderedNodes(s.neighbors[id]) }

// newSpringGraph creates a spring for each link, and a weak spring from each node to a hidden hub,
// which keeps disconnected components together.
func newSpringGraph(g recording.Graph) springGraph {
	hub := len(g.Nodes)
	s := springGraph{simple.NewWeightedUndirectedGraph(0, 0), make([]graph.Node, hub+1), make([][]graph.Node, hub+1)}
	for i := range s.nodes {
		s.nodes[i] = simple.Node(i)
	}
	addEdge := func(a, b int) {
		if a != b && !slices.Contains(s.neighbors[a], s.nodes[b]) {
			s.neighbors[a] = append(s.neighbors[a], s.nodes[b])
			s.neighbors[b] = append(s.neighbors[b], s.nodes[a])
		}
	}
	for _, link := range g.Links {
		addEdge(link.From, link.To)
	}
	for i := range hub {
		addEdge(i, hub)
	}
	// The weights of a node's springs must sum to at most 1, or its oscillation diverges.
	for a, neighbors := range s.neighbors[:hub] {
		for _, b := range neighbors {
			weight := 1 / float64(max(len(neighbors), len(s.neighbors[b.ID()])))
			if b == s.nodes[hub] {
				weight = min(weight, maxHubWeight)
			}
			s.SetWeightedEdge(s.NewWeightedEdge(s.nodes[a], b, weight))
		}
	}
	return s
}
