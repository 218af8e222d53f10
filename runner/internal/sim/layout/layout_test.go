package layout_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"aoc/runner/internal/sim/layout"
	"aoc/runner/internal/sim/recording"
	"aoc/runner/internal/wire"
)

func layOutGraph(links [][2]int) *recording.Recording {
	r := recording.NewRecorder()
	for _, link := range links {
		r.AddMessage(wire.Message{Kind: wire.Link, Texts: []string{strconv.Itoa(link[0]), strconv.Itoa(link[1])}})
	}
	rec := r.Snapshot()
	layout.PositionNodes(rec)
	return rec
}

func TestLinkedNodesAreClose(t *testing.T) {
	var tree [][2]int
	for i := 1; i < 31; i++ {
		tree = append(tree, [2]int{(i - 1) / 2, i})
	}
	g := layOutGraph(tree).Graph
	for _, link := range g.Links {
		from, to := g.Nodes[link.From], g.Nodes[link.To]
		if length := math.Hypot(from.X-to.X, from.Y-to.Y); length > float64(g.Side)/3 || length < 5 {
			t.Errorf("%s and %s are %.0f apart, in a square of %d", from.Name, to.Name, length, g.Side)
		}
	}
	if !slices.Equal(g.Nodes, layOutGraph(tree).Graph.Nodes) {
		t.Error("the layout is not deterministic")
	}
}

func TestDegenerateGraphsStayInBounds(t *testing.T) {
	for _, links := range [][][2]int{{{1, 1}}, {{1, 2}, {2, 1}}, {{1, 2}, {3, 4}, {5, 5}}} {
		rec := layOutGraph(links)
		for _, node := range rec.Graph.Nodes {
			if inside := node.X > 0 && node.X < float64(rec.Width) && node.Y > 0 && node.Y < float64(rec.Height); !inside {
				t.Errorf("%v: %v", links, node)
			}
		}
	}
}
