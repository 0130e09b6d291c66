package logs

import (
	"errors"
	"slices"
	"time"

	"falconer/core/view"
)

const (
	// emptyList is the one message of a list with no items.
	emptyList    = `{"count":0}`
	maxListItems = 10_000
)

// listTopics are the topics of all streams of lists.
var listTopics []string

// ListStream is a list that is written whole, a message an item, when it changes.
type ListStream[T comparable] struct {
	rows   *Stream[row[T]]
	period time.Duration     // between changes that are not urgent
	urgent func(a, b T) bool // nil when there is no period
}

type row[T any] struct {
	Item  T   `log:"inline"`
	Index int `json:"index"`
	Count int `json:"count"`
}

func newListStream[T comparable](topic string, period time.Duration, urgent func(a, b T) bool) *ListStream[T] {
	listTopics = append(listTopics, topic)
	return &ListStream[T]{rows: newStream[row[T]](topic), period: period, urgent: urgent}
}

// Each subscribes to the list, which take may keep.
func (s *ListStream[T]) Each(take func(at time.Duration, list []T)) Subscription {
	return s.eachFrom(new([]T), take)
}

// eachFrom is Each for a list of which a part may have been read already.
func (s *ListStream[T]) eachFrom(part *[]T, take func(at time.Duration, list []T)) Subscription {
	return Subscription{topic: s.rows.topic, handle: func(r *record) error {
		whole, err := s.extend(part, r.data)
		if whole {
			take(r.at, *part)
		}
		return err
	}}
}

// extend adds a message to the list being read, and reports whether that is
// now whole. It never changes the items of a list that was.
func (s *ListStream[T]) extend(list *[]T, message []byte) (whole bool, err error) {
	row, err := s.rows.decode(message)
	switch {
	case err != nil:
		return false, err
	case len(*list) > maxListItems:
		return false, damaged(errors.New("a list with no end"))
	case string(message) == emptyList:
		*list = nil
	case row.Count == 0:
		*list = withItem(*list, row.Item)
	case row.Index == 0:
		*list = []T{row.Item}
	default:
		*list = append(slices.Clip(*list), row.Item)
	}
	return row.Count == 0 || row.Count == len(*list), nil
}

// withItem is for the checks of format 1, which were written one by one.
func withItem[T any](list []T, item T) []T {
	name := func(item T) string {
		check, _ := any(item).(view.Check)
		return check.Name
	}
	list = slices.Clone(list)
	if at := slices.IndexFunc(list, func(old T) bool { return name(old) == name(item) }); at >= 0 {
		list[at] = item
		return list
	}
	return append(list, item)
}

// listing is what a run has written of one list.
type listing[T comparable] struct {
	written []T
	next    time.Duration // when a change that is not urgent may be written
}

func (l *listing[T]) add(w *writer, s *ListStream[T], list []T) {
	calm := func(a, b T) bool { return !s.urgent(a, b) }
	if slices.Equal(l.written, list) || w.now < l.next && slices.EqualFunc(l.written, list, calm) {
		return
	}
	l.written, l.next = list, w.now+s.period
	if len(list) == 0 {
		emitEncoded(w, s.rows, []byte(emptyList))
	}
	for i, item := range list {
		emit(w, s.rows, &row[T]{Item: item, Index: i, Count: len(list)})
	}
}
