package e2e

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const (
	validToken = "0123456789abcdef"
	otherToken = "bbbbbbbbbbbbbbbb"
	mockInput  = "20\n30\n7\n"
)

// mockAccount is a user of the mock site, with the same input on every day.
type mockAccount struct {
	input      string
	answers    [2]int
	solved     map[string]int // the number of solved parts, by URL path
	lockoutEnd time.Time
}

// mockSite imitates the reported behavior of the real site. Every day has the same invented
// puzzle: part 1 is the sum of the input's numbers, and part 2 is their product.
type mockSite struct {
	sync.Mutex
	clock      FileClock
	logPath    string                  // has one line for each request
	accounts   map[string]*mockAccount // by token
	wrongCount int
	queued     []http.HandlerFunc // handlers that override the next requests
}

var mockArticles = []string{`
<h2>--- Day 1: Counting Crates ---</h2>
<p>The dock is full of <a href="/2020/about">crates</a>, and the ferry will not leave until somebody knows what all of them weigh together.</p>
<pre><code>[#] [#]  a diagram
</code></pre>
<p>For example:</p>
<pre><code> 2
<em>3</em>
4
</code></pre>
<ul><li>A crate &lt;never&gt; weighs <code>0</code>.&#27;[2J</li></ul>
<p>These weigh <code><em>9</em></code>.</p>
<p><em>What is the weight, in units of <code>1</code>?</em></p>`, `
<h2 id="part2">--- Part Two ---</h2>
<p>Now multiply. The crates above give <em><code>24</code></em>.</p>`}

func newMockSite(dir string) (*mockSite, *httptest.Server) {
	s := &mockSite{clock: FileClock(filepath.Join(dir, "clock")), logPath: filepath.Join(dir, "requests")}
	s.accounts = map[string]*mockAccount{
		validToken: {input: mockInput, answers: [2]int{57, 4200}, solved: map[string]int{}},
		otherToken: {input: "5\n6\n", answers: [2]int{11, 30}, solved: map[string]int{}},
	}
	_ = writeFile(s.logPath, "")
	_ = writeFile(string(s.clock), "2025-12-05T06:00:00Z")
	return s, httptest.NewServer(s)
}

func (s *mockSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	_ = r.ParseForm()
	log, _ := os.ReadFile(s.logPath)
	_ = writeFile(s.logPath, fmt.Sprintf("%s%s %s %s %s [%s]\n", log, s.clock.Now().Format(time.TimeOnly), r.Method, r.URL.Path, r.Form.Encode(), r.UserAgent()))
	if len(s.queued) > 0 {
		handler := s.queued[0]
		s.queued = s.queued[1:]
		handler(w, r)
		return
	}
	account, isLoggedIn := s.accounts[strings.TrimPrefix(r.Header.Get("Cookie"), "session=")]
	var year, day int
	_, _ = fmt.Sscanf(r.URL.Path, "/%d/day/%d", &year, &day)
	page := fmt.Sprintf("/%d/day/%d", year, day)
	switch route := r.Method + strings.TrimPrefix(r.URL.Path, page); {
	case strings.Contains(r.Header.Get("Cookie"), "-"):
		http.Error(w, "Internal Server Error", http.StatusInternalServerError)
	case route == "GET/settings" && isLoggedIn:
	case route == "GET/settings", route == "POST/answer" && !isLoggedIn:
		http.Redirect(w, r, page, http.StatusFound)
	case s.clock.Now().Before(time.Date(year, 12, day, 5, 0, 0, 0, time.UTC)):
		http.Error(w, "Please don't repeatedly request this endpoint before it unlocks!", http.StatusNotFound)
	case route == "GET/input" && !isLoggedIn:
		http.Error(w, "Puzzle inputs differ by user.  Please log in to get your puzzle input.", http.StatusBadRequest)
	case route == "GET/input":
		fmt.Fprint(w, account.input)
	case route == "GET":
		writePage(w, account, page)
	case route == "POST/answer":
		fmt.Fprintf(w, "<main><article><p>%s</p></article></main>", s.evaluateAnswer(account, page, r.FormValue("level"), r.FormValue("answer")))
	default:
		http.NotFound(w, r)
	}
}

