package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// hostLog is a file that several programs write to, each through its own wrapper.
type hostLog struct {
	fakelog.Log
	text []byte
}

func newHostLog() *hostLog { return &hostLog{Log: fakelog.Log{Now: epoch}} }

// by puts the lines that were written since the last call into the file.
func (h *hostLog) by(wrap fakelog.Wrapper) { h.text = append(h.text, wrap.Bytes(h.Take())...) }

func (h *hostLog) says(wrap fakelog.Wrapper, text string) {
	h.Raw("", text)
	h.by(wrap)
}

func (h *hostLog) starts(wrap fakelog.Wrapper) {
	h.Start(model, time.Second)
	h.by(wrap)
}

func (h *hostLog) reports(wrap fakelog.Wrapper) {
	h.Stats(fakelog.Load{Prompt: 100, Generation: 10, Running: 1})
	h.by(wrap)
}

// convert gives the file's telemetry, which must be the same with a restart after each line.
func (h *hostLog) convert(t *testing.T, options ...option) *harness.Store {
	got := convert(t, h.text, options...)
	r := newRig(t, options...)
	r.Wait(24 * time.Hour)
	for line := range bytes.Lines(h.text) {
		r.feed(line, false)
		saved := r.stored()
		r.source.Discard()
		r.source = r.source.engine.Attach(identity.Identity{InstanceID: id}, saved)
		r.source.Resume(r.Now, r.Now)
	}
	restarted := r.finish()
	assert.Equal(t, stories(got), stories(restarted))
	for server := range stories(got) {
		assert.Equal(t, got.Facts(id+server), restarted.Facts(id+server))
	}
	return got
}

// stories gives each server's story by what its id adds to the file's.
func stories(got *harness.Store) map[string]string {
	events := map[string]*harness.Store{}
	for _, p := range got.Points {
		events[p.Server()] = &harness.Store{}
	}
	for _, e := range got.Events {
		if events[e.Server()] == nil {
			events[e.Server()] = &harness.Store{}
		}
		events[e.Server()].Event(e)
	}
	all := map[string]string{}
	for server, own := range events {
		all[strings.TrimPrefix(server, id)] = strings.Join(story(own), ", ")
	}
	return all
}

func lastResource(got *harness.Store, server string) (resource harness.Attrs) {
	for _, e := range got.Events {
		if e.Server() == id+server {
			resource = e.Resource
		}
	}
	return resource
}

const (
	upStory      = "starting, ready"
	stoppedStory = upStory + ", stopped"
	killedStory  = upStory + ", killed in serving"
	sigkill      = "Main process exited, code=killed, status=9/KILL"
)

func TestSystemdsLinesBelongToTheUnitThatTheyName(t *testing.T) {
	type journal struct {
		server  string
		vllm    fakelog.Wrapper
		manager func(unit string) fakelog.Wrapper
	}
	journals := map[string]journal{
		"text": {"#node-1/vllm", fakelog.Syslog("vllm[2210]"), func(string) fakelog.Wrapper { return fakelog.Syslog("systemd[912]") }},
		"JSON": {"#vllm.service", fakelog.Journal("_SYSTEMD_UNIT", "vllm.service"), func(unit string) fakelog.Wrapper {
			return fakelog.Journal("_SYSTEMD_UNIT", "init.scope", "UNIT", unit)
		}},
		"a user's JSON": {
			"#user@1000.service", fakelog.Journal("_SYSTEMD_UNIT", "user@1000.service", "_SYSTEMD_USER_UNIT", "vllm.service"),
			func(unit string) fakelog.Wrapper {
				return fakelog.Journal("_SYSTEMD_UNIT", "user@1000.service", "_SYSTEMD_USER_UNIT", "init.scope", "USER_UNIT", unit)
			},
		},
	}
	for name, tc := range map[string]struct{ unit, lines, want string }{
		"a kill":                 {"vllm.service", "vllm.service: " + sigkill + "\nvllm.service: Failed with result 'signal'.", killedStory},
		"another unit's kill":    {"vllm.b.service", "vllm.b.service: " + sigkill, upStory},
		"another unit's stop":    {"db.service", "Stopping db.service - Rows...", upStory},
		"a requested stop":       {"vllm.service", "Stopping vllm.service - Chat...\nvllm.service: " + sigkill, stoppedStory},
		"with no description":    {"vllm.service", "Stopping vllm.service...", stoppedStory},
		"an older slow stop":     {"vllm.service", "Stopping Chat...\nvllm.service: State 'stop-sigterm' timed out. Killing.\nvllm.service: " + sigkill, stoppedStory},
		"an exit with status 0":  {"vllm.service", "vllm.service: Deactivated successfully.", stoppedStory},
		"Stopped after restarts": {"vllm.service", "Stopped vllm.service - Chat.", upStory},
	} {
		for form, j := range journals {
			t.Run(name+" in "+form, func(t *testing.T) {
				h := newHostLog()
				h.says(j.manager("vllm.service"), "Started vllm.service - Chat.")
				h.starts(j.vllm)
				h.Wait(time.Minute)
				h.says(j.manager(tc.unit), tc.lines)
				got := h.convert(t)
				assert.Equal(t, map[string]string{j.server: tc.want}, stories(got))
				assert.Equal(t, "vllm.service", got.Events[0].Resource["systemd.unit.name"])
			})
		}
	}
}

