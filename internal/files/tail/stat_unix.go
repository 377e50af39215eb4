//go:build unix

package tail

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// sizeAndTime is os.Stat with a third of its garbage. It is most of what an idle receiver does.
func sizeAndTime(path string) (size int64, modified time.Time, ok bool) {
	var info unix.Stat_t
	err := unix.Stat(path, &info)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &info)
	}
	return info.Size, time.Unix(info.Mtim.Unix()), err == nil
}
