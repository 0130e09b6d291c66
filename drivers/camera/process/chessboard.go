package process

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"falconer/drivers/camera/calibration"
)

// ChessboardNews is one line of what `falconer-camera calibrate` writes.
type ChessboardNews struct {
	Progress string           `json:",omitempty"`
	Fit      *calibration.Fit `json:",omitempty"` // in the last line
}

// Calibrate has the program find a chessboard in a source's images and fit a calibration to it.
func Calibrate(ctx context.Context, program string, job ChessboardJob, progress func(string)) (calibration.Fit, error) {
	command := newCommand(ctx, program, "calibrate", job)
	var lastWords tail
	command.Stderr = &lastWords
	_, inputErr := command.StdinPipe() // it stays open until Wait
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return calibration.Fit{}, err
	}
	if err := command.Start(); err != nil {
		return calibration.Fit{}, err
	}
	fit := readNews(output, progress)
	switch err := command.Wait(); {
	case ctx.Err() != nil:
		return calibration.Fit{}, ctx.Err()
	case err != nil || fit == nil:
		return calibration.Fit{}, fmt.Errorf("%s: %s", Name, lastWords.reason(command.ProcessState))
	}
	return *fit, nil
}

// readNews reads to the end, and returns the fit if there was one.
func readNews(output io.Reader, progress func(string)) (fit *calibration.Fit) {
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return fit
		}
		var news ChessboardNews
		switch err := json.Unmarshal(line, &news); {
		case err != nil: // OpenCV logs here too
		case news.Fit != nil:
			fit = news.Fit
		default:
			progress(news.Progress)
		}
	}
}