func TestOnlySystemdSpeaksForSystemd(t *testing.T) {
	unit := fakelog.Journal("_SYSTEMD_UNIT", "vllm.service")
	h := newHostLog()
	h.starts(unit)
	for _, text := range []string{sigkill, "Stopping"} {
		h.says(unit, "systemd: "+text)
		h.says(unit, "  systemd: "+text)
		h.says(unit, "bar\rsystemd: "+text)
		h.says(unit, `{"message": "systemd: `+text+`"}`)
	}
	for _, text := range []string{"vllm.service: " + sigkill, "Stopping vllm.service - Chat..."} {
		h.says(unit, text)
		h.says(fakelog.Journal("_SYSTEMD_UNIT", "other.service", "SYSLOG_IDENTIFIER", "systemd", "UNIT", "vllm.service"), text)
		h.says(fakelog.Journal("_SYSTEMD_UNIT", "user@1000.service", "_SYSTEMD_USER_UNIT", "init.scope", "USER_UNIT", "vllm.service"), text)
	}
	assert.Equal(t, upStory, stories(h.convert(t))["#vllm.service"])
}

func TestContainersInTheJournalStayApart(t *testing.T) {
	aspen := fakelog.DockerJournal(80, "aspen", "CONTAINER_ID_FULL", "a1", "IMAGE_NAME", "registry.example:5000/vllm:v1@sha256:0f")
	rowan := fakelog.DockerJournal(80, "rowan", "CONTAINER_ID_FULL", "b2", "IMAGE_NAME", "registry.example:5000/vllm")
	h := newHostLog()
	h.starts(aspen)
	h.starts(rowan)
	// The pieces of two containers' lines alternate.
	h.Wait(10 * time.Second).Stats(fakelog.Load{Running: 1})
	line := h.Take()[0]
	others := strings.SplitAfter(rowan(line), "\n")
	for i, piece := range strings.SplitAfter(aspen(line), "\n") {
		h.text = append(h.text, piece+others[i]...)
	}
	h.says(fakelog.Journal("_SYSTEMD_UNIT", "init.scope", "UNIT", "docker.service"), "docker.service: "+sigkill)
	h.Stop()
	h.by(rowan)

	got := h.convert(t)
	assert.Equal(t, map[string]string{"#aspen": upStory, "#rowan": stoppedStory}, stories(got))
	assert.Equal(t, 2, statsRecords(got))
	for name, containerID := range map[string]string{"aspen": "a1", "rowan": "b2"} {
		resource := lastResource(got, "#"+name)
		assert.Subset(t, resource, harness.Attrs{"container.name": name, "container.id": containerID, "container.image.name": "registry.example:5000/vllm"})
		assert.NotContains(t, resource, "systemd.unit.name")
	}
}

