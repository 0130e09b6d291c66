package design

import (
	"encoding/json"
	"fmt"
	"image/color"
	"io"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"falconer/cmd/internal/usage"
	"falconer/core/claw/linkage"
	"falconer/core/geom"
	"falconer/tui/drawing"
)

// The output fits a terminal of 80 by 24 with a line left for the prompt.
const clawColumns, clawRows = 64, 23

var clawColours = [...]color.Color{
	drawing.InkPerch:     lipgloss.Yellow,
	drawing.InkRib:       lipgloss.BrightBlack,
	drawing.InkOuterLink: lipgloss.Blue,
	drawing.InkHoberman:  lipgloss.Red,
	drawing.InkPad:       lipgloss.Green,
}

type clawInput struct {
	DiameterMM float64 `json:"diameter_mm"`
	LoadKG     float64 `json:"load_kg"`
	Friction   float64 `json:"friction"`
	LeverMM    float64 `json:"lever_mm"`
	Talons     bool    `json:"talons"`
	Pad        string  `json:"pad"`
	Scale      float64 `json:"scale"`
}

type clawReport struct {
	clawInput
	SqueezeN   float64  `json:"squeeze_n"`
	MaxTiltDeg float64  `json:"max_tilt_deg"`
	Warnings   []string `json:"warnings"`
}

func clawCommand() *cobra.Command {
	var (
		input   clawInput
		svgPath string
		asJSON  bool
	)
	command := &cobra.Command{
		Use:     "claw --diameter-mm D --load-kg M",
		Short:   "Work out a claw's squeeze and greatest tilt on a perch, and draw it",
		Example: "  falconer design claw --diameter-mm 40 --load-kg 0.3 --svg claw.svg",
		Args:    noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := require(command, "diameter-mm", "load-kg"); err != nil {
				return err
			}
			result, err := input.solve()
			if err != nil {
				return usage.Wrap(err)
			}
			if svgPath != "" {
				if err := os.WriteFile(svgPath, drawing.ClawSVG(result), 0o644); err != nil {
					return fmt.Errorf("writing the drawing: %w", err)
				}
			}
			if !asJSON {
				return printClaw(command.OutOrStdout(), result)
			}
			return json.NewEncoder(command.OutOrStdout()).Encode(clawReport{
				clawInput:  input,
				SqueezeN:   result.Squeeze,
				MaxTiltDeg: geom.Degrees(result.MaxTilt),
				Warnings:   append([]string{}, result.Warnings...), // a list even when empty
			})
		},
	}
	paper, flags := linkage.Paper(), command.Flags()
	flags.Float64Var(&input.DiameterMM, "diameter-mm", 0, "perch diameter, 30 to 60 times the scale (required)")
	flags.Float64Var(&input.LoadKG, "load-kg", 0, "mass on this one claw (required)")
	flags.Float64Var(&input.Friction, "friction", paper.Friction, "static friction between pad and perch")
	flags.Float64Var(&input.LeverMM, "lever-mm", paper.Lever*millimetresPerMetre, "height of the load above the perch")
	flags.BoolVar(&input.Talons, "talons", false, "fit talons, which double the friction")
	flags.StringVar(&input.Pad, "pad", paper.Pad.String(), "toe pad model: chain or rigid")
	flags.Float64Var(&input.Scale, "scale", paper.Scale, "size relative to the paper's claw")
	flags.StringVar(&svgPath, "svg", "", "also write a full-size drawing to `FILE`")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object and no drawing")
	return command
}

func (in clawInput) solve() (linkage.Result, error) {
	pad, err := linkage.ParsePad(in.Pad)
	if err != nil {
		return linkage.Result{}, err
	}
	return linkage.Solve(linkage.Case{
		Diameter: in.DiameterMM / millimetresPerMetre,
		Load:     in.LoadKG,
		Friction: in.Friction,
		Lever:    in.LeverMM / millimetresPerMetre,
		Scale:    in.Scale,
		Talons:   in.Talons,
		Pad:      pad,
	})
}

func printClaw(out io.Writer, result linkage.Result) error {
	lines := []string{
		fmt.Sprintf("squeeze_n     %.3f", result.Squeeze),
		fmt.Sprintf("max_tilt_deg  %.2f", geom.Degrees(result.MaxTilt)),
	}
	for _, warning := range result.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	canvas := drawing.NewCanvas(clawColumns, clawRows-len(lines))
	drawing.Claw(canvas, result)
	paint := func(ink int, text string) string {
		return lipgloss.NewStyle().Foreground(clawColours[ink]).Render(text)
	}
	for _, row := range canvas.Rows(paint) {
		lines = append(lines, strings.TrimRight(row, " "))
	}
	// This drops the colours where the output is not a terminal.
	_, err := lipgloss.Fprintln(out, strings.Join(lines, "\n"))
	return err
}
