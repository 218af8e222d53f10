package build

import "testing"

func TestAnalyzeInit(t *testing.T) {
	const head = `package day; import ("aoc/lib"; "aoc/runner"; "regexp"; "strings"); var own string; type id int; func work() int { return 1 };`
	for code, expected := range map[string]initEffect{
		`var table = map[int]int{1: 2}`:                                              noEffect,
		`var f = func() { lib.X = work() }`:                                          noEffect,
		`func init() { runner.Register(2020, 1, runner.Part1(work)) }`:               noEffect,
		`var re = regexp.MustCompile("a+")`:                                          localEffect,
		`var seen, first = make(map[id]bool), id(len([]byte("a")))`:                  localEffect,
		`func init() { own = strings.TrimSpace(own); if own == "" { panic("no") } }`: localEffect,
		`var n = work()`:                                  globalEffect,
		`var n = lib.Numbers("1")`:                        globalEffect,
		`var n = func() int { return 1 }()`:               globalEffect,
		`var n = <-lib.C`:                                 globalEffect,
		`var n = copy(lib.Table, "a")`:                    globalEffect,
		`var n = strings.Map(lib.Count, "a")`:             globalEffect,
		`var n = min(1); func min(int) int { for {} }`:    globalEffect,
		`func init() { lib.X = 1 }`:                       globalEffect,
		`var t = lib.Table; func init() { t[0] = 1 }`:     globalEffect,
		`func init() { lib.X++ }`:                         globalEffect,
		`func init() { make := work; make() }`:            globalEffect,
		`func init() { var len = work; len() }`:           globalEffect,
		`func init() { for range 9 { own = own + own } }`: globalEffect,
		`func init() { go panic(1) }`:                     globalEffect,
	} {
		if actual := analyzeInit("aoc/runner", []sourceFile{{code: []byte(head + code)}}).effect; actual != expected {
			t.Errorf("%s: got %d, expected %d", code, actual, expected)
		}
	}
}
