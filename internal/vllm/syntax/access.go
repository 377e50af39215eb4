package syntax

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// OtherValue stands for any method or path that is not on our lists, so that clients cannot mint series.
const OtherValue = "_OTHER"

// AccessLine is the line for one response, less the client's address and the query.
type AccessLine struct {
	Method string
	Route  string
	Status int
	Use    RouteUse
}

// IsQuiet reports whether the line is a probe or a scrape that went well.
func (a *AccessLine) IsQuiet() bool { return a.Use == Probe && a.Status < 400 }

// AsksForWork reports whether the line answers a request that is meant for the engine.
func (a *AccessLine) AsksForWork() bool {
	return (a.Use == Generation || a.Use == Pooling) && a.Method == http.MethodPost
}

// RouteUse is what a route is for.
type RouteUse uint8

// The uses.
const (
	Ordinary RouteUse = iota
	// Probe routes are polled by health checks and scrapers.
	Probe
	// Pooling routes never stream, so a 200 from one proves that the engine did work.
	Pooling
	// Generation routes give the engine a prompt to go on from.
	Generation
)

type route struct {
	name string
	use  RouteUse
}

var routes = func() map[string]route {
	known := map[string]route{}
	for use, names := range map[RouteUse]string{
		Probe:   "/health /ping /metrics /v1/models /version /load /ready /readyz /livez /healthz /fault_tolerance/status",
		Pooling: "/v1/embeddings /v2/embed /pooling /classify /score /v1/score /rerank /v1/rerank /v2/rerank",
		Generation: `/v1/chat/completions /v1/completions /v1/responses /v1/messages /v1/chat/completions/batch
			/v1/audio/transcriptions /v1/audio/translations /generate /inference/v1/generate /invocations /cohere/v2/chat`,
		Ordinary: `/ /v1/messages/count_tokens /v1/chat/completions/render /v1/completions/render /tokenize /detokenize /tokenizer_info
			/v1/load_lora_adapter /v1/unload_lora_adapter /sleep /wake_up /is_sleeping /pause /resume /is_paused
			/reset_prefix_cache /reset_mm_cache /server_info /collective_rpc /start_profile /stop_profile
			/scale_elastic_ep /is_scaling_elastic_ep /docs /redoc /openapi.json /v1/realtime
			/generative_scoring /v1/chat/completions/derender /v1/completions/derender /abort_requests /adapters
			/reset_encoder_cache /release_kv_cache_memory /get_world_size /init_weight_transfer_engine
			/start_weight_update /start_draft_weight_update /update_weights /finish_weight_update
			/update_weight_version /weight_info /fault_tolerance/apply`,
	} {
		for name := range strings.FieldsSeq(names) {
			known[name] = route{name, use}
		}
	}
	return known
}()

var methods = []string{"POST", "GET", "HEAD", "OPTIONS", "PUT", "DELETE", "PATCH", "CONNECT", "TRACE"}

// 10.2.0.14:51822 - "POST /v1/chat/completions HTTP/1.1" 200 OK
// 10.2.0.14:51822 1 - "POST /openai/v1/chat/completions HTTP/1.1" 200 OK (KServe's, with a pid)
func parseAccess(line scan.Text, m *Message) bool {
	t := line
	if !t.HasPrefix(`- "`) { // a client on a Unix socket has no address
		_, t = t.CutWord()
	}
	if len(t.While(scan.IsDigit)) > 0 {
		t.Spaces()
	}
	if !t.Skip(`- "`) {
		return parseServeAccess(line, m) || parseRustAccess(line, m)
	}
	method, t := t.CutWord()
	if string(method) == "WebSocket" {
		return parseHandshake(t, m)
	}
	path, t := t.CutWord()
	protocol, t := t.CutWord()
	status, ok := t.Int()
	m.setAccess(method, path, status)
	return m.is(Access, ok && protocol.HasPrefix("HTTP/") && protocol.HasSuffix(`"`) && isStatus(status))
}

// 10.2.0.14:51830 - "WebSocket /v1/realtime" [accepted]
// 10.2.0.14:51844 - "WebSocket /v1/other" 403
func parseHandshake(t scan.Text, m *Message) bool {
	const switchingProtocols = 101
	path, t := t.CutWord()
	path, closed := bytes.CutSuffix(path, []byte(`"`))
	status, _ := t.Int()
	if t.HasPrefix("[accepted]") {
		status = switchingProtocols
	}
	m.setAccess(scan.Text("GET"), path, status)
	return m.is(Access, closed && isStatus(status))
}

// http request method=POST path=/v1/completions version=HTTP/1.1 status=200
func parseRustAccess(t scan.Text, m *Message) bool {
	if !t.Skip("http request ") || !t.HasPrefix("method=") {
		return false
	}
	var method, path scan.Text
	var status int
	for len(t) > 0 {
		var field scan.Text
		field, t = t.CutWord()
		key, _ := field.Until("=")
		field = bytes.Trim(field, `"`)
		switch string(key) {
		case "method":
			method = field
		case "path":
			path = field
		case "status":
			status, _ = field.Int()
		}
	}
	m.setAccess(method, path, status)
	return m.is(Access, isStatus(status))
}

func isStatus(code int) bool { return code >= 100 && code <= 599 }

func (m *Message) setAccess(method, path scan.Text, status int) {
	r := routeOf(path)
	m.Access = AccessLine{Method: OtherValue, Route: r.name, Status: status, Use: r.use}
	m.Call.ID = nil
	m.Whole = true
	for _, known := range methods {
		if string(method) == known {
			m.Access.Method = known
			return
		}
	}
}

func routeOf(path scan.Text) route {
	if r, ok := routes[string(path)]; ok {
		return r
	}
	if i := bytes.IndexByte(path, '?'); i >= 0 {
		path = path[:i]
	}
	if path.HasPrefix("/openai/") { // KServe's
		path.Skip("/openai")
	}
	if len(path) > 1 && path.HasSuffix("/") {
		path = path[:len(path)-1]
	}
	if r, ok := routes[string(path)]; ok {
		return r
	}
	switch {
	case path.HasPrefix("/v1/responses/") && path.HasSuffix("/cancel"):
		return route{name: "/v1/responses/{response_id}/cancel"}
	case path.HasPrefix("/v1/responses/"):
		return route{name: "/v1/responses/{response_id}"}
	case path.HasPrefix("/adapters/"):
		return route{name: "/adapters/{adapter_name}"}
	}
	return route{name: OtherValue}
}
