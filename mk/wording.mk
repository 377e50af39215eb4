WORDING_SOURCES ?= _build/wording

.PHONY: wording

# The table is compiled into the binaries.
$(BIN) bin/vllm-report: internal/redact/wording/table.bin

wording: ## Regenerate the table of programs' own wording; needs micromamba and 15 GB
	scripts/generate-wording.sh $(WORDING_SOURCES)
