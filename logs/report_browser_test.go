package logs

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"falconer/core/testkit"
)

// inspector shows a page at a phone's and a desk's width, and writes down what the browser made of it.
const inspector = `<!doctype html><meta charset="utf-8">
<iframe width="360" srcdoc="%[1]s"></iframe><iframe width="1200" srcdoc="%[1]s"></iframe><pre id="seen"></pre>
<script>
onload = () => seen.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const drawn = path => {
    const line = path.getBoundingClientRect(), box = path.closest(".frame").getBoundingClientRect();
    return box.width > 200 && box.height > 100 && line.left >= box.left - 2 && line.right <= box.right + 2 &&
      line.top >= box.top - 2 && line.bottom <= box.bottom + 2 && line.width + line.height > 0 &&
      frame.contentWindow.getComputedStyle(path).stroke != "none";
  };
  return {
    Overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    Outside: all("script, link, img, [src], [href]").length + frame.contentWindow.performance.getEntriesByType("resource").length,
    Plots: all("figure").filter(figure => [...figure.querySelectorAll("path")].every(drawn)).length,
    Flags: all(".flag").map(flag => flag.innerText),
    Text: Object.fromEntries(all("section[id]").map(section => [section.id, section.innerText])),
  };
}));
</script>`

// rendering is what the inspector saw at one width.
type rendering struct {
	Overflow int // pixels
	Outside  int // scripts, and references to other files
	Plots    int // whose every line shows within its frame
	Flags    []string
	Text     map[string]string // by section
}

func render(t *testing.T, page []byte) (renderings []rendering) {
	browser, err := exec.LookPath("chromium")
	testkit.NeedTool(t, err)
	dir := t.TempDir()
	path := filepath.Join(dir, "inspector.html")
	testkit.Check(t, os.WriteFile(path, fmt.Appendf(nil, inspector, html.EscapeString(string(page))), 0o644))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, browser, append(args, "file://"+path)...)
	var complaints strings.Builder
	command.Stderr = &complaints
	document, err := command.Output()
	seen := regexp.MustCompile(`<pre id="seen">(.+)</pre>`).FindSubmatch(document)
	if err != nil || seen == nil {
		t.Fatalf("chromium saw nothing: %v\n%s", err, &complaints)
	}
	testkit.Check(t, json.Unmarshal([]byte(html.UnescapeString(string(seen[1]))), &renderings))
	return renderings
}

func TestAReportRendersOfflineAndNotesStayText(t *testing.T) {
	path := plantedTour(t, testHeader(time.Unix(100, 0)))
	_, err := Revise(path, func(review *Review) { *review = Review{Verdict: Failure, Note: awkward + strings.Repeat("w", 200)} })
	testkit.Check(t, err)
	renderings := render(t, stream(t, path, asHTML))
	if len(renderings) != 2 {
		t.Fatalf("saw %v", renderings)
	}
	for _, seen := range renderings {
		if seen.Overflow != 0 || seen.Outside != 0 || seen.Plots != 16 || !slices.Equal(seen.Flags, []string{"Simulated", "No true time"}) {
			t.Errorf("saw %+v", seen)
		}
		for _, section := range []string{"result", "alarms", "notes", "phases"} {
			if !strings.Contains(seen.Text[section], awkward) {
				t.Errorf("%s reads %q", section, seen.Text[section])
			}
		}
		if result := seen.Text["result"]; !strings.HasPrefix(result, "Failure") || !strings.Contains(result, "complete") {
			t.Errorf("the verdict should lead, and the outcome follow: %q", result)
		}
	}
}