func TestDockersTagNamesAContainerThatHasNoName(t *testing.T) {
	const containerID = "9d053755e078005ef63af6258f5a7439"
	for _, tc := range []struct{ tag, known, want string }{
		{"hazel-chat", "", "hazel-chat"},
		{"hazel-chat", "from-config", "from-config"},
		{containerID[:12], "", ""},
		{"vllm/vllm-openai:v1/hazel", "", ""},
	} {
		r := newRig(t)
		r.source.SetIdentity(identity.Identity{InstanceID: id, ContainerID: containerID, ContainerName: tc.known})
		r.wrap = func(l fakelog.Line) string {
			return strings.Replace(fakelog.DockerJSON(1000)(l), `,"time":`, `,"attrs":{"HF_TOKEN":"hf_x","tag":"`+tc.tag+`"},"time":`, 1)
		}
		r.Start(model, time.Second)
		assert.Equal(t, tc.want, lastResource(r.finish(), "")["container.name"], tc.tag)
	}
}

func TestTheFirstOfSeveralStreamsOrUserUnitsKeepsThePlainID(t *testing.T) {
	userUnit := func(name string) fakelog.Wrapper {
		return fakelog.Journal("_SYSTEMD_UNIT", "user@1.service", "_SYSTEMD_USER_UNIT", name)
	}
	for _, tc := range []struct {
		wrap          func(name string) fakelog.Wrapper
		first, second string
	}{
		{fakelog.CloudWatch, "", "#two"},
		{userUnit, "#user@1.service", "#user@1.service/two"},
	} {
		h := newHostLog()
		h.says(tc.wrap("sidecar"), "INFO:     Started server process [1]")
		h.starts(tc.wrap("one"))
		h.starts(tc.wrap("two"))
		h.Raw("", fakelog.Traceback("main", "KeyError: 'x'"))
		h.by(tc.wrap("sidecar"))
		h.Stop()
		h.by(tc.wrap("two"))
		assert.Equal(t, map[string]string{tc.first: upStory, tc.second: stoppedStory}, stories(h.convert(t)))
	}
}

func (r *rig) stored() *Source {
	stored, err := json.Marshal(r.source)
	require.NoError(r.t, err)
	var saved Source
	require.NoError(r.t, json.Unmarshal(stored, &saved))
	return &saved
}

// reopenAsMigrated carries on as from format 1, which did not tell a writer's members apart.
func (r *rig) reopenAsMigrated() {
	saved := r.stored()
	for _, w := range saved.Router.Writers {
		w.Unsplit = true
		w.KeepsID = false
		w.Processes = nil
	}
	r.open(saved)
}

func TestAStoredStreamThatHeldSeveralServers(t *testing.T) {
	docker := fakelog.Journal("_SYSTEMD_UNIT", "docker.service")
	container := func(name string) fakelog.Wrapper { return fakelog.DockerJournal(1000, name) }
	for name, tc := range map[string]struct {
		before fakelog.Wrapper
		died   bool
		after  func(name string) fakelog.Wrapper
		// server and model are those of the responses after the upgrade, and total is their counter.
		server, model string
		total         int
	}{
		"a container's run goes on under its own id": {docker, false, container, "#aspen", model, 1},
		"no container inherits a death":              {docker, true, container, "#aspen", "", 1},
		"the first stream keeps the id and totals":   {fakelog.Plain, false, fakelog.CloudWatch, "", model, 2},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.wrap = tc.before
			r.Start(model, time.Second)
			r.Access("POST", "/v1/completions", 200)
			if tc.died {
				r.Crash(fakelog.OutOfMemory)
			}
			r.read()
			r.source.Pause(r.Now, false)
			r.take()
			r.reopenAsMigrated()
			r.reopen()
			r.got = harness.Store{}

			r.wrap = tc.after("nginx")
			r.Raw("", "INFO:     ready")
			r.read()
			r.wrap = tc.after("aspen")
			r.Wait(time.Second).Access("POST", "/v1/completions", 200)
			r.read()
			assert.Equal(t, 1, r.source.engine.Servers())
			got := r.finish()
			assert.Equal(t, map[string]string{tc.server: ""}, stories(got))
			assert.Equal(t, tc.total, count(got, "vllm.http.requests"))
			assert.Equal(t, tc.model, got.EventsOf("vllm.http.request")[0].Attrs["gen_ai.request.model"])
			assert.Zero(t, count(got, "vllm.server.status", "vllm.server.state", "failed"))
		})
	}
}

