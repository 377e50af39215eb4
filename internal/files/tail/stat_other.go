//go:build !unix

package tail

import (
	"os"
	"time"
)

func sizeAndTime(path string) (size int64, modified time.Time, ok bool) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, time.Time{}, false
	}
	return info.Size(), info.ModTime(), true
}
