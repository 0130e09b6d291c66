package main

// These tests need no OpenCV: they start from the corners that it once found in some photographs.

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"falconer/core/device"
	"falconer/core/geom"
	"falconer/core/testkit"
	"falconer/core/vision"
	"falconer/drivers/camera/calibration"
)

type openCVPose struct{ Rvec, Tvec [3]float64 }

func (p openCVPose) pose() geom.Pose {
	return geom.Pose{Rotation: geom.Exp(geom.FromArray(p.Rvec)), Position: geom.FromArray(p.Tvec)}
}

type openCVMarker struct {
	ID           int
	Corners      []float64
	ObjectPoints []float64   `json:"object_points"`
	Pose         *openCVPose `json:"pose_iterative"`
}

// photo is what OpenCV found in one photograph.
type photo struct {
	Image, Dictionary string
	Size              [2]int
	K                 [9]float64
	D                 [8]float64
	Markers           []openCVMarker
	Board             struct {
		Markers []openCVMarker
		Pose    *openCVPose `json:"pose_iterative"`
	}
}

func publicVision(t testing.TB, name string) string { return testkit.Data(t, "public-vision", name) }

func photos(t *testing.T) []photo {
	var expected struct{ Images []photo }
	testkit.Check(t, json.Unmarshal(testkit.Must(os.ReadFile(publicVision(t, "expected.json"))), &expected))
	return expected.Images
}

func (p photo) calibration() calibration.Calibration {
	return calibration.Calibration{FocalU: p.K[0], FocalV: p.K[4], Centre: vision.Pixel{U: p.K[2], V: p.K[5]}, Distortion: p.D}
}

func (p photo) pinhole() vision.Lens {
	return vision.Lens{Width: p.Size[0], Height: p.Size[1], Focal: p.K[0], Centre: p.calibration().Centre}
}

// pose is that of the board or the lone marker, and nil if the photograph has neither.
func (p photo) pose() *openCVPose { return cmp.Or(p.Board.Pose, p.Markers[0].Pose) }

func (p photo) markers() (markers []device.Marker) {
	for _, m := range p.Markers {
		marker := device.Marker{ID: m.ID}
		for i := range marker.Corners {
			marker.Corners[i] = vision.Pixel{U: m.Corners[2*i], V: m.Corners[2*i+1]}
		}
		markers = append(markers, marker)
	}
	return markers
}

// matches pairs the markers' corners with their places on the print, as seen and as the pinhole would see them.
func (p photo) matches(markers []device.Marker) (seen, ideal []vision.Match) {
	for _, marker := range markers {
		for _, printed := range slices.Concat(p.Markers, p.Board.Markers) {
			if printed.ID != marker.ID || printed.ObjectPoints == nil {
				continue
			}
			for i, corner := range marker.Corners {
				point := geom.FromArray([3]float64(printed.ObjectPoints[3*i:]))
				undistorted, _ := p.calibration().Undistort(corner, p.pinhole())
				seen = append(seen, vision.Match{Model: point, Image: corner})
				ideal = append(ideal, vision.Match{Model: point, Image: undistorted})
			}
		}
	}
	return seen, ideal
}

// locateSpoiled gives a Body a photograph's markers, with a duplicate beside
// the first. OpenCV's boards lie in the plane z = 0, either way up.
func locateSpoiled(t *testing.T, lens vision.Lens, matches []vision.Match, want geom.Pose) geom.Pose {
	t.Helper()
	toBoard := geom.FromForward(matches[0].Model.Sub(matches[3].Model), matches[1].Model.Sub(matches[0].Model))
	var squares []vision.Square
	for marker := range slices.Chunk(matches, 4) {
		centre, size := marker[0].Model.Toward(marker[2].Model, 0.5), marker[1].Model.Sub(marker[0].Model).Norm()
		squares = append(squares, vision.Square{ID: len(squares), Centre: toBoard.Unapply(centre), Size: size})
	}
	body := vision.NewBody(lens, squares)
	var duplicate [4]vision.Pixel
	for i := range duplicate {
		duplicate[i] = vision.Pixel{U: matches[i].Image.U + 200, V: matches[i].Image.V}
	}
	body.Add(0, duplicate)
	for id := range squares {
		m := matches[4*id:]
		body.Add(id, [4]vision.Pixel{m[0].Image, m[1].Image, m[2].Image, m[3].Image})
	}
	want.Rotation = want.Rotation.Mul(toBoard)
	fix, markers, err := body.Locate(vision.Prior{Down: want.Rotation.Column(2), Pose: want, Tracked: true})
	if err != nil || markers != len(squares) {
		t.Errorf("%d of %d markers, %v", markers, len(squares), err)
	}
	return geom.Pose{Rotation: fix.Pose.Rotation.Mul(toBoard.Transpose()), Position: fix.Pose.Position}
}

func TestSolveAgreesWithOpenCVOnPhotographs(t *testing.T) {
	posed := slices.DeleteFunc(photos(t), func(p photo) bool { return p.pose() == nil })
	if len(posed) == 0 {
		t.Fatal("no photograph has a pose")
	}
	for _, p := range posed {
		want := p.pose().pose()
		_, matches := p.matches(p.markers())
		free := testkit.Must(vision.Solve(p.pinhole(), matches)).Pose
		for _, got := range []geom.Pose{free, locateSpoiled(t, p.pinhole(), matches, want)} {
			miss, turn := got.Position.Sub(want.Position).Norm(), geom.Degrees(got.Rotation.AngleTo(want.Rotation))
			t.Logf("%s: %.3f mm, %.3f°", p.Image, 1000*miss, turn)
			if miss > 0.001*want.Position.Norm() || turn > 0.1 {
				t.Errorf("%s: want agreement to 0.1%% of the range and 0.1°", p.Image)
			}
		}
	}
}
