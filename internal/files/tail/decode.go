package tail

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// decoder turns one file's bytes into UTF-8 without NULs.
type decoder struct {
	// Encoding is empty until the first bytes show it.
	Encoding string
	// Rest is the start of a character whose end has not been read.
	Rest []byte `json:",omitzero"`
	// HasText is set once there has been more than NULs, and HasLines once there has been a newline.
	HasText, HasLines bool
}

const (
	utf8    = "utf-8"
	utf16LE = "utf-16le"
	utf16BE = "utf-16be"
)

// markBytes is the length of UTF-16's byte order mark.
const markBytes = 2

// encodingOf knows UTF-16 by its byte order mark.
func encodingOf(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}):
		return utf16LE
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}):
		return utf16BE
	}
	return utf8
}

// decode may change raw, and return a part of it.
func (d *decoder) decode(raw []byte) []byte {
	if len(d.Rest) > 0 {
		raw = append(d.Rest, raw...)
		d.Rest = nil
	}
	if d.Encoding == "" {
		if len(raw) < markBytes {
			d.Rest = bytes.Clone(raw)
			return nil
		}
		d.Encoding = encodingOf(raw)
	}
	if d.Encoding != utf8 {
		order := unicode.LittleEndian
		if d.Encoding == utf16BE {
			order = unicode.BigEndian
		}
		text := make([]byte, 2*len(raw))
		// The only error is a character that is not whole yet.
		n, used, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Transform(text, raw, false)
		d.Rest = bytes.Clone(raw[used:])
		raw = text[:n]
	}
	if bytes.IndexByte(raw, 0) >= 0 {
		raw = d.closeHoles(raw)
	}
	d.HasText = d.HasText || len(raw) > 0
	d.HasLines = d.HasLines || bytes.IndexByte(raw, '\n') >= 0
	if !d.HasLines {
		// The file's lines end in carriage returns. The last byte may yet be half of a CRLF.
		for i := range len(raw) - 1 {
			if raw[i] == '\r' {
				raw[i] = '\n'
			}
		}
	}
	return raw
}

// closeHoles removes NULs. A hole at the start is copytruncate's, and a line may
// run on across it. A hole further in is lost data, and ends the line before it.
func (d *decoder) closeHoles(text []byte) []byte {
	const hole = 8
	if bytes.Count(text, []byte{0}) == len(text) && !d.HasText {
		return nil
	}
	out := text[:0]
	for {
		i := bytes.IndexByte(text, 0)
		if i < 0 {
			return append(out, text...)
		}
		out = append(out, text[:i]...)
		rest := bytes.TrimLeft(text[i:], "\x00")
		afterText := d.HasText || len(out) > 0
		if afterText && len(text)-i-len(rest) >= hole {
			out = append(out, '\n')
		}
		text = rest
	}
}
