# Deployment files, the demo, and the checks that need programs other than Go.

# To use a copy of your own, set its full path: make demo PROMETHEUS=/usr/local/bin/prometheus
export PROMETHEUS ?= $(TOOLS)/prometheus
export PROMTOOL ?= $(TOOLS)/promtool
export ALERTMANAGER ?= $(TOOLS)/debian/prometheus-alertmanager
export JAEGER ?= $(TOOLS)/jaeger
export COMPOSE ?= $(TOOLS)/compose/bin/docker-compose
export JOURNAL_REMOTE ?= /lib/systemd/systemd-journal-remote
export KUBE_BIN ?= $(TOOLS)/kube/bin
# Jaeger's Go module lacks its web pages. With micromamba at hand, the demo takes them from conda-forge's build.
export JAEGER_UI ?= $(if $(shell command -v micromamba),$(TOOLS)/jaeger-ui/bin/jaeger-query)

INTEGRATION := go test -tags integration -count=1 -timeout 30m -v ./test/integration -run
CONDA := micromamba create --yes --quiet --override-channels --channel conda-forge --prefix

.PHONY: demo dashboard chart-files manifest check-deploy check-alerts check-examples check-kubernetes \
	check-recipes check-scrape check-fleet check-backends check-ocb ci-ship

demo: $(BIN) $(PROMETHEUS) $(JAEGER) $(JAEGER_UI) ## Feed a made-up fleet through the Collector to Prometheus and Jaeger
	go build -o bin/demo ./tools/demo
	bin/demo

dashboard: ## Regenerate the Grafana dashboard
	go run -C tools/pinned ./dashboard $(CURDIR)/deploy/grafana/dashboard.json
	$(MAKE) chart-files

generate: chart-files

# Helm reads no file outside the chart's folder.
chart-files:
	cp deploy/prometheus/alerts.yml deploy/prometheus/kube-state-metrics.yml deploy/grafana/dashboard.json deploy/helm/otelcol-vllm/files/

manifest: $(HELM) ## Regenerate the plain Kubernetes manifest from the chart
	scripts/generate-manifest.sh $(HELM) >deploy/kubernetes/otelcol-vllm.yaml

check-deploy: ## Fail if the dashboard or the manifest is stale
	scripts/check-generated.sh $(MAKE) dashboard manifest

check-alerts: $(PROMTOOL) ## Test the alert rules with promtool, and their links to the runbook
	$(PROMTOOL) test rules deploy/prometheus/*_test.yml
	$(INTEGRATION) '^TestAlerts'

check-examples: $(BIN) $(PROMETHEUS) ## Validate the example configs, and run them against a local stand-in
	$(INTEGRATION) '^TestExample'

check-recipes: $(BIN) $(COMPOSE) $(JOURNAL_REMOTE) ## Run each recipe, and compare its output with docs/recipes.md
	$(INTEGRATION) '^TestRecipe'

check-scrape: $(BIN) $(PROMETHEUS) ## Let Prometheus scrape the Collector, and see which alerts fire
	$(INTEGRATION) '^TestScraped'

check-fleet: $(BIN) $(PROMETHEUS) $(ALERTMANAGER) ## Play a fleet's incidents through Prometheus and Alertmanager, and count the notifications
	$(INTEGRATION) '^Test(Fleet|Alertmanager)'

check-kubernetes: $(BIN) $(HELM) $(PROMETHEUS) $(KUBE_BIN)/kube-apiserver ## Run the chart's config, and give the manifests to a real API server
	$(INTEGRATION) '^TestKubernetes'

check-backends: check-scrape $(JAEGER) ## Also push, backfill and run the demo, and ask Prometheus and Jaeger what arrived
	$(INTEGRATION) '^TestBackends'

check-ocb: $(TOOLS)/builder ## Build and run a user's own Collector, by path and from a git URL
	$(INTEGRATION) '^TestOwnCollector'

# Debian's Prometheus 2 spares CI the build of Prometheus 3. It scrapes, but takes no OTLP.
ci-ship: ## The checks above, but for check-backends; needs root on Debian, and micromamba
	$(MAKE) check-deploy check-alerts check-examples check-recipes check-scrape check-fleet check-kubernetes check-dist check-workflow check-ocb \
		PROMTOOL=$(TOOLS)/debian/promtool PROMETHEUS=$(TOOLS)/debian/prometheus

# Prometheus and Jaeger have a module each, so that they move no other tool's dependencies.
$(TOOLS)/prometheus $(TOOLS)/promtool: tools/pinned/prometheus/go.mod
	go build -C $(<D) -tags remove_all_sd -o $@ github.com/prometheus/prometheus/cmd/$(@F)
	@touch $@

$(TOOLS)/jaeger: tools/pinned/jaeger/go.mod
	go build -C $(<D) -o $@ github.com/jaegertracing/jaeger/cmd/all-in-one
	@touch $@

$(TOOLS)/debian/promtool $(TOOLS)/debian/prometheus:
	scripts/debian-promtool.sh $(@D)

$(TOOLS)/debian/prometheus-alertmanager:
	scripts/debian-alertmanager.sh $(@D)

# It writes the journal that the systemd recipe reads, and brings journalctl and systemd-analyze with it.
/lib/systemd/systemd-journal-remote:
	apt-get update -qq
	apt-get install -y -qq --no-install-recommends systemd-journal-remote

$(TOOLS)/compose/bin/docker-compose:
	$(CONDA) $(TOOLS)/compose docker-compose=5.5.1

$(TOOLS)/helm/bin/helm:
	$(CONDA) $(TOOLS)/helm kubernetes-helm=4.2.0

$(TOOLS)/kube/bin/kube-apiserver:
	$(CONDA) $(TOOLS)/kube kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd

$(TOOLS)/jaeger-ui/bin/jaeger-query:
	$(CONDA) $(TOOLS)/jaeger-ui jaeger-query=1.31.0
