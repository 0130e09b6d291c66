package main

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/prometheus/procfs"

	"falconer/core/testkit"
)

// peerVariable holds the command that starts MAVProxy, less its --master.
const peerVariable = "FALCONER_MAVPROXY"

// BenchmarkBesideMAVProxy flies the tour against the simulator's own process,
// recording, with a console attached. MAVProxy meanwhile listens to a copy of the
// autopilot's stream, and the station pays for making that copy too.
func BenchmarkBesideMAVProxy(b *testing.B) {
	const settling, span, mostShare = 15 * time.Second, time.Minute, 0.5
	peerCommand := strings.Fields(os.Getenv(peerVariable))
	if len(peerCommand) == 0 {
		b.Skip("needs MAVProxy's command in $" + peerVariable)
	}
	c := newComputer(b)
	free := testkit.Must(net.ListenPacket("udp", "127.0.0.1:0"))
	address := free.LocalAddr().String()
	_ = free.Close()
	config := c.start("sim --mission tour", `falconer --config (\S+)\n`)
	c.serve("--config " + config + " --set autopilot.forward=udpout://" + address)
	peer := c.startPeer(peerCommand, address)

	c.arm()
	c.run("ctl auto")
	command := c.command(b.Context(), program)
	master := testkit.Must(pty.StartWithSize(command, &large))
	b.Cleanup(func() { _ = command.Wait() })
	console := newTerminal(b, large, master, master, master.Close)
	console.await("FLYING")
	time.Sleep(settling)

	costs := costsOver(span, c.stationProcess(), testkit.Must(procfs.NewProc(command.Process.Pid)), peer)
	if status := c.status(); !status.Flying || status.Run == "" || len(status.Consoles) != 1 {
		b.Errorf("the station is not flying, recording and watched: %+v", status.Status)
	}
	b.ReportMetric(0, "ns/op")
	for i, name := range []string{"station", "console", "peer"} {
		b.ReportMetric(costs[i].corePct, name+"-%core")
		b.ReportMetric(costs[i].residentMB, name+"-MB")
	}
	cpuShare, memoryShare := costs[0].corePct/costs[2].corePct, costs[0].residentMB/costs[2].residentMB
	b.ReportMetric(cpuShare, "cpu-share")
	b.ReportMetric(memoryShare, "memory-share")
	if cpuShare > mostShare || memoryShare > mostShare {
		b.Errorf("the station takes over %g of what the peer does: %+v against %+v", mostShare, costs[0], costs[2])
	}
	c.run("ctl stop-motors --yes --take")
}

// startPeer returns once MAVProxy has heard the vehicle.
func (c computer) startPeer(words []string, address string) procfs.Proc {
	output := testkit.Must(os.Create(filepath.Join(c.TempDir(), "output")))
	defer func() { _ = output.Close() }()
	// Of the default modules, terrain would download maps and adsb needs an imaging library.
	const modules = "log,signing,wp,rally,fence,ftp,param,relay,tuneopt,arm,mode,calibration,rc,auxopt,misc,cmdlong,battery,output,layout"
	words = append(words, "--non-interactive", "--default-modules="+modules, "--master=udpin:"+address)
	command := c.command(c.Context(), words[0], words[1:]...)
	command.Env = append(os.Environ(), "HOME="+string(c.state), "PYTHONUNBUFFERED=1")
	command.Stdout, command.Stderr = output, output
	command.Cancel = func() error { return command.Process.Kill() }
	testkit.Check(c, command.Start())
	c.Cleanup(func() { _ = command.Wait() })
	printed := func() string { return string(testkit.Must(os.ReadFile(output.Name()))) }
	if !eventually(func() bool { return strings.Contains(printed(), "online system") }) {
		c.Fatalf("MAVProxy heard no vehicle:\n%s", printed())
	}
	return testkit.Must(procfs.NewProc(command.Process.Pid))
}

// cost is what one process takes, without its children.
type cost struct{ corePct, residentMB float64 }

// costsOver watches processes side by side. Memory is as it stands at the end.
func costsOver(span time.Duration, processes ...procfs.Proc) []cost {
	var before []float64
	for _, process := range processes {
		before = append(before, testkit.Must(process.Stat()).CPUTime())
	}
	time.Sleep(span)
	var costs []cost
	for i, process := range processes {
		after := testkit.Must(process.Stat())
		costs = append(costs, cost{
			corePct:    100 * (after.CPUTime() - before[i]) / span.Seconds(),
			residentMB: float64(after.ResidentMemory()) / 1e6,
		})
	}
	return costs
}
