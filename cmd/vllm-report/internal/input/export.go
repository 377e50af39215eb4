package input

import (
	"bytes"
	"io"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/export"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
)

// readExport takes each of an export's writers for a log of its own.
func (r *Reader) readExport(format export.Format, text io.Reader, run tail.Run, file identity.Identity) error {
	var f *feed
	var writer export.Writer
	err := format.Read(text, r.Zone, func(e *export.Entry) {
		if f != nil && e.Writer != writer {
			f.end()
			f = nil
		}
		if f == nil {
			writer = e.Writer
			f = r.newFeed(identityOfWriter(file, writer), run.Written, &tail.Place{Path: run.Path})
			f.Begin(run)
		}
		f.entry(e)
	})
	if f != nil {
		f.end()
	}
	return err
}

func identityOfWriter(file identity.Identity, w export.Writer) identity.Identity {
	identity := identity.Identity{InstanceID: file.InstanceID, Namespace: capped(w.Namespace), Pod: capped(w.Pod), Container: capped(w.Container)}
	if w.Name != "" {
		identity.InstanceID += "#" + capped(w.Name)
	}
	return identity
}

// entry gives the engine each line of an export's entry.
func (f *feed) entry(e *export.Entry) {
	f.place.Line = e.Line
	f.at = e.Time
	f.bytes = len(e.Text)
	most := f.reader.Files.MaxLineBytes
	for line := range bytes.SplitSeq(bytes.TrimSuffix(e.Text, []byte("\n")), []byte("\n")) {
		f.Line(line[:min(len(line), most)], len(line) > most)
	}
	f.Pause()
}
