//go:build opencv

package main

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"falconer/core/geom"
	"falconer/core/vision"
	"falconer/drivers/camera/calibration"
	"falconer/drivers/camera/process"
)

// fitLens calibrates a camera from views of the job's chessboard. Of too many it takes an even spread.
func fitLens(job process.ChessboardJob, size image.Point, views [][]vision.Pixel) (fit calibration.Fit, err error) {
	// gocv names the fisheye module's flags only.
	const rationalModel gocv.CalibFlag = 1 << 14
	count := min(len(views), process.MaxViews)
	for i := range count {
		fit.Views = append(fit.Views, calibration.View{Corners: views[i*len(views)/count]})
	}
	boards, seen := boardPoints(job, count), imagePoints(fit.Views)
	defer boards.Close()
	defer seen.Close()
	k, d, rotations, positions := gocv.NewMat(), gocv.NewMat(), gocv.NewMat(), gocv.NewMat()
	defer release(&k, &d, &rotations, &positions)
	switch job.Model {
	case calibration.Equidistant:
		const flags = gocv.CalibRecomputeExtrinsic | gocv.CalibFixSkew
		fit.ErrorPx = gocv.FisheyeCalibrate(boards, seen, size, &k, &d, &rotations, &positions, flags)
	case calibration.Rational:
		fit.ErrorPx = gocv.CalibrateCamera(boards, seen, size, &k, &d, &rotations, &positions, rationalModel)
	default:
		fit.ErrorPx = gocv.CalibrateCamera(boards, seen, size, &k, &d, &rotations, &positions, 0)
	}
	// Reading what a failed call leaves would crash.
	if gocv.LastExceptionError() != nil || !geom.Finite(fit.ErrorPx) || k.Empty() || rotations.Empty() {
		return fit, fmt.Errorf("no %s lens fits these views; take more, tilted and all over the image", job.Model)
	}
	matrix, kErr := k.DataPtrFloat64()
	terms, dErr := d.DataPtrFloat64()
	turns, turnsErr := rotations.DataPtrFloat64()
	if err := errors.Join(kErr, dErr, turnsErr); err != nil {
		return fit, err
	}
	fit.Calibration = calibration.Calibration{
		Width: size.X, Height: size.Y, Model: job.Model,
		FocalU: matrix[0], FocalV: matrix[4], Centre: vision.Pixel{U: matrix[2], V: matrix[5]},
	}
	copy(fit.Calibration.Distortion[:], terms[:job.Model.Terms()])
	for i := range fit.Views {
		tilt := geom.Exp(geom.FromArray([3]float64(turns[3*i:]))).Tilt()
		fit.Views[i].Tilt = min(tilt, math.Pi-tilt) // the board's normal may point either way
	}
	return fit, nil
}

// boardPoints returns the corners on the board, once for each view. Its unit is
// a square, whose size scales the board's distance and nothing of the lens.
func boardPoints(job process.ChessboardJob, views int) gocv.Points3fVector {
	var board []gocv.Point3f
	for i := range job.Columns * job.Rows {
		board = append(board, gocv.NewPoint3f(float32(i%job.Columns), float32(i/job.Columns), 0))
	}
	return gocv.NewPoints3fVectorFromPoints(slices.Repeat([][]gocv.Point3f{board}, views))
}

func imagePoints(views []calibration.View) gocv.Points2fVector {
	points := make([][]gocv.Point2f, len(views))
	for i, view := range views {
		for _, corner := range view.Corners {
			points[i] = append(points[i], gocv.NewPoint2f(float32(corner.U), float32(corner.V)))
		}
	}
	return gocv.NewPoints2fVectorFromPoints(points)
}