func TestAnUpgradeAtAnyLineOfAStartLeavesOneServer(t *testing.T) {
	h := newHostLog()
	h.Newest = true
	h.starts(fakelog.Plain)
	lines := bytes.SplitAfter(h.text, []byte("\n"))
	for cut := range lines {
		r := newRig(t)
		r.Wait(time.Hour)
		r.feed(bytes.Join(lines[:cut], nil), false)
		r.reopenAsMigrated()
		r.feed(bytes.Join(lines[cut:], nil), false)
		assert.Equal(t, map[string]string{"": upStory}, stories(r.finish()), "line %d", cut)
	}
}

func TestSlurmsLines(t *testing.T) {
	const cancelled = " ON gpu-12 CANCELLED AT 2026-03-14T09:01:00"
	for line, want := range map[string]string{
		"slurmstepd: error: *** JOB 48213" + cancelled + " ***":                                        stoppedStory,
		"slurmstepd-gpu-12: error: *** STEP 48213.0" + cancelled + " DUE TO TIME LIMIT ***":            stoppedStory,
		"slurmstepd: *** JOB 48213" + cancelled + " DUE TO PREEMPTION ***":                             stoppedStory,
		"[2026-03-14T09:01:00.120] error: *** JOB 48213" + cancelled + " DUE TO JOB REQUEUE ***":       stoppedStory,
		"[2026-03-14T09:01:00.120] error: *** JOB 48213" + cancelled + " DUE to SIGNAL Terminated ***": stoppedStory,
		"slurmstepd: error: *** JOB 48213" + cancelled + " DUE TO NODE FAILURE, SEE SLURMCTLD LOG ***": killedStory,
		"slurmstepd: error: Detected 1 oom-kill event(s) in step 48213.batch cgroup.":                  killedStory,
		"[2026-03-14T09:01:00.120] error: Detected 2 oom_kill events in StepId=48213.0. Some of them.": killedStory,
	} {
		h := newHostLog()
		h.starts(fakelog.Plain)
		h.says(fakelog.Plain, line)
		got := h.convert(t)
		assert.Equal(t, map[string]string{"": want}, stories(got), line)
		assert.Equal(t, "48213", lastResource(got, "")["slurm.job.id"], line)

		h.Wait(time.Hour)
		h.starts(fakelog.Plain)
		_, keepsJob := lastResource(h.convert(t), "")["slurm.job.id"]
		assert.Equal(t, strings.Contains(line, "REQUEUE"), keepsJob, "unless it was queued again, the next run may be another job's")
	}
}

func TestAJobsCancellationStopsEveryTask(t *testing.T) {
	h := newHostLog()
	for _, label := range []string{"0: ", "1: "} {
		h.starts(func(l fakelog.Line) string { return label + l.Text + "\n" })
	}
	h.says(fakelog.Plain, "slurmstepd: error: *** JOB 7 ON gpu-12 CANCELLED AT 2026-03-14T09:02:00 ***")
	assert.Equal(t, map[string]string{"#0": stoppedStory, "#1": stoppedStory}, stories(h.convert(t)))
}

// embeddedStart writes the start of an engine that a platform runs, and no API server of vLLM's.
func (h *hostLog) embeddedStart(wrap fakelog.Wrapper) {
	h.Start(model, time.Second)
	for _, line := range h.Take() {
		if strings.HasPrefix(line.Text, fakelog.Core) {
			h.text = append(h.text, wrap(line)...)
		}
	}
}

