package logs

import (
	"bytes"
	"context"
	"slices"
	"time"
)

// Span is a stretch of a log, both ends included, counted from its first
// record. The zero Span is all of it.
type Span struct {
	From time.Duration
	To   time.Duration // zero for the log's end
}

func (s Span) holds(at time.Duration) bool { return (s.From == 0 || at >= s.From) && !s.past(at) }

func (s Span) past(at time.Duration) bool { return s.To != 0 && at > s.To }

// Read hands the span's records to their subscriptions, in the order of time.
// A stream may have several. A log that is cut off is read up to the cut.
func (l *Log) Read(ctx context.Context, span Span, subscriptions ...Subscription) error {
	choose := func(c *channel) handler { return handlerOf(c, subscriptions...) }
	return l.scan(ctx, &router{span: span, subscribe: subscriberOf(choose)})
}

// Subscription takes one stream's records from [Log.Read].
type Subscription struct {
	topic  string
	handle handler
}

// whileSet keeps the records in which any of the named flags is true, and the
// first after each run of them. Looking costs far less than decoding.
func (s Subscription) whileSet(flags ...string) Subscription {
	var marks [][]byte
	for _, flag := range flags {
		marks = append(marks, []byte(flag+`":true`))
	}
	set := false
	return s.only(func(r *record) bool {
		wasSet := set
		set = slices.ContainsFunc(marks, func(mark []byte) bool { return bytes.Contains(r.data, mark) })
		return set || wasSet
	})
}

// only passes over the records that keep refuses, without decoding them.
func (s Subscription) only(keep func(*record) bool) Subscription {
	return Subscription{topic: s.topic, handle: func(r *record) error {
		if !keep(r) {
			return nil
		}
		return s.handle(r)
	}}
}

// Every is the subscription thinned to one record a period. The others are not decoded.
func (s Subscription) Every(period time.Duration) Subscription {
	var next time.Duration
	return s.only(func(r *record) bool { return due(&next, r.at, period) })
}

// handlerOf joins the subscriptions to a channel. It returns nil if there are none.
func handlerOf(c *channel, subscriptions ...Subscription) (handle handler) {
	for _, s := range subscriptions {
		if s.topic == c.topic {
			handle = join(handle, s.handle)
		}
	}
	return handle
}

// subscriberOf makes a subscriber of a choice that cannot fail.
func subscriberOf(choose func(*channel) handler) subscriber {
	return func(c *channel) (handler, error) { return choose(c), nil }
}

// watch makes a handler that cannot fail.
func watch(look func(*record)) handler {
	return func(r *record) error {
		look(r)
		return nil
	}
}

// after passes over the records up to a time. The handler may be nil.
func after(at time.Duration, handle handler) handler {
	if handle == nil {
		return nil
	}
	return func(r *record) error {
		if r.at <= at {
			return nil
		}
		return handle(r)
	}
}

// join joins handlers, any of which may be nil. It returns nil if all are.
func join(handlers ...handler) handler {
	handlers = slices.DeleteFunc(handlers, func(handle handler) bool { return handle == nil })
	switch len(handlers) {
	case 0:
		return nil
	case 1:
		return handlers[0]
	}
	return func(r *record) error {
		for _, handle := range handlers {
			if err := handle(r); err != nil {
				return err
			}
		}
		return nil
	}
}
