package export

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
)

const (
	// spoolBytes is how much text is held in memory.
	spoolBytes = 4 << 20
	// Each text is stored behind its length and its line number.
	headerBytes = 8
)

// spool stores texts to be read back in another order. What does not fit in memory goes to a file with no name.
type spool struct {
	file *os.File
	// stored is the number of bytes in the file, and recent holds those that follow.
	stored  int64
	recent  []byte
	scratch []byte
	// err says why there is no file, or no more room in it. Memory then takes the rest.
	err error
}

// write returns the offset to read at.
func (s *spool) write(text []byte, line int) int64 {
	if len(s.recent) >= spoolBytes && s.err == nil {
		s.err = s.store()
	}
	offset := s.stored + int64(len(s.recent))
	s.recent = binary.LittleEndian.AppendUint32(s.recent, uint32(len(text)))
	s.recent = binary.LittleEndian.AppendUint32(s.recent, uint32(line))
	s.recent = append(s.recent, text...)
	return offset
}

func (s *spool) store() error {
	if s.file == nil {
		file, err := os.CreateTemp("", "vllm-report-")
		if err != nil {
			return err
		}
		s.file = file
		// A log can hold prompts, so the file must not outlive the process, however that ends.
		if err := os.Remove(file.Name()); err != nil {
			return err
		}
	}
	if _, err := s.file.Write(s.recent); err != nil {
		return err
	}
	s.stored += int64(len(s.recent))
	s.recent = s.recent[:0]
	return nil
}

// read returns a text that is valid until the next call.
func (s *spool) read(offset int64) (text []byte, line int, err error) {
	header, err := s.bytesAt(offset, headerBytes)
	if err != nil {
		return nil, 0, err
	}
	length := int(binary.LittleEndian.Uint32(header))
	line = int(binary.LittleEndian.Uint32(header[4:]))
	text, err = s.bytesAt(offset+headerBytes, length)
	return text, line, err
}

// readNext returns the text that was written after the one at offset.
func (s *spool) readNext(offset int64) ([]byte, error) {
	text, _, err := s.read(offset)
	if err != nil {
		return nil, err
	}
	text, _, err = s.read(offset + headerBytes + int64(len(text)))
	return text, err
}

func (s *spool) bytesAt(offset int64, length int) ([]byte, error) {
	if offset >= s.stored {
		return s.recent[offset-s.stored:][:length:length], nil
	}
	s.scratch = slices.Grow(s.scratch[:0], length)[:length]
	if _, err := s.file.ReadAt(s.scratch, offset); err != nil {
		return nil, fmt.Errorf("reading back a temporary file: %w", err)
	}
	return s.scratch, nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()           // all has been read back
		_ = os.Remove(s.file.Name()) // for a system that removes no open file
	}
}
