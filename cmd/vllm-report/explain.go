package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/input"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/paste"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/render"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// job is one reading of the logs. It listens to its reader.
type job struct {
	*options
	std      streams
	out      *output
	reader   input.Reader
	progress *progress
	warnings warnings
	skips    []input.Skip
	// A job has a builder, or for the format otlp a writer.
	builder *report.Builder
	otlp    *otlpWriter
	// live is set for --follow.
	live *report.Live
}

// explain reads the logs and writes the result.
func explain(ctx context.Context, o *options, std streams) (*report.Alarms, error) {
	j := &job{options: o, std: std, out: newOutput(o.output, std.out), progress: newProgress(std.err, o.paths)}
	if err := j.assemble(); err != nil {
		return nil, err
	}
	if err := j.checkOutput(); err != nil {
		return nil, err
	}
	if j.output != "" {
		j.reader.Files.Exclude = append(j.reader.Files.Exclude, tail.Escape(j.output))
	}
	if err := j.read(ctx); err != nil {
		return nil, err
	}
	alarms, err := j.conclude()
	err = errors.Join(err, j.out.Close())
	for _, warning := range j.warnings.list() {
		complain(std.err, warning)
	}
	if err == nil && len(j.skips) > 0 {
		complain(std.err, j.skipNote())
	}
	return alarms, err
}

func (j *job) read(ctx context.Context) error {
	if j.follow {
		return j.followLogs(ctx)
	}
	j.reader.Read(ctx, j.paths, j.std.in)
	j.progress.clear()
	if ctx.Err() != nil {
		j.warnings.add("the reading was interrupted, so the report ends where it had got to")
	}
	return nil
}

func (j *job) assemble() error {
	cfg := j.receiver
	zone, _ := cfg.Location() // it has been validated
	j.reader = input.Reader{Listener: j, Zone: zone}
	j.reader.Files = tail.Options{Include: cfg.Include, Exclude: cfg.Exclude, MaxLineBytes: int(cfg.MaxLogSize)}
	conversion := cfg.Config
	settings := engine.Settings{Raw: j.raw, MaxLineBytes: int(cfg.MaxLogSize), Version: ownVersion(), Logger: zap.NewNop(), Skipped: j.skipped}
	if j.format == formatOTLP {
		j.otlp = &otlpWriter{out: j.out}
		settings.Metrics, settings.Traces, settings.Logs = true, true, true
		settings.NewSink = func(_ *tracker.Server, emitter stream.Sink) stream.Sink { return j.otlp.alarms.Watch(emitter) }
	} else {
		conversion.CaptureContent = false // a report must hold none
		j.builder = report.NewBuilder(&j.reader, &conversion)
		settings.NewSink = j.builder.Observe
	}
	if j.follow {
		conversion.MetricTimestamps = config.TimestampsCollector // the clock then raises conditions
		j.live = report.NewLive(j.builder)
		settings.NewSink = j.live.Observe
	}
	eng, err := engine.New(&conversion, settings)
	if err != nil {
		return err
	}
	j.reader.Engine = eng
	if j.otlp != nil {
		j.otlp.outbox = &eng.Outbox
	}
	return nil
}

// Progress implements input.Listener.
func (j *job) Progress(bytes int) bool {
	j.progress.add(bytes)
	if j.otlp != nil && j.otlp.outbox.Full() {
		j.otlp.flush()
	}
	return j.out.err == nil
}

// EndLog implements input.Listener.
func (j *job) EndLog(last *paste.Tail) {
	if j.otlp != nil {
		j.otlp.flush()
	} else {
		j.builder.EndLog(j.reader.Engine.Explain(last.Fragment(j.reader.Engine.Envelope())))
	}
}

// Lost implements input.Listener.
func (j *job) Lost(path string, err error) { j.warnings.add(path + ": " + err.Error()) }

func (j *job) conclude() (*report.Alarms, error) {
	if j.otlp != nil {
		if !j.otlp.wrote {
			return nil, j.noRecord()
		}
		return &j.otlp.alarms, j.otlp.err
	}
	r := j.builder.Report()
	if len(r.Servers) == 0 && len(r.Verdicts) == 0 {
		return nil, j.noRecord()
	}
	for _, warning := range r.Warnings {
		j.warnings.add(warning)
	}
	if len(r.Servers) == 0 && (j.compare || j.format == formatCSV) {
		j.warnings.add("a part of a log has no run, and so no row: its verdict is in the other formats, without --compare")
	}
	r.Warnings = j.warnings.list()
	j.dropPastes(r)
	for _, skip := range j.skips {
		r.Skipped = append(r.Skipped, skip.Path)
	}
	r.Notice = j.notice()
	return &j.builder.Alarms, j.write(j.out, r)
}

func (j *job) notice() string {
	if j.raw {
		return "This report is not redacted. It can hold prompts, outputs and keys."
	}
	return ""
}

func (j *job) write(w io.Writer, r *report.Report) error {
	o := render.Options{Brief: j.brief, All: j.all, Compare: j.compare, Paths: j.paths, Version: ownVersion()}
	switch j.format {
	case formatHTML:
		return render.HTML(w, r, o)
	case formatMarkdown:
		return render.Markdown(w, r, o)
	case formatCSV:
		return render.CSV(w, r, o)
	case formatJSON:
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	}
	o.Colour = wantsColour(j.colour, j.out.path == "" && isTerminal(j.std.out))
	if j.compare {
		return render.CompareText(w, r, o)
	}
	return render.Text(w, r, o)
}
