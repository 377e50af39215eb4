package unpack

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/zip"
	"github.com/mholt/archives"
)

var (
	errNoFile    = errors.New("it is a link or a device, and was skipped")
	errEncrypted = errors.New("it has a password, and was skipped")
)

// Job unpacks one file. What it wrote before an error stays, so that a damaged file can be read up to the damage.
type Job struct {
	File   *os.File
	Budget *Budget
	// Modified is the file's own time.
	Modified time.Time
	// Excludes and Skipped are given the name of a member of an archive.
	Excludes func(name string) bool
	Skipped  func(name string, err error)
}

// Decompress writes the content of a Compressed file to target. One that is refused leaves nothing.
func (j *Job) Decompress(ctx context.Context, target string) error {
	c, err := open(j.File)
	if err != nil {
		return err
	}
	defer c.Close()
	before := j.Budget.bytes
	err = j.write(ctx, target, c, j.Modified)
	if errors.Is(err, ErrTooLarge) {
		j.Budget.bytes = before
		return errors.Join(err, os.Remove(target))
	}
	return err
}

// Extract writes the members of an Archive below a folder that holds no link. It writes none, so no name leads outside.
func (j *Job) Extract(ctx context.Context, folder string) error {
	c, err := open(j.File)
	if err != nil {
		return err
	}
	defer c.Close()
	var source io.Reader = c
	switch c.extraction.(type) {
	case nil:
		return archives.NoMatch
	case archives.Zip: // its index is at its end
		source = j.File
	}
	var refusal error
	err = c.extraction.Extract(ctx, source, func(ctx context.Context, member archives.FileInfo) error {
		refusal = j.extractMember(ctx, folder, member)
		return refusal
	})
	if refusal != nil { // without the library's words around it
		return refusal
	}
	return err
}

// extractMember returns an error only for a refusal of the whole archive.
func (j *Job) extractMember(ctx context.Context, folder string, member archives.FileInfo) error {
	name := localName(member.NameInArchive)
	// Passing over a member of a compressed tar costs nearly as much as writing it.
	j.Budget.files++
	if err := j.Budget.check(member.Size()); err != nil {
		return err
	}
	var err error
	switch {
	case member.IsDir(), isMacMetadata(name), j.Excludes(name):
		j.Budget.bytes += member.Size()
	case !member.Mode().IsRegular(), member.LinkTarget != "":
		j.Budget.bytes += member.Size()
		err = errNoFile
	case isEncrypted(member):
		err = errEncrypted
	default:
		err = j.writeMember(ctx, filepath.Join(folder, name), member)
	}
	if errors.Is(err, ErrTooLarge) {
		return err
	}
	if err != nil {
		j.Skipped(name, err)
	}
	return nil
}

// localName drops a leading / and .., and takes the backslashes that some Windows programs write.
func localName(name string) string {
	rooted := path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))
	return filepath.FromSlash(rooted[1:])
}

func isMacMetadata(name string) bool { return strings.HasPrefix(filepath.Base(name), "._") }

func isEncrypted(member archives.FileInfo) bool {
	const encrypted = 1
	header, isZip := member.Header.(zip.FileHeader)
	return isZip && header.Flags&encrypted != 0
}

func (j *Job) writeMember(ctx context.Context, target string, member archives.FileInfo) error {
	text, err := member.Open()
	if err != nil {
		return err
	}
	defer text.Close()
	// Some programs give every member the same early date. vLLM is younger than that.
	const firstYear = 2023
	modified := member.ModTime()
	if modified.Year() < firstYear {
		modified = j.Modified
	}
	return j.write(ctx, target, text, modified)
}

// write keeps the file's time, which gives vLLM's times their year.
func (j *Job) write(ctx context.Context, target string, text io.Reader, modified time.Time) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = j.Budget.copy(ctx, file, text)
	return errors.Join(err, file.Close(), os.Chtimes(target, modified, modified))
}
