package socket

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"falconer/core/device"
	"falconer/core/testkit"
	"falconer/core/view"
)

func TestOnlyChangesCrossTheSocket(t *testing.T) {
	const journalLength, quietBytes = 200, 200
	var link bytes.Buffer
	encoder, decoder := gob.NewEncoder(&link), gob.NewDecoder(&link)
	random := rand.New(rand.NewPCG(1, 2))
	sent, received, number := new(view.Snapshot), new(view.Snapshot), uint64(0)
	for step := range 400 {
		next := *sent
		next.TimeS++
		change := random.IntN(7)
		switch change {
		case 0:
			next.Parameters = &device.Parameters{List: make([]device.Parameter, 1000), Total: step + 1}
		case 1:
			next.Parameters, next.Health = nil, &view.Health{CPUPct: float64(step + 1)}
		case 2:
			next.Inspector = &device.Inspector{Flows: []device.Flow{{Name: "HEARTBEAT", Count: uint64(step)}}}
			next.Checks = []view.Check{{Name: fmt.Sprint(step)}}
		case 3:
			for range random.IntN(journalLength * 3 / 2) {
				number++
				next.Messages = append(next.Messages[max(0, len(next.Messages)-journalLength+1):], view.Message{Number: number, Text: "some words"})
			}
		}
		var arrived delta
		testkit.Check(t, encoder.Encode(difference(sent, &next)))
		size := link.Len()
		testkit.Check(t, decoder.Decode(&arrived))
		whole := arrived.after(received)
		if !reflect.DeepEqual(whole, &next) {
			t.Fatalf("step %d: the snapshot changed on the way", step)
		}
		if quiet := change > 3 && step > 0; quiet && (size > quietBytes || whole.Parameters != received.Parameters) {
			t.Fatalf("step %d: no change took %d bytes, or moved the parameters", step, size)
		}
		sent, received = &next, whole
	}
}
