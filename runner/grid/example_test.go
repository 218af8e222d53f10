package grid_test

import (
	"fmt"

	"aoc/runner/grid"
)

func ExampleParse() {
	g := grid.Parse("#S\n#..#\n")
	fmt.Println(g.Width, g.Height, g.Find('S'), g.FindAll('#'))
	fmt.Printf("%q %q\n", g.At(grid.Pt(3, 0)), g.AtOr(grid.Pt(4, 0), '#'))
	// Output:
	// 4 2 1,0 [0,0 0,1 3,1]
	// ' ' '#'
}

func ExampleParseDigits() {
	g := grid.ParseDigits("12\n34")
	g.Set(g.BottomRight(), 40)
	fmt.Println(g)
	// Output:
	//  1  2
	//  3 40
}

func ExampleGenerate() {
	fmt.Println(grid.Generate(4, 2, func(p grid.Point) bool { return p.X > p.Y }))
	// Output:
	// .###
	// ..##
}

func ExampleGrid_Neighbors() {
	for p, cell := range grid.Parse("ab\ncd").Neighbors(grid.Pt(0, 0)) {
		fmt.Printf("%v %c\n", p, cell)
	}
	// Output:
	// 1,0 b
	// 0,1 c
}

func ExampleGrid_RotateRight() {
	fmt.Println(grid.Parse("abc\ndef").RotateRight())
	// Output:
	// da
	// eb
	// fc
}

func ExamplePoint() {
	direction := grid.ParseDirection('^').TurnRight()
	p := grid.Pt(1, 1).Add(direction.Mul(3))
	fmt.Println(direction == grid.Right, p, p.Manhattan(grid.Point{}))
	// Output: true 4,1 5
}
