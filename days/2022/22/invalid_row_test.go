package day22

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestInvalidRowErrors(t *testing.T) {
	editLine := func(line int, edit func(row string) []string) string {
		rows := strings.Split(generateSample(), "\n")
		return strings.Join(slices.Replace(rows, line-1, line, edit(rows[line-1])...), "\n")
	}
	for expected, input := range map[string]string{
		"line 120, column 100: a face of side 50 lacks a tile here":               editLine(120, func(r string) []string { return []string{r[1:]} }),
		"line 120, column 8: a face of side 50 lacks a tile here":                 editLine(120, func(r string) []string { return []string{r[:7] + " " + r[8:]} }),
		"line 200, column 51: a face of side 50 has no room for this tile":        editLine(200, func(r string) []string { return []string{r + "."} }),
		"line 70, column 50: the indent of this row is 49, and should be 50":      editLine(70, func(r string) []string { return []string{r[1:]} }),
		"line 149, column 1: faces of side 50 lack a row, here or above":          editLine(120, func(string) []string { return nil }),
		"line 151, column 1: faces of side 50 have a row too many, here or above": editLine(120, func(r string) []string { return []string{r, r} }),
	} {
		expected = strings.Replace(expected, ": ", ": "+foldErrorPrefix, 1)
		if got := checkSolutionsAgree(t, input); !strings.HasSuffix(got, " | "+expected) {
			t.Errorf("\n got %s\nexpected %s", got, expected)
		}
	}
}

// mutateRow returns invalid variations of row, a row of a net with the given side.
func mutateRow(r *rand.Rand, row string, side int) []string {
	tiles := strings.TrimLeft(row, " ")
	x := len(row) - len(tiles) + r.IntN(len(tiles))
	mutations := []string{
		row[:x] + row[x+1:],
		row[:x] + " " + row[x+1:],
		row[:x] + "." + row[x:],
		row + strings.Repeat(".", side),
		strings.Repeat(" ", 1+r.IntN(2*side)) + row,
	}
	if row != tiles {
		mutations = append(mutations, row[1:], tiles)
	}
	return mutations
}

// With a side below 3, one mutation can make a board equally similar to another net.
func TestErrorLocatesInvalidRow(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for _, net := range listNetOrientations() {
		side := 3 + r.IntN(6)
		rows := strings.Split(indentLines(generateBoard(r, net, side, 0), r.IntN(3)), "\n")
		expectErrorAtRow := func(rows []string, y int) {
			t.Helper()
			input := strings.Join(rows, "\n") + "\n\n1"
			if got := fastSolution.formatOutcome(input); !strings.Contains(got, fmt.Sprintf("line %d,", y+1)) {
				t.Fatalf("got %s, expected line %d, for\n%s", got, y+1, input)
			}
		}
		for _, y := range []int{0, r.IntN(len(rows)), len(rows) - 1} {
			for _, mutation := range mutateRow(r, rows[y], side) {
				expectErrorAtRow(slices.Replace(slices.Clone(rows), y, y+1, mutation), y)
			}

			// A deleted or duplicated row is ambiguous among identical rows; the last is reported.
			last := y
			for last+1 < len(rows) && rows[last+1] == rows[y] {
				last++
			}
			expectErrorAtRow(slices.Delete(slices.Clone(rows), y, y+1), last-1)
			expectErrorAtRow(slices.Insert(slices.Clone(rows), y, rows[y]), last+1)
		}
	}
}

func TestErrorLocatesFirstInvalidRow(t *testing.T) {
	rows := strings.Split(generateSample(), "\n")
	rows[59] += "."
	rows[119] = " " + rows[119]
	rows = slices.Delete(rows, 170, 175)
	if got := checkSolutionsAgree(t, strings.Join(rows, "\n")); !strings.Contains(got, "line 60, column 101") {
		t.Error(got)
	}
}
