package logs

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"flag"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"falconer/core/testkit"
)

var allRecordings = flag.Bool("all-tlogs", false, "compare every telemetry log with pymavlink, not a sample")

func countsOf(counts []Count) map[string]uint64 {
	byName := map[string]uint64{}
	for _, count := range counts {
		byName[count.Name] = count.Count
	}
	return byName
}

// mcapFindings is what testdata/read.mjs prints.
type mcapFindings struct {
	Counts                                 map[string]uint64
	Indexed, Chunks, Checksums, Schemaless uint64
	Note                                   string
}

func readWithNode(t *testing.T, path string) (found mcapFindings, err error) {
	t.Helper()
	cache, _ := os.UserCacheDir()
	node := exec.CommandContext(t.Context(), "node", "--input-type=module")
	node.Dir, node.Env = filepath.Join(cache, "falconer-ci", "mcap-core"), append(os.Environ(), "MCAP_FILE="+path)
	_, err = os.Stat(filepath.Join(node.Dir, "node_modules"))
	testkit.NeedTool(t, err)
	node.Stdin = bytes.NewReader(readFile(t, "testdata/read.mjs"))
	output, err := node.CombinedOutput()
	if err != nil {
		t.Logf("%.400s", output)
		return found, err
	}
	return found, json.Unmarshal(output, &found)
}

func TestMcapCoreReadsRecordedAndExportedLogsWithChecksums(t *testing.T) {
	dir := t.TempDir()
	recorded := busyFlight(dir, 12*time.Second).end(t, dir)
	found, err := readWithNode(t, recorded)
	if want := countsOf(summarize(t, recorded).Streams); err != nil || !maps.Equal(found.Counts, want) || found.Checksums != 1 {
		t.Errorf("recorded: %+v, %v; want %v", found, err, want)
	}

	testkit.Check(t, os.Truncate(recorded, open(t, recorded).SizeBytes-50_001))
	_, err = Revise(recorded, func(r *Review) { r.Note = "cut" })
	testkit.Check(t, err)
	exported, want := exportAs(t, recorded, "x.mcap", asMCAP), countsOf(summarize(t, recorded).Streams)
	var total uint64
	for _, count := range want {
		total += count
	}
	found, err = readWithNode(t, exported)
	if err != nil || !maps.Equal(found.Counts, want) || found.Indexed != total || found.Chunks < 2 ||
		found.Checksums != found.Chunks+1 || found.Schemaless != 0 || found.Note != "cut" {
		t.Errorf("exported: %+v, %v; want %v", found, err, want)
	}

	testkit.Check(t, os.WriteFile(exported, bytes.Replace(readFile(t, exported), []byte("offboard"), []byte("offbeard"), 1), 0o644))
	if _, err := readWithNode(t, exported); err == nil {
		t.Error("a changed byte passed the checksums")
	}
}

func TestPublicTlogsHavePymavlinksCounts(t *testing.T) {
	var expected struct {
		Files map[string]struct {
			ByType  map[string]uint64 `json:"by_type"`
			BadData uint64            `json:"bad_data"`
			FirstUs int64             `json:"first_time_us"`
		}
	}
	testkit.Check(t, json.Unmarshal(readFile(t, testkit.Data(t, "public-tlogs/expected.json")), &expected))
	if len(expected.Files) == 0 {
		t.Fatal("no files are expected")
	}
	for name, want := range expected.Files {
		got := summarize(t, testkit.Data(t, "public-tlogs/"+name))
		if !maps.Equal(countsOf(got.MAVLink), want.ByType) || got.Skipped != (Skipped{Damaged: want.BadData}) || got.Start.UnixMicro() != want.FirstUs {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
}

func needPymavlink(t testing.TB) {
	t.Helper()
	if exec.CommandContext(t.Context(), "python3", "-c", "import pymavlink").Run() != nil {
		t.Skip("pymavlink is not on PYTHONPATH")
	}
}

// compareWithPymavlink checks each type's count, and every number of its last message.
func compareWithPymavlink(t *testing.T, path string) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "python3", "testdata/dump.py", path).Output()
	testkit.Check(t, err)
	var theirs struct {
		Counts map[string]uint64
		Last   map[string]map[string]float64
	}
	testkit.Check(t, json.Unmarshal(output, &theirs))
	ours := summarize(t, path)
	counts, skipped := countsOf(ours.MAVLink), Skipped{}
	tables, compared := exportAs(t, path, "csv", asCSV), 0
	for name, count := range theirs.Counts {
		switch {
		case name == "BAD_DATA":
			skipped.Damaged = count
		case strings.HasPrefix(name, "UNKNOWN_"):
			skipped.Unknown += count
		case counts[name] != count:
			t.Errorf("%d of %s, and pymavlink has %d", counts[name], name, count)
		default:
			compared += compareLastRow(t, filepath.Join(tables, name+".csv"), theirs.Last[name])
		}
		delete(counts, name)
	}
	// Our definitions are newer, and name some of what pymavlink cannot.
	for _, count := range counts {
		ours.Unknown += count
	}
	if ours.Skipped != skipped || compared == 0 {
		t.Errorf("skipped %+v, and pymavlink %+v; %d values compared", ours.Skipped, skipped, compared)
	}
	t.Logf("%d values agree; only Falconer knows %v", compared, counts)
}

func compareLastRow(t *testing.T, path string, theirs map[string]float64) (compared int) {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(readFile(t, path))).ReadAll()
	testkit.Check(t, err)
	for name, want := range theirs {
		// The definitions differ in a few extension fields.
		if at := slices.Index(rows[0], name); at >= 0 {
			compared++
			got, err := strconv.ParseFloat(rows[len(rows)-1][at], 64)
			if err != nil || math.Abs(got-want) > 1e-5 && (name == "unix_s" || float32(got) != float32(want)) {
				t.Errorf("%s: %s is %v, and pymavlink has %v", filepath.Base(path), name, got, want)
			}
		}
	}
	return compared
}

func TestPymavlinkReadsOurTlog(t *testing.T) {
	needPymavlink(t)
	dir := t.TempDir()
	path := exportAs(t, busyFlight(dir, time.Second).end(t, dir), "run.tlog", asTlog)
	compareWithPymavlink(t, path)
	if counts := countsOf(summarize(t, path).MAVLink); len(counts) != 3 || counts["ATTITUDE"] != 100 {
		t.Errorf("the tlog has %v", counts)
	}
}

func TestTlogsReadAsPymavlinkReadsThem(t *testing.T) {
	needPymavlink(t)
	paths := []string{testkit.Data(t, "autopilot-recordings/px4-refusals.tlog"), testkit.Data(t, "public-tlogs/px4-v1-bench.tlog")}
	if *allRecordings {
		paths, _ = filepath.Glob(testkit.Data(t, ".") + "/*/*.tlog")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { compareWithPymavlink(t, path) })
	}
}
