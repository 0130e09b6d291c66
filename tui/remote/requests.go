package remote

import (
	"sync"

	gossh "golang.org/x/crypto/ssh"
)

// The bounds of a session's environment.
const maxVariables, maxRequestBytes = 64, 4096

// vetted is a session channel whose requests are checked before the library
// sees them. It would agree to agent forwarding, keep any number of variables,
// and hang for good on a change of size that comes before the session has begun.
type vetted struct {
	gossh.NewChannel
	worker *sync.WaitGroup
}

func (s vetted) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	channel, requests, err := s.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	passed := make(chan *gossh.Request)
	s.worker.Go(func() {
		defer close(passed)
		vet(requests, passed)
	})
	return channel, passed, nil
}

func vet(requests <-chan *gossh.Request, passed chan<- *gossh.Request) {
	var earlySize *gossh.Request
	variables, begun := 0, false
	for request := range requests {
		small := len(request.Payload) <= maxRequestBytes
		switch kind := request.Type; {
		case kind == "env" && small && variables < maxVariables:
			variables++
			passed <- request
		case kind == "pty-req" && small, kind == "window-change" && begun:
			passed <- request
		case kind == "window-change":
			earlySize = &gossh.Request{Type: kind, Payload: request.Payload}
			_ = request.Reply(true, nil)
		case !begun && begins(request):
			begun = true
			passed <- request
			if earlySize != nil {
				passed <- earlySize
			}
		default:
			_ = request.Reply(false, nil)
		}
	}
}

// begins reports whether a request starts something that this server offers.
func begins(request *gossh.Request) bool {
	if request.Type == "subsystem" {
		var subsystem struct{ Name string }
		return gossh.Unmarshal(request.Payload, &subsystem) == nil && subsystem.Name == filesSubsystem
	}
	return request.Type == "shell" || request.Type == "exec"
}
