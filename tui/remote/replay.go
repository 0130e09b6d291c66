package remote

import (
	"context"
	"errors"

	"falconer/logs"
	"falconer/tui"
)

// runReplay shows a run in a console that is not attached to the station. Words are those after "logs replay".
func (s *session) runReplay(ctx context.Context, words []string) int {
	if !s.hasTerminal() || len(words) != 1 {
		return s.fail(exitUsage, "usage: ssh -t HOST logs replay RUN")
	}
	reel, err := s.openReel(ctx, words[0])
	switch {
	case errors.Is(err, logs.ErrNoRun), errors.Is(err, logs.ErrBadInput):
		return s.fail(exitUsage, err.Error())
	case err != nil:
		return s.fail(exitFailed, err.Error())
	}
	defer reel.Close()
	return s.runConsole(ctx, reel.Options())
}

func (s *session) openReel(ctx context.Context, run string) (*tui.Reel, error) {
	path, err := logs.Resolve(s.options.RunsDir, run)
	if err != nil {
		return nil, err
	}
	return tui.OpenReel(ctx, path, nil)
}
