package deliver

import (
	"errors"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Unsent is the batches that the next consumers had not taken at a stop, as OTLP protobuf.
type Unsent struct{ Metrics, Traces, Logs [][]byte }

// Snapshot returns what is pending.
func (s *Sender) Snapshot() (*Unsent, error) {
	var saved Unsent
	return &saved, errors.Join(
		convertAll(&saved.Metrics, s.Pending.Metrics, new(pmetric.ProtoMarshaler).MarshalMetrics),
		convertAll(&saved.Traces, s.Pending.Traces, new(ptrace.ProtoMarshaler).MarshalTraces),
		convertAll(&saved.Logs, s.Pending.Logs, new(plog.ProtoMarshaler).MarshalLogs))
}

// Restore makes saved batches pending again.
func (s *Sender) Restore(saved *Unsent) error {
	return errors.Join(
		convertAll(&s.Pending.Metrics, saved.Metrics, new(pmetric.ProtoUnmarshaler).UnmarshalMetrics),
		convertAll(&s.Pending.Traces, saved.Traces, new(ptrace.ProtoUnmarshaler).UnmarshalTraces),
		convertAll(&s.Pending.Logs, saved.Logs, new(plog.ProtoUnmarshaler).UnmarshalLogs))
}

func convertAll[From, To any](out *[]To, in []From, convert func(From) (To, error)) error {
	for _, item := range in {
		converted, err := convert(item)
		if err != nil {
			return err
		}
		*out = append(*out, converted)
	}
	return nil
}
