package main

import (
	"io"
	"os"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
)

// output is standard output, or a file that is created only once there is something to write.
type output struct {
	// path is empty for standard output.
	path   string
	writer io.Writer
	file   *os.File
	// err is the first error, which every later write returns.
	err error
}

func newOutput(path string, stdout io.Writer) *output {
	if path == "" || path == "-" {
		return &output{writer: stdout}
	}
	return &output{path: path}
}

func (o *output) Write(p []byte) (n int, err error) {
	if o.writer == nil && o.err == nil {
		o.file, o.err = os.Create(o.path)
		o.writer = o.file
	}
	if o.err == nil {
		n, o.err = o.writer.Write(p)
	}
	return n, o.err
}

func (o *output) Close() error {
	if o.file == nil {
		return nil
	}
	return o.file.Close()
}

// otlpWriter writes a line of OTLP JSON for each batch, as the Collector's file exporter does.
type otlpWriter struct {
	outbox *emit.Outbox
	out    io.Writer
	alarms report.Alarms
	wrote  bool
	err    error
}

func (w *otlpWriter) flush() {
	var batches emit.Batches
	w.outbox.MoveTo(&batches)
	for _, metrics := range batches.Metrics {
		w.writeLine((&pmetric.JSONMarshaler{}).MarshalMetrics(metrics))
	}
	for _, traces := range batches.Traces {
		w.writeLine((&ptrace.JSONMarshaler{}).MarshalTraces(traces))
	}
	for _, logs := range batches.Logs {
		w.writeLine((&plog.JSONMarshaler{}).MarshalLogs(logs))
	}
}

func (w *otlpWriter) writeLine(line []byte, err error) {
	w.wrote = true
	if err == nil {
		_, err = w.out.Write(append(line, '\n'))
	}
	if w.err == nil {
		w.err = err
	}
}
