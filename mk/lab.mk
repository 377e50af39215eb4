# A real vLLM to break. These targets need micromamba, and all but lint-python need root.
LAB = _build/lab
SCENARIOS =
LAB_PYTHON = $(LAB)/env/bin/python -B
PYTHON_SOURCES = test/lab tools/wording
PYTHON_TOOLS := $(TOOLS)/python/bin

.PHONY: lab lab-short lab-cases lint-python

lab: report $(LAB)/models ## Break a real vLLM, and cure it with the report's fixes [SCENARIOS='name name']
	VLLM_REPORT=$(CURDIR)/bin/vllm-report $(LAB_PYTHON) test/lab/lab.py $(LAB) $(SCENARIOS)

lab-short: ## Three quick scenarios of the lab
	$(MAKE) lab SCENARIOS='memory-share-in-percent length-over-cache port-taken'

lab-cases: ## Copy the logs that the lab left to testdata/cases/lab
	$(LAB_PYTHON) test/lab/keep_logs.py $(LAB) testdata/cases/lab

lint-python: $(PYTHON_TOOLS)/ruff ## Lint and type-check all Python
	$(PYTHON_TOOLS)/ruff check --no-cache $(PYTHON_SOURCES)
	$(PYTHON_TOOLS)/ruff format --no-cache --diff $(PYTHON_SOURCES)
	$(PYTHON_TOOLS)/mypy --cache-dir /dev/null $(PYTHON_SOURCES)

$(LAB)/installed: test/lab/setup.sh
	$< $(LAB)
	touch $@

$(LAB)/models: test/lab/make_model.py $(LAB)/installed
	rm -rf $@ $@.new
	$(LAB_PYTHON) $< $@.new
	mv $@.new $@

$(PYTHON_TOOLS)/ruff:
	$(CONDA) $(TOOLS)/python ruff=0.16.9 mypy=2.3.0
