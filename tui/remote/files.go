package remote

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/pkg/sftp"
)

const filesSubsystem = "sftp"

// maxOpenFiles bounds what one session holds open, since the station needs descriptors too.
const maxOpenFiles = 16

// archive is a read-only tree for SFTP whose top holds only the named folders.
// It shows regular files and folders, and follows no link out of them.
type archive struct {
	folders map[string]string // the real path, by name
	open    slots
}

// serveFiles speaks SFTP until the client has finished.
func serveFiles(channel io.ReadWriteCloser, options Options) error {
	folders := map[string]string{"runs": options.RunsDir, "exports": options.ExportDir}
	a := archive{folders: folders, open: make(slots, maxOpenFiles)}
	err := sftp.NewRequestServer(channel, sftp.Handlers{FileGet: a, FileList: a, FilePut: a, FileCmd: a}).Serve()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (archive) Filewrite(*sftp.Request) (io.WriterAt, error) {
	return nil, sftp.ErrSSHFxPermissionDenied
}

func (archive) Filecmd(*sftp.Request) error { return sftp.ErrSSHFxPermissionDenied }

// split returns the top folder that a client's path lies in, and the rest of it.
func split(name string) (folder, rest string) {
	folder, rest, _ = strings.Cut(path.Clean("/" + name)[1:], "/")
	return folder, path.Clean(rest)
}

// openFile opens a regular file or a folder. Its errors name no real path.
func (a archive) openFile(name string) (*os.File, fs.FileInfo, error) {
	folder, rest := split(name)
	if a.folders[folder] == "" {
		return nil, nil, sftp.ErrSSHFxNoSuchFile
	}
	root, err := os.OpenRoot(a.folders[folder])
	if err != nil {
		return nil, nil, sftp.ErrSSHFxNoSuchFile
	}
	defer func() { _ = root.Close() }()
	// Opening a named pipe would otherwise wait for a writer.
	file, err := root.OpenFile(rest, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, sftp.ErrSSHFxNoSuchFile
	}
	info, err := file.Stat()
	if err != nil || !shown(info) {
		_ = file.Close()
		return nil, nil, sftp.ErrSSHFxNoSuchFile
	}
	return file, info, nil
}

func shown(info fs.FileInfo) bool { return info.IsDir() || info.Mode().IsRegular() }

func (a archive) Fileread(request *sftp.Request) (io.ReaderAt, error) {
	file, info, err := a.openFile(request.Filepath)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errors.Join(errors.New("that is a folder; fetch it with -r"), file.Close())
	}
	if !a.open.take() {
		return nil, errors.Join(errTooManyOpen, file.Close())
	}
	return download{file, a.open}, nil
}

var errTooManyOpen = errors.New("too many files are open")

// download is an open file that holds a slot.
type download struct {
	*os.File
	open slots
}

func (d download) Close() error {
	d.open.release()
	return d.File.Close()
}

func (a archive) Filelist(request *sftp.Request) (sftp.ListerAt, error) {
	switch request.Method {
	case "Stat":
		info, err := a.stat(request.Filepath)
		return listing{info}, err
	case "List":
		entries, err := a.list(request.Filepath)
		if err != nil {
			return nil, err
		}
		if !a.open.take() {
			return nil, errTooManyOpen
		}
		return openListing{entries, a.open}, nil
	}
	return nil, sftp.ErrSSHFxOpUnsupported
}

// topmost reports whether a path is the top or one of its folders, which exist even before the first run.
func (a archive) topmost(name string) bool {
	folder, rest := split(name)
	return folder == "" || rest == "." && a.folders[folder] != ""
}

func (a archive) stat(name string) (fs.FileInfo, error) {
	if a.topmost(name) {
		return topFolder(path.Base(name)), nil
	}
	file, info, err := a.openFile(name)
	if err != nil {
		return nil, err
	}
	return info, file.Close()
}

func (a archive) list(name string) (listing, error) {
	var entries listing
	if folder, _ := split(name); folder == "" {
		for folder := range a.folders {
			entries = append(entries, topFolder(folder))
		}
		return entries, nil
	}
	file, _, err := a.openFile(name)
	if err != nil {
		if a.topmost(name) {
			return nil, nil
		}
		return nil, err
	}
	defer func() { _ = file.Close() }()
	all, err := file.Readdir(0)
	if err != nil {
		return nil, sftp.ErrSSHFxFailure
	}
	for _, info := range all {
		if shown(info) {
			entries = append(entries, info)
		}
	}
	return entries, nil
}

type listing []fs.FileInfo

func (l listing) ListAt(into []fs.FileInfo, offset int64) (int, error) {
	count := copy(into, l[min(offset, int64(len(l))):])
	if count < len(into) {
		return count, io.EOF
	}
	return count, nil
}

// openListing is a listing that holds a slot.
type openListing struct {
	listing
	open slots
}

func (l openListing) Close() error {
	l.open.release()
	return nil
}

// topFolder is the entry of a folder by that name. Clients give their copy its mode, so it is writable.
type topFolder string

func (f topFolder) Name() string     { return string(f) }
func (topFolder) Size() int64        { return 0 }
func (topFolder) Mode() fs.FileMode  { return fs.ModeDir | 0o755 }
func (topFolder) ModTime() time.Time { return time.Now() }
func (topFolder) IsDir() bool        { return true }
func (topFolder) Sys() any           { return nil }
