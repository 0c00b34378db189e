PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
MEASURE := ALLENNLP_LOG_LEVEL=ERROR TQDM_DISABLE=1 $(BIN)/python -m

FAST ?= runs/dynapro_propara_fast/model.tar.gz

.PHONY: demo test lint bench bundle

demo: $(INSTALLED)
	echo "Snow falls on the mountain. In spring it melts into water, which runs down to the lake." | $(BIN)/dynapro track

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED) $(FAST)
	$(MEASURE) benchmarks.prediction_speed $(FAST)
	$(MEASURE) benchmarks.training_speed
	$(MEASURE) benchmarks.tracking_speed $(FAST)
	$(MEASURE) benchmarks.bulk_speed
	$(MEASURE) benchmarks.scale $(FAST)
	$(MEASURE) benchmarks.own_data
	$(BIN)/python -m benchmarks.tables
	@cat docs/speed.md

bundle: $(INSTALLED) runs/dynapro_bundled/model.tar.gz
	$(BIN)/python -m dynapro_allennlp.bundled.pack runs/dynapro_bundled
	$(BIN)/python -m benchmarks.record_bundled runs/dynapro_bundled
	$(BIN)/python -m benchmarks.tables

runs/%/model.tar.gz: | $(INSTALLED)
	$(BIN)/allennlp train training_configs/$*.jsonnet

$(INSTALLED): pyproject.toml constraints.txt hatch_build.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