func replica(deployment string, pid int) fakelog.Wrapper {
	return func(l fakelog.Line) string {
		return fmt.Sprintf("(ServeReplica:default:%s pid=%d) %s\n", deployment, pid, strings.TrimPrefix(l.Text, fakelog.API))
	}
}

func (h *hostLog) serveSays(deployment string, pid int, text string) {
	h.says(replica(deployment, pid), "INFO "+h.Now.Format("2006-01-02 15:04:05,000")+" default_"+deployment+" 6d12f211 "+text)
}

func TestRayServesAccessLineClosesItsRequest(t *testing.T) {
	for _, tc := range []struct{ id, vllmID, call, response, outcome string }{
		{"b9b5", "chatcmpl-b9b5", "CALL chat OK 4006.3ms", "POST /v1/chat/completions 200 4014.8ms", "finished"},
		{"b9b5", "cmpl-b9b5-0", "CALL /v1/completions OK 4006.3ms", "192.0.2.7:4011 POST /app/v1/chat/completions 200 4014.8ms", "finished"},
		{"b9b5", "b9b5", "", "POST /v1/chat/completions 200 4006.3ms", "finished"},
		{"a -- b", "chatcmpl-a -- b", "CALL chat CANCELLED 4006.3ms", "POST /v1/chat/completions 499 4014.8ms", "aborted"},
		{"b9b5", "chatcmpl-b9b5", "CALL chat ERROR 4006.3ms", "POST /v1/chat/completions 500 4014.8ms", "failed"},
	} {
		h := newHostLog()
		h.embeddedStart(replica("LLMServer:yew", 6340))
		h.Received(tc.vllmID, "hi")
		h.by(replica("LLMServer:yew", 6340))
		h.Wait(4100 * time.Millisecond)
		h.serveSays("LLMServer:yew", 6340, tc.id+" -- "+tc.call)
		h.serveSays("OpenAiIngress", 6343, tc.id+" -- "+tc.response)
		h.says(fakelog.Plain, "(ProxyActor pid=9) INFO 2026-03-14 09:00:54,100 proxy 192.0.2.9 "+tc.id+" -- "+tc.response)

		got := h.convert(t, forwardAll)
		var spans []harness.Span
		for _, span := range got.Spans {
			if span.Attrs["vllm.request.outcome"] != "" {
				spans = append(spans, span)
			}
		}
		require.Len(t, spans, 1, tc.call)
		assert.Subset(t, spans[0].Attrs, harness.Attrs{"vllm.request.outcome": tc.outcome, "vllm.request.timing": "exact"})
		assert.InDelta(t, 4.0063, spans[0].Duration().Seconds(), 1e-6)
		assert.Equal(t, 1, count(got, "vllm.http.requests"))
		assert.Equal(t, 1, count(got, "vllm.http.requests", "http.route", "/v1/chat/completions"))
		assert.NotContains(t, fmt.Sprint(got.Events), "192.0.2.")
	}
}

func TestOnlyTheExitOfVLLMsOwnReplicaIsAStop(t *testing.T) {
	const exit = "-- Graceful shutdown complete; replica exiting."
	h := newHostLog()
	h.embeddedStart(replica("Chat", 6340))
	h.serveSays("OpenAiIngress", 6343, exit)
	h.serveSays("Chat", 5000, exit)
	// These are ids that a client chose.
	h.serveSays("Chat", 6340, exit+" -- CALL chat OK 1.0ms")
	h.serveSays("Chat", 6340, "INFO 03-14 09:00:50 [launcher.py:101] Shutting down FastAPI HTTP server. -- CALL chat OK 1.0ms")
	assert.Equal(t, map[string]string{"": upStory}, stories(h.convert(t)))
	h.serveSays("Chat", 6340, exit)
	assert.Equal(t, map[string]string{"": stoppedStory}, stories(h.convert(t)))
}

