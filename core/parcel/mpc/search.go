package mpc

import "slices"

// candidate is a plan for every block under one schedule. With some blocks
// solved under fewer constraints than the schedule's, its cost is a lower bound.
type candidate struct {
	jaws      plan
	motions   [yawBlock + 1]plan
	contactAt int
	waiting   float64 // the charge for the steps before contact
}

func (c *candidate) cost() float64 {
	sum := c.waiting + c.jaws.cost
	for _, m := range c.motions {
		sum += m.cost
	}
	return sum
}

// solveUnswitched solves every block without the constraints and costs that
// depend on a binary. No schedule makes any block cheaper.
func (s *Solver) solveUnswitched() candidate {
	never := s.params.Horizon
	c := candidate{jaws: s.jaws.solveFree(), contactAt: never}
	for i, m := range s.motions {
		m.price(never)
		c.motions[i] = m.solve(never, never, 0)
	}
	return c
}

// earliestInBox returns an index before which the drone cannot settle in the box.
func (s *Solver) earliestInBox() int {
	earliest := 0
	for _, m := range s.motions {
		earliest = max(earliest, m.earliest(m.box))
	}
	return earliest
}

// searchRelease tries ever later times to open. Waiting never makes the jaws
// cheaper, so it stops when they alone rule out an improvement.
func (s *Solver) searchRelease() candidate {
	never := s.params.Horizon
	free := s.solveUnswitched()
	var inBoxFrom [yawBlock + 1]int
	for i, m := range s.motions {
		inBoxFrom[i] = m.settled(m.box, never)
	}
	best := candidate{jaws: noPlan}
	for openAt := s.earliestInBox(); openAt <= never; openAt++ {
		c := free
		c.contactAt = openAt
		if openAt > 0 {
			c.jaws = s.jaws.solveRelease(openAt)
		}
		if c.cost() >= best.cost() {
			break
		}
		for i, m := range s.motions {
			if openAt < inBoxFrom[i] && c.cost() < best.cost() {
				c.motions[i] = m.solve(never, openAt, 0)
			}
		}
		if c.cost() < best.cost() {
			best = c
		}
	}
	return best
}

// searchGrasp tries ever later times to close, until the charge for waiting
// rules out an improvement.
func (s *Solver) searchGrasp() candidate {
	never := s.params.Horizon
	firstNear := 0
	for _, m := range s.motions {
		firstNear = max(firstNear, m.earliest(m.near))
	}
	firstClosed := max(firstNear, s.earliestInBox(), s.jaws.earliestClosed())
	var bound candidate
	if firstClosed < never {
		bound = s.solveUnswitched()
	}
	best := candidate{jaws: noPlan}
	for closedAt := firstClosed; closedAt <= never; closedAt++ {
		bound.contactAt = closedAt
		bound.waiting = s.params.Weights.Motion * float64(closedAt)
		if bound.cost() >= best.cost() {
			break
		}
		s.searchNear(&best, bound, firstNear)
	}
	return best
}

// searchNear improves best with the schedules that close at bound.contactAt.
// Counting as near later never makes the jaws cheaper nor a motion dearer, so the
// latest time bounds the motions and each time bounds the jaws of those after it.
func (s *Solver) searchNear(best *candidate, bound candidate, firstNear int) {
	closedAt := bound.contactAt
	var nearFrom [yawBlock + 1]int
	for i, m := range s.motions {
		m.price(closedAt)
		relaxed := m.solveGrasp(closedAt, closedAt)
		bound.motions[i], nearFrom[i] = relaxed.plan, relaxed.nearFrom
		if bound.cost() >= best.cost() {
			return
		}
	}
	// Once every motion is near of its own accord, waiting longer gains nothing.
	lastNear := max(firstNear, slices.Max(nearFrom[:]))
	for nearAt := firstNear; nearAt <= lastNear; nearAt++ {
		bound.jaws = s.jaws.solveGrasp(nearAt, closedAt)
		if bound.cost() >= best.cost() {
			return
		}
		c := bound
		for i, m := range s.motions {
			if nearAt < nearFrom[i] && c.cost() < best.cost() {
				c.motions[i] = m.solveGrasp(nearAt, closedAt).plan
			}
		}
		if c.cost() < best.cost() {
			*best = c
		}
	}
}
