// Package web serves the simulator's page on the loopback interface, and exports
// recordings as files and self-contained pages.
package web

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/sync/errgroup"

	"aoc/runner/internal/engine/watch"
	"aoc/runner/internal/sim"
	"aoc/runner/internal/store"
)

// Server serves the page for one day to a local browser.
type Server struct {
	listener net.Listener
	token    string
	state    atomic.Pointer[dayState]
	sockets  sync.WaitGroup // the active WebSocket handlers, which http.Server does not track
}

// dayState is the day as of its last file change. It is immutable.
type dayState struct {
	session  sim.Session
	loadErr  error         // set while the workspace cannot be loaded
	replaced chan struct{} // closed at the next change
}

// Listen listens on a loopback port. If port is 0, the kernel chooses one.
func Listen(port int, session sim.Session) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, err
	}
	// The token is stable for a user, port and day, so that an open page can reconnect after a restart.
	mac := hmac.New(sha256.New, loadUserKey())
	fmt.Fprintln(mac, listener.Addr(), session.Day.Date, session.Workspace.Root)
	s := &Server{listener: listener, token: hex.EncodeToString(mac.Sum(nil)[:16])}
	s.state.Store(&dayState{session: session, replaced: make(chan struct{})})
	return s, nil
}

// loadUserKey returns a random key from a file that only the user can read, and
// creates the file on first use. If that fails, each call returns a new key.
func loadUserKey() []byte {
	newKey := []byte(rand.Text())
	dir := store.CacheDir()
	if dir == "" {
		return newKey
	}
	path := filepath.Join(dir, "sim-key")
	if storedKey, _ := store.Read(path); len(storedKey) >= len(newKey) {
		return storedKey
	}
	_ = store.Write(path, newKey, store.Private)
	return newKey
}

// URL returns the address of the page. Its path is a secret token, so that neither
// a website nor another local user can read inputs or start runs.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// Run serves the page and watches the day's files until ctx is canceled. If poll
// is true, it polls the files instead of relying on file system events.
func (s *Server) Run(ctx context.Context, poll bool) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.serveRequests(ctx) })
	if session := s.state.Load().session; !session.Workspace.IsBuiltIn() {
		watcher := watch.Watcher{Root: session.Workspace.Root, DateFilter: session.Day.Date, Selection: session.SelectAllCases(), Poll: poll}
		group.Go(func() error { return watcher.Run(ctx, s.applyChange) })
	}
	return group.Wait()
}

// applyChange replaces the state, which notifies the open pages. Only the watcher calls it.
func (s *Server) applyChange(change watch.Change) {
	session := s.state.Load().session
	if change.Err == nil {
		session.Workspace, session.Day = change.Workspace, change.Days[0]
	}
	session.Recorder = change.Recorder
	previous := s.state.Swap(&dayState{session: session, loadErr: change.Err, replaced: make(chan struct{})})
	close(previous.replaced)
}

// serveRequests serves HTTP until ctx is canceled, then waits for the active runs to stop.
func (s *Server) serveRequests(ctx context.Context) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.handlePage)
	mux.HandleFunc("GET /changes", s.wrapSocketHandler(s.handleChanges))
	mux.HandleFunc("GET /input", s.handleInput)
	mux.HandleFunc("GET /run", s.wrapSocketHandler(s.handleRun))
	mux.HandleFunc("POST /save", s.handleSave)
	server := &http.Server{
		Handler:           s.requireToken(http.NewCrossOriginProtection().Handler(http.StripPrefix("/"+s.token, mux))),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	serveErr := make(chan error, 1)
	go func() { serveErr <- server.Serve(s.listener) }()
	select {
	case err := <-serveErr:
		return err
	case <-ctx.Done():
		shutdownCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = server.Shutdown(shutdownCtx) // only idle browser connections outlast the timeout
		s.sockets.Wait()
		return nil
	}
}

// requireToken sets the security headers, and rejects a request whose path lacks
// the token or whose Host is not loopback, as after DNS rebinding.
func (s *Server) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src data: 'unsafe-inline'; connect-src 'self'; frame-ancestors 'none'")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		host, _, _ := net.SplitHostPort(r.Host)
		if host != "127.0.0.1" && host != "localhost" || !strings.HasPrefix(r.URL.Path, "/"+s.token+"/") {
			http.Error(w, "Open the full URL that aoc sim printed.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) handlePage(w http.ResponseWriter, _ *http.Request) {
	if err := writePage(w, pageData{Date: s.state.Load().session.Day.Date}); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// caseList is the message that fills the page's case selector.
type caseList struct {
	Cases   []string `json:"cases"`
	Case    string   `json:"case"` // initially selected, like Part
	Part    int      `json:"part"`
	Problem string   `json:"problem"` // the error from loading the workspace, if any
}

func (d *dayState) listCases() caseList {
	list := caseList{Cases: []string{}, Part: d.session.GetInitialPart()}
	for _, c := range d.session.Day.Cases {
		list.Cases = append(list.Cases, c.Name)
	}
	if d.loadErr != nil {
		list.Problem = d.loadErr.Error()
	} else if c, found := d.session.FindCase(d.session.Selection.Case); found {
		list.Case = c.Name
	}
	return list
}

// wrapSocketHandler upgrades a request to a WebSocket. Long requests must use one, because it does not
// count toward a browser's limit of six connections per server.
func (s *Server) wrapSocketHandler(handle func(context.Context, *websocket.Conn, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.sockets.Add(1)
		defer s.sockets.Done()
		socket, err := websocket.Accept(w, r, nil) // rejects cross-origin requests
		if err != nil {
			return // Accept has written the response
		}
		defer func() { _ = socket.CloseNow() }()
		handle(r.Context(), socket, r)
	}
}

// handleChanges sends the case list initially and after every file change.
func (s *Server) handleChanges(ctx context.Context, socket *websocket.Conn, _ *http.Request) {
	ctx = socket.CloseRead(ctx)
	for state := s.state.Load(); wsjson.Write(ctx, socket, state.listCases()) == nil; state = s.state.Load() {
		select {
		case <-state.replaced:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) handleInput(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, findRequestedCase(s.state.Load().session, r).Text)
}
