package day22

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"aoc/days/2022/22/board"
	"aoc/days/2022/22/notes"
)

// TestMain makes rapid deterministic and disables its failure files.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "22", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	runTestsWithAocOnPath(m)
}

func drawInput(t *rapid.T, net string, side int) string {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	wallDensity := rapid.SampledFrom([]float64{0, 0.002, 0.05, 0.2}).Draw(t, "walls")
	return generateBoard(r, net, side, wallDensity) + "\n\n" + generatePath(r, rapid.IntRange(1, 20).Draw(t, "moves"), 10*side)
}

func TestEveryNetOrientation(t *testing.T) {
	nets := listNetOrientations()
	if len(nets) != 64 {
		t.Fatalf("got %d orientations, expected 64", len(nets))
	}
	for _, net := range nets {
		rapid.Check(t, func(t *rapid.T) {
			input := drawInput(t, net, rapid.IntRange(1, 3).Draw(t, "side"))
			if got := checkSolutionsAgree(t, input); strings.Contains(got, "line") {
				t.Fatalf("%q: %s", net, got)
			}
		})
	}
}

// The sides are the boundary values for the number of blocks per face and for the branches of
// packRows.
func TestFacesAcrossBlocks(t *testing.T) {
	r, nets := rand.New(rand.NewPCG(1, 2)), listNetOrientations()
	for _, side := range []int{31, 32, 61, 62, 63, 64, 65, 95, 186, 187} {
		input := generateBoard(r, nets[r.IntN(len(nets))], side, 0.003) + "\n\n" + generatePath(r, 200, 10*side)
		checkSolutionsAgree(t, input)
		checkSolutionsAgree(t, indentLines(input, 1))
	}
}

// With few or no walls, long moves complete many laps of every possible period.
func TestLaps(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, net := range listNetOrientations() {
		for _, wallDensity := range []float64{0, 0.02} {
			side := 1 + r.IntN(7)
			text := generateBoard(r, net, side, wallDensity)
			checkSolutionsAgree(t, text+"\n\n"+generatePath(r, 30, 40*side))
			checkSolutionsAgree(t, text+"\n\n"+generatePath(r, 10, notes.MaxSteps))
		}
	}
}

// Turns may be consecutive, first or last, and numbers may have leading zeros.
func TestPathEdgeCases(t *testing.T) {
	cube := generateBoard(rand.New(rand.NewPCG(11, 12)), typicalNet, 5, 0.1)
	tokens := rapid.SampledFrom([]string{"L", "R", "0", "1L", "7R", "12R", "003L", "150R", "0002L", "9"})
	rapid.Check(t, func(t *rapid.T) {
		path := strings.Join(rapid.SliceOfN(tokens, 1, 40).Draw(t, "path"), "")
		checkSolutionsAgree(t, cube+"\n\n"+path)
		checkSolutionsAgree(t, cube+"\n.\n\n"+path)
	})
}

func TestMissingIndentInEveryOrientation(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, net := range listNetOrientations() {
		input := generateBoard(r, net, 3, 0.1) + "\n\n1"
		if got := checkSolutionsAgree(t, strings.TrimSpace(input)); strings.Contains(got, "lost its indent") != (net[0] == board.Void) {
			t.Errorf("%q: got %s", net, got)
		}
	}
}

// Of all arrangements of six squares in a grid, only the cube nets fold.
func TestOnlyNetsFold(t *testing.T) {
	folded := 0
	var fill func(grid []byte, from, remaining int)
	fill = func(grid []byte, from, remaining int) {
		if remaining == 0 {
			if checkAgainstReference(t, string(grid)+"\n\n1") {
				folded++
			}
			return
		}
		for i := from; i < len(grid); i++ {
			if grid[i] == board.Void {
				grid[i] = board.Open
				fill(grid, i+1, remaining-1)
				grid[i] = board.Void
			}
		}
	}
	// Each of the 64 orientations, except the four of the 2×5 net, fits one of these grids exactly.
	fill([]byte("    \n    \n    "), 0, 6)
	fill([]byte("   \n   \n   \n   "), 0, 6)
	if folded != 60 {
		t.Errorf("%d boards fold, expected 60", folded)
	}
}

// Irregular boards have gaps, disconnected regions and rows of any length, at several scales.
func TestIrregularBoards(t *testing.T) {
	rows := rapid.SliceOfN(rapid.StringMatching(`[ .]{0,6}\.`), 1, 7)
	for _, scale := range []int{1, 4, 16, 37} {
		rapid.Check(t, func(t *rapid.T) {
			checkSolutionsAgree(t, drawInput(t, strings.Join(rows.Draw(t, "rows"), "/"), scale))
		})
	}
}

// A long path uses each exit many times and causes evictions from the move cache.
func TestLongPaths(t *testing.T) {
	r, nets := rand.New(rand.NewPCG(5, 6)), listNetOrientations()
	for _, side := range []int{2, 9, 30, 50, 63, 64, 150} {
		for _, indent := range []int{0, side / 2} {
			text := generateBoard(r, nets[r.IntN(len(nets))], side, 0.02)
			checkSolutionsAgree(t, indentLines(text, indent)+"\n\n"+generatePath(r, 3000, 2*side))
		}
	}
}

// Both solutions must agree after random insertions and deletions in a valid input.
func TestMutatedInput(t *testing.T) {
	r, nets := rand.New(rand.NewPCG(9, 10)), listNetOrientations()
	mutations := []string{"", "", " ", "\t", "\n", "\n\n", ".", "#", "R", "7", "x", "\r", "9999999999"}
	for range 1000 {
		input := generateBoard(r, nets[r.IntN(len(nets))], 1+r.IntN(3), 0.1) + "\n\n" + generatePath(r, 4, 9) + "\n"
		for range 1 + r.IntN(2) {
			i := r.IntN(len(input))
			input = input[:i] + mutations[r.IntN(len(mutations))] + input[i+r.IntN(2):]
		}
		checkSolutionsAgree(t, input)
		checkAgainstReference(t, input)
	}
}
