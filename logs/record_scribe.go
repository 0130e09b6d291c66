package logs

import (
	"cmp"
	"fmt"
	"time"

	"falconer/core/station"
	"falconer/core/view"
)

// syncPeriod leaves the disk half a second to finish, within the promised 1 s.
const syncPeriod = 500 * time.Millisecond

// scribe is the recorder's goroutine, and all that only it touches.
type scribe struct {
	*Recorder
	dir string

	leadIn    leadIn
	run       *recording // nil between runs and after a failure
	name      string
	runFault  error // why the mission under way is not being recorded
	diskFault error
}

func (s *scribe) work() {
	defer close(s.stopped)
	ticker := time.NewTicker(syncPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-s.wake:
			s.drain()
			if s.run != nil && !s.header.Lossless {
				s.run.flush()
			}
		case <-ticker.C:
			s.drain()
			if s.run != nil {
				s.run.sync()
			}
			s.probe()
		case <-s.stop:
			s.drain()
			s.finish()
			return
		}
	}
}

func (s *scribe) drain() {
	for range len(s.queue) {
		s.take(<-s.queue)
	}
}

func (s *scribe) take(t tick) {
	s.leadIn.forget(t.now - margin)
	if t.opensAt != nil {
		s.finish()
		s.runFault = nil
		s.fail(s.open(t))
		s.publish()
		if s.header.Lossless {
			s.opened <- struct{}{}
		}
	}
	s.leadIn.add(t)
	wanted := t.snapshot.Running || t.snapshot.Armed || t.snapshot.Recording
	switch {
	case s.run != nil:
		s.run.add(t)
		if s.run.err != nil || s.run.over() {
			s.finish()
		}
	case s.runFault != nil && wanted:
		s.dropped.Add(1)
	case s.runFault != nil: // the run that failed is over
		s.runFault = nil
		s.probe()
	}
}

// open starts a run's file and writes the lead-in into it.
func (s *scribe) open(t tick) error {
	status := t.snapshot.Status
	identity := Identity{Mission: status.Mission, Vehicle: status.Vehicle, Simulated: status.Simulated, Build: Build()}
	if !status.Running {
		identity.Mission = MissionByHand
	}
	file, name, err := createRun(s.dir, identity.Mission)
	s.name = name
	if err != nil {
		return err
	}
	s.publish()
	first := s.leadIn.start(t.stamp)
	start := time.Unix(0, max(t.opensAt.Add(first.now-t.now).UnixNano(), 0)) // MCAP has no dates before 1970
	identity.dateByClock(start)
	identity.StationTimeS = first.now.Seconds()
	s.run = &recording{
		writer: newWriter(file, time.Duration(start.UnixNano())-first.now),
		first:  first, byHand: !status.Running, missions: s.header.Missions, parameters: map[string]float64{},
	}
	s.run.metadata(identityRecord, identity.metadata())
	s.run.metadata(profileRecord, map[string]string{textKey: s.header.Profile})
	s.run.addMission(identity.Mission)
	err = s.leadIn.replay(s.run.add)
	s.run.opened = true
	s.run.checks = listing[view.Check]{} // the mission starts with every check
	return err
}

func (s *scribe) finish() {
	if s.run == nil {
		return
	}
	s.fail(s.run.finish())
	s.run = nil
	s.publish()
}

func (s *scribe) fail(err error) {
	if err != nil {
		s.runFault = fmt.Errorf("cannot record the run: %w", err)
		s.err = cmp.Or(s.err, s.runFault)
	}
}

func (s *scribe) probe() {
	s.diskFault = checkDisk(s.dir, minFreeBytes)
	s.publish()
}

func (s *scribe) publish() {
	state := station.LogState{Run: s.name}
	if err := cmp.Or(s.runFault, s.diskFault); err != nil {
		state.Fault = view.Plain(err.Error())
	}
	s.health.Store(&state)
}
