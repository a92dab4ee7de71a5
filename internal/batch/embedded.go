package batch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// ErrDirInUse means that another process runs its queue in the directory.
var ErrDirInUse = errors.New("another process has its queue there")

type embeddedServer struct {
	server *server.Server
	lock   *flock.Flock
}

func embed(dir string) (*embeddedServer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	e := &embeddedServer{lock: flock.New(filepath.Join(dir, "lock"))}
	locked, err := e.lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("%s: %w", dir, ErrDirInUse)
	}
	if err != nil {
		return nil, err
	}
	e.server, err = server.NewServer(&server.Options{DontListen: true, NoSigs: true, NoLog: true, JetStream: true, StoreDir: dir})
	if err != nil {
		return nil, errors.Join(err, e.lock.Unlock())
	}
	if e.server.Start(); !e.server.JetStreamEnabled() || !e.server.ReadyForConnections(time.Minute) {
		return nil, errors.Join(fmt.Errorf("the queue could not start on its files in %s", dir), e.stop())
	}
	return e, nil
}

// Remove deletes the files of an embedded queue that has been closed. It moves them first,
// since a server that has stopped may still be writing a last one.
func Remove(dir string) error {
	removed := dir + ".removed"
	if err := errors.Join(os.RemoveAll(removed), os.Rename(dir, removed)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return os.RemoveAll(removed)
}

func (e *embeddedServer) stop() error {
	e.server.Shutdown()
	e.server.WaitForShutdown()
	return e.lock.Unlock()
}
