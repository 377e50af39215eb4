# Plain assignments, so that only make's command line sets these, not a LOG in the environment.
LOG = testdata/sample.log
OTLP =
SET =
ALL =

.PHONY: replay

# The values go through the environment, where no character of a path is special.
replay: export REPLAY_LOG = $(value LOG)
replay: export REPLAY_OTLP = $(value OTLP)
replay: export REPLAY_SET = $(value SET)
replay: $(BIN) bin/vllm-report ## Print a log's telemetry and a report [LOG=file] [OTLP=host:port] [SET='option=value'] [ALL=1]
	@go build -o $(TOOLS)/replay ./tools/replay
	@$(TOOLS)/replay -bin $(BIN) -report $(REPORT) -log "$$REPLAY_LOG" -otlp "$$REPLAY_OTLP" -set "$$REPLAY_SET" $(if $(ALL),-all)
