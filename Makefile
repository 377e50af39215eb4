# One set of flags everywhere lets every target share Go's build cache.
export CGO_ENABLED := 0
export GOFLAGS := -trimpath -buildvcs=false

BIN := bin/otelcol-vllm
TOOLS := $(CURDIR)/bin/tools
SOURCES := go.mod go.sum $(shell find receiver connector extension internal -path internal/testutil -prune -o \( -name '*.go' -o -name '*.yaml' -o -name '*.txt' \) -not -name '*_test.go' -not -path '*/testdata/*' -print)
LINT_VERSION := v2.15.0
FUZZTIME ?= 2m

.DEFAULT_GOAL := build
.PHONY: help build test race lint generate check-generated bench fuzz clean

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 20

build: $(BIN) ## Build bin/otelcol-vllm with ocb

$(BIN): builder-config.yaml $(SOURCES) $(TOOLS)/builder
	$(TOOLS)/builder --config builder-config.yaml
	mv _build/otelcol-vllm $@

$(TOOLS)/builder $(TOOLS)/mdatagen: tools/pinned/go.mod
	go build -C tools/pinned -o $@ go.opentelemetry.io/collector/cmd/$(@F)
	@touch $@

$(TOOLS)/golangci-lint:
	GOBIN=$(TOOLS) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

test: $(BIN) ## Run the tests; needs only Go
	go test ./...

race: ## Run the components' tests under the race detector; needs a C compiler
	CGO_ENABLED=1 go test -race ./receiver/... ./connector/... ./internal/files/... ./internal/otlp/deliver/...

lint: $(TOOLS)/golangci-lint ## Type-check and lint all code
	go build ./...
	go vet -tags integration,soak ./...
	$(TOOLS)/golangci-lint run ./...
	for module in tools/pinned test/bareconsumer test/kafka; do \
		(cd $$module && go vet ./... && $(TOOLS)/golangci-lint run ./...) || exit; \
	done

generate: $(TOOLS)/mdatagen ## Regenerate code and docs/telemetry.md from metadata.yaml
	scripts/generate-metadata.sh $(TOOLS)/mdatagen
	go run ./tools/names metadata.yaml internal/metadata/names/generated_names.go

check-generated: ## Fail if a generated file is stale
	scripts/check-generated.sh $(MAKE) generate

bench: ## Run the Go benchmarks, one for each stage and one end to end
	go test -run '^$$' -bench . -benchmem ./internal/... ./receiver/...

fuzz: ## Run every fuzz target for FUZZTIME
	scripts/fuzz.sh $(FUZZTIME)

clean: ## Remove what was built
	rm -rf bin _build dist

include $(wildcard mk/*.mk)
