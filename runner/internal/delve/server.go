package delve

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/rpc"
	"net/rpc/jsonrpc"
	"os"
	"strings"
	"time"

	"aoc/runner/internal/engine"
	"aoc/runner/internal/process"
)

// ParseLoopbackAddress parses HOST:PORT, :PORT or PORT. It rejects any host other
// than loopback, because a client of Delve can run arbitrary code.
func ParseLoopbackAddress(text string) (netip.AddrPort, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	address, err := netip.ParseAddrPort(net.JoinHostPort(host, port))
	if err != nil || !address.Addr().IsLoopback() {
		return netip.AddrPort{}, fmt.Errorf("%q is not a loopback address with a port, such as 127.0.0.1:2345", text)
	}
	return address, nil
}

// ServerOptions configures ServeEditors.
type ServerOptions struct {
	Address netip.AddrPort
	Output  io.Writer            // receives the output of Delve and the program
	OnReady func(address string) // address has the actual port if that of Address is 0
}

// ServeEditors accepts debugger clients until the program exits or a client kills it.
// The program stays suspended until a client resumes it, so no breakpoint is missed.
func (d Delve) ServeEditors(ctx context.Context, launch engine.Launch, o ServerOptions, onOutcome func(engine.Outcome)) error {
	s, err := d.startServer(ctx, launch, o.Address.String(), o.Output)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.breakAtEntry(launch.EntryFunction); err != nil {
		return err
	}
	stopPolling := pollOutcomes(launch, onOutcome)
	defer stopPolling()
	o.OnReady(s.address)
	for s.isProgramAlive() {
		time.Sleep(100 * time.Millisecond)
	}
	select {
	case <-s.exited:
	case <-time.After(500 * time.Millisecond): // lets the client receive the exit event
	}
	return ctx.Err()
}

// The adapters are the closures in package runner that call the day's functions.
const (
	parseAdapterPattern = `runner\.TryParse\[.*\]\.func1$`
	partAdapterPattern  = `runner\.(Try)?(Part1|Part2|Both)\[.*\]\.func1$`
	adapterFileSuffix   = "/runner/part.go"
)

// FindEntryFunction returns the function to stop in: the part, or the parser if that
// fails or times out.
//
// It steps through a hidden run up to the start of the part. The name of a function
// value is unreliable: it may be a compiler-generated wrapper of a generic function
// or an interface method.
func (d Delve) FindEntryFunction(ctx context.Context, launch engine.Launch) (function string, isParser bool, err error) {
	const parseTimeout = 5 * time.Second
	if launch.EntryFunction != "" {
		return launch.EntryFunction, false, nil
	}
	s, err := d.startServer(ctx, launch, "127.0.0.1:0", io.Discard)
	if err != nil {
		return "", false, err
	}
	defer launch.PollOutcome(func(engine.Outcome) {}) // discards the outcome of the hidden run
	defer s.close()
	_ = s.breakOnMatches(parseAdapterPattern, "parse") // fails if the day has no parser
	if err := s.breakOnMatches(partAdapterPattern, "part"); err != nil {
		return "", false, err
	}

	state, _ := s.resumeProgram("continue") // after an error, state has no breakpoint
	for state.CurrentThread.Breakpoint.Name == "parse" {
		function, err = s.stepToUserCode(state)
		if err != nil {
			return "", false, err
		}
		timer := time.AfterFunc(parseTimeout, s.kill)
		state, _ = s.resumeProgram("continue")
		timer.Stop()
	}
	switch {
	case state.CurrentThread.Breakpoint.Name == "part":
		function, err = s.stepToUserCode(state)
		return function, false, err
	case function == "":
		return "", false, errors.New("the day exits during package initialization: run the day without the debugger to see the error")
	}
	return function, true, ctx.Err()
}

// server is a headless Delve process, with a connection to its JSON-RPC API.
type server struct {
	address string
	client  *rpc.Client
	exited  chan struct{}
	cancel  context.CancelFunc
}

// startServer starts Delve at address, and returns with the program loaded and suspended.
func (d Delve) startServer(ctx context.Context, launch engine.Launch, address string, output io.Writer) (*server, error) {
	pipeReader, pipeWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	s := &server{exited: make(chan struct{}), cancel: cancel}
	cmd := d.newCommand(ctx, launch, "--headless", "--accept-multiclient", "--api-version=2", "--listen="+address)
	cmd.Stdout, cmd.Stderr = pipeWriter, pipeWriter
	go func() {
		defer close(s.exited)
		if err := process.RunAndKillDescendants(cmd, nil); err != nil && cmd.Process == nil {
			_, _ = fmt.Fprintln(pipeWriter, err)
		}
		_ = pipeWriter.Close()
	}()

	lines := bufio.NewReader(pipeReader)
	if err := s.connectClient(lines); err != nil {
		s.kill()
		remainingOutput, _ := io.ReadAll(lines)
		_ = pipeReader.Close()
		return nil, fmt.Errorf("dlv: %s", strings.TrimSpace(fmt.Sprintf("%v\n%s", err, remainingOutput)))
	}
	go func() {
		_, _ = io.Copy(output, lines)
		_ = pipeReader.Close()
	}()
	return s, nil
}

