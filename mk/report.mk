REPORT := bin/vllm-report
REPORT_SOURCES := $(shell find cmd/vllm-report -type f -not -name '*_test.go' -not -path '*/testdata/*')

.PHONY: report goldens report-cost check-install

build test: $(REPORT)

report: $(REPORT) ## Build only bin/vllm-report, which needs no Collector

$(REPORT): CHANGELOG.md $(SOURCES) $(REPORT_SOURCES)
	go build -ldflags '-X main.version=$(VERSION)' -o $@ ./cmd/vllm-report
	@touch $@

report-cost: $(BIN) $(REPORT) ## Measure vllm-report beside the receiver; needs Linux and 1 GB of temporary space
	go test -tags soak -count 1 -timeout 1h -run '^$$' -bench . -benchtime 1x ./cmd/vllm-report

check-install: ## Install the last commit's vllm-report from a git URL, and run it
	go test -tags integration -count 1 -timeout 30m -run '^TestInstall' ./cmd/vllm-report

goldens: ## Write the expected files of the tests anew, and the output that the docs show
	go test ./cmd/vllm-report ./receiver/... -run 'Cases|Docs|Golden' -update