func TestAnIngressThatAnswersShowsNoEngineToBeReady(t *testing.T) {
	h := newHostLog()
	h.Launch(model)
	h.by(replica("LLMServer:yew", 6340))
	h.serveSays("OpenAiIngress", 6343, "b9b5 -- POST /v1/chat/completions 503 3.0ms")
	got := h.convert(t)
	assert.Equal(t, map[string]string{"": "starting"}, stories(got))
	assert.Equal(t, 1, count(got, "vllm.http.requests"))
}

func TestTheFileOfARayWorkerIsNoServer(t *testing.T) {
	h := newHostLog()
	h.says(fakelog.Plain, ":job_id:01000000\n:actor_name:RayWorkerWrapper")
	h.Record("", "INFO", "gpu_model_runner.py:2338", "Starting to load model "+model+"...")
	h.by(fakelog.Plain)
	assert.Empty(t, stories(h.convert(t)))
}

func TestHowARunEndsUnderTritonAndLMI(t *testing.T) {
	const (
		loaded = `I0314 09:00:50.100000 1 model_lifecycle.cc:849] "successfully loaded 'acacia'"` + "\n"
		gone   = "ERROR 03-14 09:01:00 [core_client.py:564] Engine core proc EngineCore_DP0 died unexpectedly, shutting down client."
	)
	for lines, want := range map[string]string{
		loaded + "Signal (15) received.\n" + gone: stoppedStory,
		loaded + gone: upStory + ", engine_died in serving",
		loaded + `I0314 09:01:00.100000 1 server.cc:305] "Waiting for in-flight requests to complete."`:   upStory,
		"[INFO ] PyProcess - Stop process: 0:212, failure=false":                                          stoppedStory,
		"[INFO ] PyProcess - Model [model] initialized.\n[WARN ] PyProcess - W-212-model-stderr: " + gone: upStory + ", engine_died in serving",
	} {
		h := newHostLog()
		h.embeddedStart(fakelog.Plain)
		h.says(fakelog.Plain, lines)
		assert.Equal(t, map[string]string{"": want}, stories(h.convert(t)), lines)
	}
}

func TestASpanJoinsTheTraceThatItsLineNames(t *testing.T) {
	const (
		trace    = "09fd665d602359359220c7387b1fd964"
		parent   = "233aa7add7a52bb9"
		ids      = "trace_id=" + trace + " span_id=" + parent
		header   = "INFO 03-14 09:00:51 [logger.py:40] "
		received = "Received request cmpl-1: params: SamplingParams(n=1), lora_request: None."
	)
	for line, want := range map[string]string{
		header + "[" + ids + " resource.service.name=llm trace_sampled=True] - " + received: trace + parent,
		header + ids + " - " + received:                 trace + parent,
		header + "[trace_id=" + trace + "] " + received: trace,
		"[" + ids + "] " + header + received:            trace + parent,
		"app " + ids + " " + header + received:          trace + parent,
		"2026-03-14 09:00:51,120 INFO [vllm.entrypoints.logger] [logger.py:40] [" + ids + " trace_sampled=True] - " + received: trace + parent,
		"2026-03-14 09:00:51,120 INFO vllm.entrypoints.logger " + ids + " " + received:                                         trace + parent,
		`{"message": "` + received + `", "otelTraceID": "` + trace + `", "otelSpanID": "` + parent + `"}`:                      trace + parent,
		header + "[trace_id=0 span_id=0] - " + received:                                                                        "",
		header + "[trace_id=" + strings.Repeat("0", 32) + " span_id=" + parent + "] - " + received:                             "",
	} {
		h := newHostLog()
		h.says(fakelog.Plain, line)
		got := h.convert(t)
		spans := got.SpansOf("cmpl-1")
		require.Len(t, spans, 1, line)
		if want == "" {
			assert.Len(t, spans[0].TraceID, len(trace), line)
			assert.Empty(t, spans[0].ParentID, line)
		} else {
			assert.Equal(t, want, spans[0].TraceID+spans[0].ParentID, line)
		}
		assert.Equal(t, spans[0].TraceID, got.EventsOf("vllm.request.received")[0].TraceID, line)
	}
}
