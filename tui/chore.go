package tui

import (
	"context"
	"sync"
	"sync/atomic"
)

// chore does one piece of disk work at a time, off the event loop. Only its
// percentage is shared with the worker.
type chore[T any] struct {
	percent atomic.Int32
	cancel  context.CancelFunc // nil while idle
	done    chan outcome[T]
	worker  sync.WaitGroup
}

// outcome is how a chore ended.
type outcome[T any] struct {
	value T
	err   error
}

func (c *chore[T]) busy() bool { return c.cancel != nil }

// start begins work on an idle chore, and calls wake once it has ended.
func (c *chore[T]) start(ctx context.Context, wake func(), work func(context.Context) (T, error)) {
	ctx, c.cancel = context.WithCancel(ctx)
	done := make(chan outcome[T], 1)
	c.done = done
	c.percent.Store(0)
	c.worker.Go(func() {
		var result outcome[T]
		result.err = contain(func() (err error) {
			result.value, err = work(ctx)
			return err
		})
		done <- result
		wake()
	})
}

func (c *chore[T]) progress(fraction float64) { c.percent.Store(int32(100 * fraction)) }

// finished returns the outcome once, which leaves the chore idle.
func (c *chore[T]) finished() (outcome[T], bool) {
	select {
	case result := <-c.done:
		c.cancel()
		c.cancel = nil
		return result, true
	default:
		return outcome[T]{}, false
	}
}

// await waits for the outcome. An idle chore has the zero one.
func (c *chore[T]) await() (T, error) {
	c.worker.Wait()
	result, _ := c.finished()
	return result.value, result.err
}

// stop asks the work to end early. Its outcome still comes.
func (c *chore[T]) stop() {
	if c.busy() {
		c.cancel()
	}
}

// abandon stops the work and waits for it.
func (c *chore[T]) abandon() {
	c.stop()
	c.worker.Wait()
}
