package checkpoint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
)

// Formats 2 and 3 only add fields to format 1. Format 4 has the same facts in other places.

// A move says where a field of format 3 is in format 4. One that goes nowhere is worked out anew.
type move struct{ from, to string }

var (
	connectorMoves = []move{
		{"Path", "Origin.Path"},
		{"Host", "Origin.Host"},
		{"Unit", "Origin.Unit"},
		{"SystemdUnit", "Journal.Unit"},
		{"Wrapped", "Journal.Wrapped"},
		{"Container", "Containers"},
	}
	sourceMoves = []move{
		{"Routes", "Router.Writers"},
		{"Named", "Router.LastNamed"},
		{"StartedUnits", "Router.StartedUnits"},
		{"Strange", "Log.ForeignRecords"},
		{"Stale", "Log.Stale"},
		{"Zone", "Log.Zone"},
		{"Ended", "Closed"},
		{"Streams", ""},
	}
	streamMoves = []move{
		{"Name", ""},
		{"Proven", ""},
		{"Started", ""},
		{"Job", "Job.ID"},
		{"JobRun", "Job.Run"},
		{"Reader.Distrusted", "Reader.SawHeaderInID"},
		{"Guard.Hints", "Guard.CRContinues"},
		{"Guard.Quote", "Guard.Prompt.Quote"},
		{"Guard.Escaped", "Guard.Prompt.Escaped"},
		{"Guard.Stderr", "Guard.Prompt.Stderr"},
		{"Guard.Since", "Guard.Prompt.Since"},
		{"Guard.Held", "Guard.Prompt.Held"},
		{"Guard.Header", "Guard.Previous.Header"},
		{"Guard.Kind", "Guard.Previous.Family"},
		{"Guard.Logo", "Guard.Previous.InLogo"},
		{"Guard.OpenEnded", "Guard.Previous.OpenEnded"},
		{"Guard.Continued", "Guard.Previous.Continued"},
		{"Guard.Private", "Guard.Previous.Private"},
	}
	earlyMoves  = []move{{"Record.TraceID", "Record.Context.TraceID"}, {"Record.SpanID", "Record.Context.SpanID"}}
	blockMoves  = []move{{"Source", "Module"}, {"AfterFile", "AfterFrame"}}
	serverMoves = []move{
		{"Redactor", "Redaction"},
		{"Run.Heard", "Run.LastOwnRecord"},
		{"Run.Start.Told", "Run.Start.Announced"},
		{"Run.Headless", ""},
		{"Run.Announced", "Run.Saw.Version"},
		{"Run.HasArgs", "Run.Saw.Args"},
		{"Run.Named", "Run.Saw.ServedName"},
		{"Run.HasAPI", "Run.Saw.API"},
		{"Findings.Facts", "Run.Facts"},
		{"Findings.Arguments", "Run.Arguments"},

		{"Run.Ended", "End.At"},
		{"Run.Exited", "End.Exited"},
		{"Run.Suspect", "End.Suspect"},
		{"Run.Crash", "End.Crash"},
		{"Run.Death", "End.Death"},
		{"End.Death.Hearsay", "End.Death.ReportedCause"},
		{"Run.Interrupted", ""},
		{"Run.EngineSignal", ""},
		{"Run.Shutdown", ""},
		{"Run.StopUnconfirmed", ""},
		{"Run.ExitCode", ""},
		{"Run.Exceptions", "Errors.Held"},
		{"Run.Seen", "Errors.Sent"},
		{"Run.Clues", "Errors.Clues"},

		{"Engines", "Engines.List"},
		{"Run.LastEngine", "Engines.Latest"},
		{"Run.Load", "Engines.Load"},

		{"Requests.Ended", "Requests.Recent"},
		{"Requests.Packed", "Requests.Open"},
		{"Run.Unproven", "Requests.HeldDurations"},
		{"Run.LogsReceived", "Requests.LogsReceived"},
		{"Run.LogsSuccess", "Requests.LogsSuccess"},
		{"Run.LogsEveryEnd", "Requests.LogsEveryEnd"},

		{"Raised", "Conditions.Raised"},
		{"Unclean", "Conditions.CrashLoop.Runs"},
		{"History.FirstFailure", "Conditions.CrashLoop.First"},
		{"Findings.Queues", "Conditions.Queueing.Queues"},
		{"Findings.Progress", "Conditions.StartupStuck"},
		{"Findings.Hang", "Conditions.Stalled.Hang"},
		{"Run.Progress", "Conditions.Stalled.Progress"},
		{"Run.Drained", "Conditions.Stalled.Drained"},
		{"Run.Topology.ScriptWentOn", "Conditions.Stalled.ScriptWentOn"},

		{"History.HasHeaders", "Findings.HasHeaders"},
		{"History.Early", "Findings.Early"},
		{"History.LastGood", "LastGood"},
		{"History", ""},
	}
	causeMoves  = []move{{"Class", "Family"}, {"Precedence", ""}}
	engineMoves = []move{{"Saturated", "Since.kv_saturated"}, {"Generating", "Since.long_generation"}}
	// hints are the fields that became End.Hint, from the weakest to the strongest.
	hints = []move{
		{"Run.Interrupted", "child interrupted"},
		{"Run.EngineSignal", "engine signalled"},
		{"Run.Shutdown", "shutting down"},
		{"Run.StopUnconfirmed", "host said so"},
	}
)

