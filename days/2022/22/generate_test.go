package day22

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"aoc/days/2022/22/board"
)

// A net is written with a dot for each face and a slash between rows.
const (
	typicalNet       = " ../ ./../."
	typicalSide      = 50
	typicalMoveCount = 2001
)

func generateSample() string { return generateInput(22, typicalSide, typicalMoveCount) }

// generateInput returns a random input that resembles a puzzle input.
func generateInput(seed uint64, side, moves int) string {
	r := rand.New(rand.NewPCG(seed, 22))
	return generateBoard(r, typicalNet, side, 0.1) + "\n\n" + generatePath(r, moves, side)
}

// generateBoard scales net by side and adds random walls. The first tile is always open.
func generateBoard(r *rand.Rand, net string, side int, wallDensity float64) string {
	var text []byte
	for faces := range strings.SplitSeq(net, "/") {
		for range side {
			for x := range len(faces) * side {
				tile := faces[x/side]
				if tile == board.Open && r.Float64() < wallDensity {
					tile = board.Wall
				}
				text = append(text, tile)
			}
			text = append(text, '\n')
		}
	}
	text[strings.IndexByte(net, board.Open)*side] = board.Open
	return string(text[:len(text)-1])
}

func generatePath(r *rand.Rand, moves, maxSteps int) string {
	var path []byte
	for range moves {
		path = fmt.Appendf(path, "%d%c", 1+r.IntN(maxSteps), "LR"[r.IntN(2)])
	}
	return string(path[:len(path)-1])
}

// listNetOrientations returns every rotation and reflection of the eleven cube nets.
func listNetOrientations() []string {
	found := map[string]bool{}
	for _, net := range []string{
		"./..../.", "./..../ .", "./..../  .", "./..../   .", " ./..../ .", " ./..../  .",
		"../ .../ .", "../ .../  .", "../ .../   .", "../ ../  ..", ".../  ...",
	} {
		rows := strings.Split(net, "/")
		for range 4 {
			rows = transposeRows(rows)
			found[strings.Join(rows, "/")] = true
			slices.Reverse(rows)
			found[strings.Join(rows, "/")] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func transposeRows(rows []string) (columns []string) {
	for y, row := range rows {
		for x := range len(row) {
			if x == len(columns) {
				columns = append(columns, "")
			}
			if row[x] != board.Void {
				columns[x] = fmt.Sprintf("%-*s%c", y, columns[x], row[x])
			}
		}
	}
	return columns
}
