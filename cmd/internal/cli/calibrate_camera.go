package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/usage"
	"falconer/drivers/camera/calibration"
	"falconer/drivers/camera/process"
)

// cameraCalibration is the flags of `calibrate camera`.
type cameraCalibration struct {
	board, size, model, out string
	views                   int
	force                   bool
}

func calibrateCameraCommand() *cobra.Command {
	var c cameraCalibration
	command := &cobra.Command{
		Use:   "camera DEVICE|VIDEO|FOLDER",
		Short: "Calibrate a camera from pictures of a chessboard",
		Args:  arguments(1, 1),
		RunE:  c.run,
	}
	flags := command.Flags()
	flags.StringVar(&c.board, "board", usualBoard, "the board's inner corners, as `COLUMNSxROWS`")
	flags.StringVar(&c.model, "model", string(calibration.PlumbBob),
		"the lens's `MODEL`: plumb_bob, rational_polynomial, or equidistant for a fisheye")
	flags.StringVar(&c.size, "size", "800x600", "the image to ask of a device, as `WIDTHxHEIGHT`")
	flags.IntVar(&c.views, "views", 25, "how many views to collect from a device, `N`")
	flags.StringVar(&c.out, "out", "camera.yaml", "the `FILE` to write")
	flags.BoolVar(&c.force, "force", false, "replace that file, and save even a poor calibration")
	return command
}

func (c *cameraCalibration) run(command *cobra.Command, args []string) error {
	job, err := c.job(args[0])
	if err != nil {
		return usage.Wrap(err)
	}
	program, err := process.Find()
	if err != nil {
		return err
	}
	ctx, stop := interruptible(command)
	defer stop()
	progress := command.ErrOrStderr()
	fmt.Fprintln(progress, "Looking for the board. It must be seen near and far, tilted, and in every corner of the image.")
	fit, err := process.Calibrate(ctx, program, job, func(news string) { fmt.Fprintln(progress, " ", news) })
	if err != nil {
		return err
	}
	out := command.OutOrStdout()
	writeFit(out, fit)
	if len(fit.Doubts()) > 0 && !c.force {
		return fmt.Errorf("this calibration is too poor to fly with, so %s was not written; --force writes it", c.out)
	}
	err = writeText(c.out, fmt.Sprintf("%sreprojection_error_px: %.3f\n", fit.Calibration.Encode(), fit.ErrorPx))
	if err == nil {
		fmt.Fprintf(out, "Wrote %s. Name it as calibration in the profile's [camera] or [torch_camera].\n", c.out)
	}
	return err
}

// job checks all that it can before the user starts waving a board.
func (c *cameraCalibration) job(source string) (job process.ChessboardJob, err error) {
	job.Source, job.Views = source, c.views
	if job.Columns, job.Rows, err = parseBoard(c.board); err != nil {
		return job, err
	}
	if job.Width, job.Height, err = parsePair("--size", c.size, 16, 8192); err != nil {
		return job, err
	}
	if job.Model, err = calibration.ParseModel(c.model); err != nil {
		return job, err
	}
	if c.views < process.MinViews || c.views > process.MaxViews {
		return job, usage.Errorf("--views must be from %d to %d, not %d", process.MinViews, process.MaxViews, c.views)
	}
	if _, err := os.Stat(c.out); err == nil && !c.force {
		return job, usage.Errorf("%s exists already; name another with --out, or add --force", c.out)
	}
	if _, err := os.Stat(filepath.Dir(c.out)); err != nil {
		return job, err
	}
	_, err = os.Stat(source)
	return job, err
}

const usualBoard = "9x6"

func parseBoard(text string) (columns, rows int, err error) { return parsePair("--board", text, 3, 50) }

func parsePair(flag, text string, least, most int) (first, second int, err error) {
	left, right, _ := strings.Cut(strings.ToLower(text), "x")
	first, firstErr := strconv.Atoi(strings.TrimSpace(left))
	second, secondErr := strconv.Atoi(strings.TrimSpace(right))
	if firstErr != nil || secondErr != nil || min(first, second) < least || max(first, second) > most {
		return 0, 0, usage.Errorf("%s needs two numbers from %d to %d with an x between, not %q", flag, least, most, text)
	}
	return first, second, nil
}

func writeFit(out io.Writer, fit calibration.Fit) {
	c := fit.Calibration
	fmt.Fprintf(out, "%dx%d, %s, from %d views\n", c.Width, c.Height, c.Model, len(fit.Views))
	fmt.Fprintf(out, "  focal length        %.1f, %.1f px\n", c.FocalU, c.FocalV)
	fmt.Fprintf(out, "  centre              %.1f, %.1f px\n", c.Centre.U, c.Centre.V)
	fmt.Fprintf(out, "  reprojection error  %.2f px rms\n", fit.ErrorPx)
	fmt.Fprintf(out, "  coverage            %.0f%% of the image\n", 100*fit.Coverage())
	for _, doubt := range fit.Doubts() {
		fmt.Fprintln(out, "Problem:", doubt)
	}
}
