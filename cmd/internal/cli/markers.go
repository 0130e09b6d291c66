package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/sheets"
	"falconer/cmd/internal/statedir"
	"falconer/cmd/internal/usage"
	"falconer/configs"
	"falconer/core/profile"
)

// markerSheets is the flags of `markers`.
type markerSheets struct {
	choice
	box, board, paper, out string
	force                  bool
}

func markersCommand() *cobra.Command {
	var m markerSheets
	command := &cobra.Command{
		Use:   "markers [parcel|perch|chessboard]",
		Short: "Write true-size sheets of markers, or a chessboard, as PDF",
		Args:  arguments(0, 1),
		RunE:  withState(m.run),
	}
	m.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&m.box, "box-mm", "", "the box, as `LENGTHxWIDTHxHEIGHT`; the jaws close across its width (default the profile's)")
	flags.StringVar(&m.board, "board", usualBoard, "the chessboard's inner corners, as `COLUMNSxROWS`")
	flags.StringVar(&m.paper, "paper", "a4", "the paper's `SIZE`: a4 or letter")
	flags.StringVar(&m.out, "out", "", "the `FILE` to write (default parcel.pdf, perch.pdf or chessboard.pdf)")
	flags.BoolVar(&m.force, "force", false, "replace that file")
	return command
}

func (m *markerSheets) run(command *cobra.Command, state statedir.Dir, args []string) error {
	stored, _, err := m.load(state)
	if err != nil {
		return err
	}
	target, err := m.target(command, args, stored)
	if err != nil {
		return err
	}
	printed := *stored
	set, err := m.lay(target, &printed)
	if err != nil {
		return usage.Wrap(err)
	}
	path := cmp.Or(m.out, target+".pdf")
	if _, err := os.Lstat(path); err == nil && !m.force {
		return usage.Errorf("%s exists already; name another with --out, or add --force", path)
	}
	var pages int
	err = writeWhole(path, func(file io.Writer) (err error) {
		pages, err = set.Write(file)
		return err
	})
	if err != nil {
		return err
	}
	out := command.OutOrStdout()
	fmt.Fprintf(out, "Wrote %s (pages: %d). Print it at 100%% on matt paper, and check its ruler.\n", path, pages)
	if writeChanges(out, stored.Parcel, printed.Parcel) {
		if err := printed.Validate(); err != nil {
			warn(command, fmt.Errorf("this vehicle cannot take that box: %w", err))
		}
	}
	return nil
}

// target returns what to print, which by default is what the vehicle looks for.
func (m *markerSheets) target(command *cobra.Command, args []string, p *profile.Profile) (string, error) {
	target := "parcel"
	switch {
	case len(args) > 0:
		target = strings.ToLower(args[0])
	case p.Claw.Fitted && !p.Gripper.Fitted && m.box == "":
		target = "perch"
	}
	switch targets := []string{"parcel", "perch", "chessboard"}; {
	case !slices.Contains(targets, target):
		return "", usage.Errorf("no sheets for %q; %s", target, configs.Suggest(target, targets))
	case command.Flags().Changed("box-mm") && target != "parcel":
		return "", usage.Errorf("--box-mm is for falconer markers parcel")
	case command.Flags().Changed("board") && target != "chessboard":
		return "", usage.Errorf("--board is for falconer markers chessboard")
	}
	return target, nil
}

// lay returns a target's sheets, and changes the profile's parcel to the one printed.
func (m *markerSheets) lay(target string, p *profile.Profile) (sheets.Set, error) {
	paper, err := sheets.ParsePaper(m.paper)
	if err != nil {
		return sheets.Set{}, fmt.Errorf("--paper: %w", err)
	}
	switch target {
	case "perch":
		return sheets.Perch(p, paper)
	case "chessboard":
		columns, rows, err := parseBoard(m.board)
		if err != nil {
			return sheets.Set{}, err
		}
		return sheets.Chessboard(columns, rows, paper)
	}
	if m.box != "" {
		if err := parseBox(m.box, &p.Parcel); err != nil {
			return sheets.Set{}, err
		}
	}
	p.Parcel.Markers = p.Parcel.FittingRow()
	return sheets.Parcel(p, paper)
}

func parseBox(text string, box *profile.Parcel) error {
	const leastMm, mostMm = 10, 1000
	parts := strings.Split(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	if len(parts) != 3 {
		return fmt.Errorf("--box-mm needs length, width and height, as in 160x128x100, not %q", text)
	}
	names := []string{"length", "width", "height"}
	for i, metres := range []*float64{&box.LengthM, &box.WidthM, &box.HeightM} {
		mm, err := strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		if err != nil || !(mm >= leastMm && mm <= mostMm) {
			return fmt.Errorf("--box-mm: the %s must be from %d to %d millimetres, not %q", names[i], leastMm, mostMm, parts[i])
		}
		*metres = mm / 1000
	}
	return nil
}

// writeChanges gives the profile lines for the printed box, unless it is the stored one.
func writeChanges(out io.Writer, stored, printed profile.Parcel) (differs bool) {
	const rounding = 1e-9 // m
	row := printed.Markers
	sameRow := row.SizeM == stored.Markers.SizeM && slices.Equal(row.OffsetsM, stored.Markers.OffsetsM)
	if sameRow && stored.Dimensions().Sub(printed.Dimensions()).Norm() < rounding {
		return false
	}
	fmt.Fprintf(out, "\nThese sheets differ from the profile. Before flying to this box, set:\n\n")
	fmt.Fprintf(out, "[parcel]\nlength_m = %.6g\nwidth_m = %.6g\nheight_m = %.6g\n", printed.LengthM, printed.WidthM, printed.HeightM)
	if !sameRow {
		offsets := strings.ReplaceAll(fmt.Sprint(row.OffsetsM), " ", ", ")
		fmt.Fprintf(out, "\n[parcel.markers]\nsize_m = %g\noffsets_m = %s\n", row.SizeM, offsets)
	}
	return true
}