var errNotLoaded = errors.New("cannot load the day's executable")

// connectClient reads Delve's output up to its listening address, connects, and waits for a reply.
func (s *server) connectClient(output *bufio.Reader) error {
	var consumed string
	for s.address == "" {
		line, err := output.ReadString('\n')
		consumed += line
		if err != nil {
			return errors.New(consumed)
		}
		if address, found := strings.CutPrefix(line, "API server listening at: "); found {
			s.address = strings.TrimSpace(address)
		}
	}
	conn, err := net.Dial("tcp", s.address)
	if err != nil {
		return errNotLoaded
	}
	s.client = jsonrpc.NewClient(conn)
	if _, err := s.getState(); err != nil {
		return errNotLoaded
	}
	return nil
}

// kill terminates Delve and waits for it to exit.
func (s *server) kill() {
	s.cancel()
	<-s.exited
}

// close terminates the program, which must be suspended, and then Delve. In the
// reverse order, the program would resume briefly.
func (s *server) close() {
	_ = s.callMethod("Detach", arguments{"Kill": true}, nil) // fails if Delve has exited
	s.kill()
	_ = s.client.Close()
}

// These types mirror the required subset of Delve's package service/api.
type (
	arguments = map[string]any

	location struct {
		PCs      []uint64
		Function struct{ Value uint64 } // the entry address
	}

	debuggerState struct {
		Exited        bool
		CurrentThread struct {
			File       string
			Function   struct{ Name string }
			Breakpoint struct{ Name string }
		}
	}
)

func (s *server) callMethod(method string, args arguments, reply any) error {
	return s.client.Call("RPCServer."+method, args, reply)
}

func (s *server) getState() (debuggerState, error) {
	var reply struct{ State debuggerState }
	err := s.callMethod("State", arguments{"NonBlocking": true}, &reply)
	return reply.State, err
}

// isProgramAlive detects an exit from the error text, as Delve's own client does.
func (s *server) isProgramAlive() bool {
	state, err := s.getState()
	if serverErr, ok := errors.AsType[rpc.ServerError](err); ok {
		return !strings.Contains(string(serverErr), "has exited with status")
	}
	return err == nil && !state.Exited
}

// resumeProgram sends command, such as "continue" or "step", and waits for the next stop.
func (s *server) resumeProgram(command string) (debuggerState, error) {
	var reply struct{ State debuggerState }
	err := s.callMethod("Command", arguments{"name": command}, &reply)
	return reply.State, err
}

// stepToUserCode steps until the current function is neither an adapter nor compiler-generated.
func (s *server) stepToUserCode(state debuggerState) (function string, err error) {
	for err == nil && (strings.HasSuffix(state.CurrentThread.File, adapterFileSuffix) || state.CurrentThread.File == "<autogenerated>") {
		state, err = s.resumeProgram("step")
	}
	return state.CurrentThread.Function.Name, err
}

func (s *server) findLocations(expression string) ([]location, error) {
	var reply struct{ Locations []location }
	err := s.callMethod("FindLocation", arguments{"Scope": arguments{"GoroutineID": -1}, "Loc": expression}, &reply)
	return reply.Locations, err
}

// breakOnMatches sets one breakpoint, called name, on all functions that match pattern, if any.
func (s *server) breakOnMatches(pattern, name string) error {
	locations, err := s.findLocations("/" + pattern + "/")
	var addresses []uint64
	for _, location := range locations {
		addresses = append(addresses, location.PCs...)
	}
	if addresses == nil {
		return err
	}
	return s.callMethod("CreateBreakpoint", arguments{"Breakpoint": arguments{"name": name, "addrs": addresses}}, nil)
}

// breakAtEntry stops the first call of function before its prologue. Delve allows one
// breakpoint per address, and an editor sets one on the first line after the prologue.
func (s *server) breakAtEntry(function string) error {
	var created struct{ Breakpoint struct{ ID, Addr uint64 } }
	if err := s.callMethod("CreateBreakpoint", arguments{"Breakpoint": arguments{"functionName": function}}, &created); err != nil {
		return err
	}
	if err := s.callMethod("ClearBreakpoint", arguments{"Id": created.Breakpoint.ID}, nil); err != nil {
		return err
	}
	locations, err := s.findLocations(fmt.Sprintf("*%#x", created.Breakpoint.Addr))
	if err != nil {
		return err
	}
	// Unlike a raw address, a location expression survives a restart.
	entry := locations[0].Function.Value
	return s.callMethod("CreateBreakpoint", arguments{"Breakpoint": arguments{"addr": entry, "hitCond": firstHit}, "LocExpr": fmt.Sprintf("*%#x", entry)}, nil)
}
