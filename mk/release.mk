# What a release holds. .github/workflows/release.yml runs these targets for a tag.

# The one source of the version is the changelog's newest numbered heading.
HEADING := \#\#
VERSION := $(shell awk '/^$(HEADING) [0-9]/ { print $$2; exit }' CHANGELOG.md)

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
HOST = $(shell go env GOHOSTOS)/$(shell go env GOHOSTARCH)
IMAGE = otelcol-vllm
IMAGE_FLAGS = --load
TAG =

export HELM ?= $(TOOLS)/helm/bin/helm
ACTIONLINT ?= $(TOOLS)/actionlint/bin/actionlint

.PHONY: stamp-version dist chart image release-notes check-dist check-workflow

generate: stamp-version

stamp-version:
	scripts/stamp-version.sh $(VERSION)

dist: $(TOOLS)/builder ## Write archives for PLATFORMS, with checksums, to dist/
	scripts/dist.sh $(TOOLS)/builder $(VERSION) $(PLATFORMS)
	scripts/checksums.sh

chart: $(HELM) ## Add the packaged chart to dist/, with IMAGE as its default image
	scripts/package-chart.sh $(HELM) $(IMAGE)
	scripts/checksums.sh

image: ## Build IMAGE with Docker, and tag it with the version
	docker buildx build $(IMAGE_FLAGS) --tag $(IMAGE):$(VERSION) .

release-notes: ## Print the changelog's section for TAG; fail unless that is its first section
	@scripts/release-notes.sh CHANGELOG.md "$(TAG)"

check-dist: ## Build the host's archive and the chart, unpack them and run them
	$(MAKE) dist PLATFORMS=$(HOST)
	$(MAKE) chart IMAGE=registry.example.com/otelcol-vllm
	$(INTEGRATION) '^Test(Archive|Release)'

check-workflow: $(ACTIONLINT) ## Check the release workflow with actionlint
	PATH="$(dir $(ACTIONLINT)):$$PATH" $(ACTIONLINT) .github/workflows/*.yml

$(TOOLS)/actionlint/bin/actionlint:
	$(CONDA) $(TOOLS)/actionlint actionlint=1.7.12