func writePage(w http.ResponseWriter, account *mockAccount, page string) {
	if account == nil {
		fmt.Fprintf(w, `<header><a href="/2020/auth/login">[Log In]</a></header><main><article class="day-desc">%s</article></main>`, mockArticles[0])
		return
	}
	solved := account.solved[page]
	fmt.Fprint(w, `<header><div class="user">a solver</div></header><main>`)
	for i, article := range mockArticles[:min(solved+1, 2)] {
		fmt.Fprintf(w, `<article class="day-desc">%s</article>`, article)
		if i < solved {
			fmt.Fprintf(w, "<p>Your puzzle answer was <code>%d</code>.</p>", account.answers[i])
		}
	}
}

func (s *mockSite) evaluateAnswer(account *mockAccount, page, level, answer string) string {
	now, solved := s.clock.Now(), account.solved[page]
	switch remaining := account.lockoutEnd.Sub(now); {
	case remaining > 0:
		return fmt.Sprintf("You gave an answer too recently.  You have %dm %ds left to wait.", remaining/time.Minute, remaining%time.Minute/time.Second)
	case solved == 2 || level != strconv.Itoa(solved+1):
		return "You don't seem to be solving the right level.  Did you already complete it?"
	case strings.HasSuffix(page, "/25") && level == "2":
		return "You've finished every puzzle in Advent of Code 2020!"
	case answer == strconv.Itoa(account.answers[solved]):
		account.solved[page]++
		return `That's the <span>right</span>
			answer!`
	}
	hint := ""
	if n, err := strconv.Atoi(answer); err == nil {
		hint = "; your answer is too " + map[bool]string{true: "high", false: "low"}[n > account.answers[solved]]
	}
	wait, minutes := "Please wait one minute", 1
	if s.wrongCount++; s.wrongCount > 2 {
		wait, minutes = "please wait 5 minutes", 5
	}
	account.lockoutEnd = now.Add(time.Duration(minutes) * time.Minute)
	return fmt.Sprintf("That's not the right answer%s. %s before trying again. (You guessed <code>%s</code>.)", hint, wait, html.EscapeString(answer))
}

var mockSites sync.Map // *mockSite by *testscript.TestScript

// controlMockSite controls a script's mock site:
//
//	mockSite start                 sets AOC_URL and CLOCK; requests are logged to $WORK/requests
//	mockSite solved PATH PARTS     marks parts as solved by the account of AOC_SESSION
//	mockSite next STATUS BODY      queues the response to the next request
//	mockSite next cut|drop|huge    queues a truncated, aborted or oversized response
func controlMockSite(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "start" {
		s, server := newMockSite(ts.Getenv("WORK"))
		mockSites.Store(ts, s)
		ts.Defer(server.Close)
		ts.Setenv("AOC_URL", server.URL)
		ts.Setenv("CLOCK", string(s.clock))
		return
	}
	value, _ := mockSites.Load(ts)
	s := value.(*mockSite)
	s.Lock()
	defer s.Unlock()
	if args[0] == "solved" {
		s.accounts[ts.Getenv("AOC_SESSION")].solved[args[1]], _ = strconv.Atoi(args[2])
		return
	}
	s.queued = append(s.queued, func(w http.ResponseWriter, _ *http.Request) {
		switch status, _ := strconv.Atoi(args[1]); args[1] {
		case "cut":
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "20\n")
		case "drop":
			panic(http.ErrAbortHandler)
		case "huge":
			fmt.Fprint(w, strings.Repeat("x", 5<<20))
		default:
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			fmt.Fprint(w, args[2])
		}
	})
}