// migrate turns a value of format 1, 2 or 3 into one of format 4.
func migrate(body []byte) ([]byte, error) {
	var value object
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if value.has("Resource") {
		value.apply(connectorMoves)
	}
	if source := value.object("State"); source != nil {
		migrateSource(source)
	}
	return json.Marshal(value)
}

func migrateSource(source object) {
	streams := map[string]object{}
	var unrouted []any
	for _, stream := range source.list("Streams") {
		name := stream.text("Name")
		streams[name] = stream
		if !envelope.IsManagerName([]byte(name)) { // format 1 gave systemd a stream
			unrouted = append(unrouted, object{"Server": name, "Unsplit": stream.has("Started"), "Instances": []any{object{}}})
		}
	}
	if !source.has("Routes") {
		source["Routes"] = unrouted
	}
	for _, writer := range source.list("Routes") {
		migrateWriter(writer, streams)
	}
	source.apply(sourceMoves)
}

// migrateWriter puts each of a writer's streams into its instance.
func migrateWriter(writer object, streams map[string]object) {
	writer.apply([]move{{"Server", "Name"}})
	for _, instance := range writer.list("Instances") {
		name := writer.text("Name")
		if writer.has("Member") {
			name += " " + writer.text("Member")
		}
		if instance.has("Suffix") {
			name += "#" + instance.text("Suffix")
		}
		maps.Copy(instance, streams[name])
		migrateStream(instance)
	}
	byPID := object{}
	for _, process := range writer.list("Processes") {
		byPID[fmt.Sprint(process.take("PID"))] = process
	}
	writer["Processes"] = byPID
}

func migrateStream(stream object) {
	if stream.has("Started") {
		stream["Stage"] = 2
	} else if stream.has("Proven") {
		stream["Stage"] = 1
	}
	stream.apply(streamMoves)
	for _, early := range stream.list("Early") {
		early.apply(earlyMoves)
	}
	for _, block := range stream.list("Blocks.Open") {
		block.apply(blockMoves)
	}
	for _, series := range slices.Concat(stream.list("Totals.Series"), stream.list("Totals.Gauges")) {
		series["Labels"] = []any{series.take("A"), series.take("B"), series.take("C"), series.take("D")}
	}
	if server := stream.object("Server"); server != nil {
		migrateServer(server)
	}
}

func migrateServer(server object) {
	if server.has("Run.Headless") {
		server.put("Run.Role", "headless")
	}
	if server.has("Run.Sleep.Scheduler") || server.has("Run.Sleep.Weights") || server.has("Run.Sleep.KVCache") {
		server.put("Run.Sleep.Asleep", true)
	}
	if server.has("Run.Death") {
		server.put("Run.Death.ExitCode", server.take("Run.ExitCode"))
	}
	for _, hint := range hints {
		if server.has(hint.from) {
			at, _ := server.take(hint.from).(string)
			server.put("End.Hint", object{"Kind": hint.to, "At": cmp.Or(at, zeroTime)})
		}
	}
	server.apply(serverMoves)
	causes := server.list("Errors.Held")
	for _, path := range []string{"End.Suspect", "End.Crash.Cause", "End.Death.Cause", "End.Death.ReportedCause"} {
		causes = append(causes, server.object(path))
	}
	for _, cause := range causes {
		cause.apply(causeMoves)
	}
	for _, engine := range server.list("Engines.List") {
		engine.apply(engineMoves)
	}
}
