package day22

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"aoc/days/2022/22/board"
	"aoc/days/2022/22/notes"
)

// Both solutions use board.Fold, so this file checks it against a reference implementation that has
// no concept of faces or edges: it assigns each tile a 3D position and steps in 3D.

type vector3 [3]int

func (a vector3) addScaled(n int, b vector3) vector3 {
	return vector3{a[0] + n*b[0], a[1] + n*b[1], a[2] + n*b[2]}
}

func (a vector3) crossProduct(b vector3) vector3 {
	return vector3{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// A surfacePose is a pose on a cube centered on the origin. Tiles are 2 units wide, so their
// centers have integer coordinates.
type surfacePose struct{ at, heading, up vector3 }

func (a surfacePose) turnRight() surfacePose {
	return surfacePose{a.at, a.up.crossProduct(a.heading), a.up}
}

func (a surfacePose) stepForward(side int) surfacePose {
	next := a.at.addScaled(2, a.heading)
	if max(slices.Max(next[:]), -slices.Min(next[:])) <= side {
		return surfacePose{next, a.heading, a.up}
	}
	return surfacePose{a.at.addScaled(1, a.heading).addScaled(-1, a.up), vector3{}.addScaled(-1, a.up), a.heading}
}

// computeReferenceSteps maps b onto a cube by flood fill. It returns the successor of every pose,
// or nil unless six squares cover the cube.
func computeReferenceSteps(b *board.Board) map[board.Pose]board.Pose {
	side := 1
	for 6*side*side < b.TileCount {
		side++
	}
	corner := board.Pose{X: b.MeasureIndent(0)}
	surfacePoses, poses, squares := map[board.Pose]surfacePose{}, map[surfacePose]board.Pose{}, map[[2]int]bool{}
	var visit func(board.Pose, surfacePose)
	visit = func(p board.Pose, a surfacePose) {
		if _, visited := surfacePoses[p]; !visited && b.TileUnder(p) != board.Void {
			surfacePoses[p], poses[a] = a, p
			squares[[2]int{(p.X + side - corner.X%side) / side, p.Y / side}] = true
			visit(p.TurnRight(), a.turnRight())
			visit(p.Advance(1), a.stepForward(side))
		}
	}
	visit(corner, surfacePose{vector3{1 - side, 1 - side, side}, vector3{1, 0, 0}, vector3{0, 0, 1}})
	if len(poses) != 4*6*side*side || len(squares) != 6 {
		return nil
	}
	steps := map[board.Pose]board.Pose{}
	for p, a := range surfacePoses {
		steps[p] = poses[a.stepForward(side)]
	}
	return steps
}

// checkAgainstReference compares Fold and Wrap with computeReferenceSteps, and reports whether the
// board folds.
func checkAgainstReference(t rapid.TB, input string) (folds bool) {
	t.Helper()
	n, err := notes.Parse(input)
	if err != nil {
		return false
	}
	steps := computeReferenceSteps(n.Board)
	cube, err := n.Board.Fold()
	if (err == nil) != (steps != nil) {
		t.Fatalf("got %v, but the reference implementation disagrees for\n%s", err, input)
	}
	for from, expected := range steps {
		if n.Board.TileUnder(from.Advance(1)) == board.Void && cube.Wrap(from) != expected {
			t.Fatalf("%v leads to %v, expected %v, for\n%s", from, cube.Wrap(from), expected, input)
		}
	}
	return err == nil
}

func TestWrapMatchesReference(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, net := range listNetOrientations() {
		for side := 1; side <= 4; side++ {
			if !checkAgainstReference(t, indentLines(generateBoard(r, net, side, 0.1), r.IntN(3))+"\n\n1") {
				t.Fatalf("%q does not fold", net)
			}
		}
	}
}

func indentLines(text string, spaces int) string {
	indent := strings.Repeat(" ", spaces)
	return indent + strings.ReplaceAll(text, "\n", "\n"+indent)
}
