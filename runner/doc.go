// Package runner is the API through which an Advent of Code solution registers with aoc.
//
// A day is a package in days/YYYY/DD that registers plain functions:
//
//	func init() { runner.Register(2015, 1, runner.Part1(floor)) }
//
//	func floor(input string) int {
//		return strings.Count(input, "(") - strings.Count(input, ")")
//	}
//
// A part returns any integer type, a string or a *big.Int. Its input has LF line endings and no
// final newline; spaces and tabs are never trimmed. Each part runs in a separate process for each
// case, so it may print, modify package variables, leak goroutines or panic without affecting other
// parts.
//
// # Parsing
//
// [Parse] adds a typed parsing step before the parts. It runs once per part, so a part may modify
// its argument, and it is timed separately:
//
//	runner.Register(2021, 1, runner.Parse(runner.Ints,
//		runner.Part1(rises), runner.Part2(risesOfThree)))
//
// [Lines], [Blocks], [Int] and [Ints] cover most inputs. Use [Both] for a function that computes
// both answers.
//
// # Variants
//
// [Variant] registers an alternative solution, and aoc verify checks that all solutions return the
// same answers:
//
//	runner.Register(2024, 6, runner.Part1(part1), runner.Part2(part2),
//		runner.Variant("naive", runner.Part2(bruteForce)))
//
// # Errors
//
// [TryParse], [TryPart1], [TryPart2] and [TryBoth] take functions that also return an error.
// [Errorf] creates an error with a line and column of the input. [InPart2] limits an error of
// [TryBoth] to part 2. An unimplemented part panics with [ErrTodo].
//
// # Parameters
//
// If the example uses different constants than the puzzle input, call [Param] and set the example's
// value in aoc.yaml:
//
//	row := runner.Param("row", 2_000_000)
//
// # Progress
//
// [ReportProgress] shows how long a slow part will take.
//
// # Grids, searches and arithmetic
//
// The packages grid, search and intmath are an optional library for puzzles.
//
// # Go tests
//
// The package runnertest runs a day's cases as subtests, for go test and for an
// editor's Run and Debug buttons.
//
// # Drawing
//
// aoc sim plays back the drawing calls of a solution. Three calls are enough for an animation, on a
// grid that grows as needed:
//
//	runner.Draw(x, y, '#')
//	runner.Cursor(x, y, '>')
//	runner.Step("%d visited", len(seen))
//
// [Grid] draws many cells, [Heat] colors a cell by value, and [Clear] erases the drawing. [Line],
// [Rect] and [Text] accept coordinates of any magnitude, and [Link] draws a graph. [About],
// [Event], [Legend], [Background], [Trail], [Edge] and [Face] annotate the drawing.
//
// Outside the simulator, each call only tests a flag. Use [Drawing] to guard work that is needed
// only for the drawing.
package runner
