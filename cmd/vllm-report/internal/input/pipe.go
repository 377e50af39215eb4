package input

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/export"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/unpack"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
)

// untilDone returns a reader that ends when ctx does, even while it waits for a pipe. The caller closes it.
func untilDone(ctx context.Context, stream io.Reader) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		stop := context.AfterFunc(ctx, func() { _ = writer.Close() })
		defer stop()
		_, err := io.Copy(writer, stream)
		writer.CloseWithError(err)
	}()
	return reader
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// livePipe is a pipe that is read as its lines come.
type livePipe struct {
	feed  *feed
	path  string
	lines *tail.Pipe
	// chunks is closed at the pipe's end, and err is set before that.
	chunks chan []byte
	err    error
	// behind is set while more is waiting.
	started, behind, ended bool
	// unfinished is when text last came, until its last line has been offered without its newline.
	unfinished time.Time
}

func (r *Reader) newLivePipe(path string, stdin io.Reader) *livePipe {
	p := &livePipe{path: path, chunks: make(chan []byte)}
	if path == Stdin {
		p.path = "stdin"
	}
	p.feed = r.newFeed(r.identityOf(p.path), time.Now(), &tail.Place{})
	p.lines = tail.NewPipe(r.Files.MaxLineBytes, p.feed.place, p.feed)
	go func() {
		defer close(p.chunks)
		if path == Stdin {
			p.err = p.pump(r.ctx, stdin)
			return
		}
		file, err := os.Open(path) // a named pipe waits here for its writer
		if err != nil {
			p.err = err
			return
		}
		defer file.Close()
		p.err = p.pump(r.ctx, file)
	}()
	return p
}

func (p *livePipe) pump(ctx context.Context, stream io.Reader) error {
	buffer := make([]byte, export.HeadBytes)
	for {
		n, err := stream.Read(buffer)
		if n > 0 {
			select {
			case p.chunks <- bytes.Clone(buffer[:n]):
			case <-ctx.Done():
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// turn reads what has come, and lets time pass if that was all.
func (p *livePipe) turn() {
	const longestTurn, shortestPause = 200 * time.Millisecond, 20 * time.Millisecond
	for began := time.Now(); !p.ended && time.Since(began) < longestTurn; {
		select {
		case chunk, open := <-p.chunks:
			p.take(chunk, open)
		case <-time.After(shortestPause):
			p.idle()
			return
		}
	}
	p.behind = !p.ended
	p.feed.live = false
}

func (p *livePipe) take(chunk []byte, open bool) {
	r := p.feed.reader
	switch {
	case !open:
		if p.err != nil {
			r.lost(p.path, p.err)
		}
		p.end()
	case !p.started && !canFollow(chunk):
		r.lost(p.path, errNotLive)
		p.end()
	default:
		p.started = true
		p.unfinished = time.Now()
		p.lines.Write(chunk, tail.Run{Path: p.path, Written: p.unfinished})
		p.feed.Pause()
	}
}

// canFollow reports whether a stream that begins with head is plain lines.
func canFollow(head []byte) bool {
	isGzip := bytes.HasPrefix(head, []byte{0x1f, 0x8b})
	return !isGzip && unpack.KindOf(bytes.NewReader(head)) == unpack.Plain && export.Detect(head) == nil
}

func (p *livePipe) idle() {
	now := time.Now()
	p.behind = false
	p.feed.live = p.started // what comes before the first pause may be of any age
	if pending := p.lines.Pending(); len(pending) > 0 && !p.unfinished.IsZero() {
		if now.Sub(p.unfinished) < time.Second { // the rest of the line is on its way
			return
		}
		p.unfinished = time.Time{}
		p.feed.source.Peek(pending, false)
	}
	p.feed.source.Idle(now)
}

func (p *livePipe) end() {
	if !p.ended {
		p.ended = true
		p.lines.Flush()
		p.feed.close()
	}
}
