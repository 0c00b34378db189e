PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

FAST ?= runs/dynapro_propara_fast/model.tar.gz

.PHONY: demo test lint bench

demo: $(INSTALLED)
	@echo "Training a tiny model on fixtures/procedures.jsonl"
	@ALLENNLP_LOG_LEVEL=ERROR TQDM_DISABLE=1 $(BIN)/allennlp train training_configs/dynapro_tiny.jsonnet -s runs/demo --force
	@ALLENNLP_LOG_LEVEL=ERROR $(BIN)/allennlp predict runs/demo/model.tar.gz fixtures/new_paragraphs.jsonl --format table

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED) $(FAST)
	ALLENNLP_LOG_LEVEL=ERROR TQDM_DISABLE=1 $(BIN)/python -m benchmarks.prediction_speed $(FAST)
	ALLENNLP_LOG_LEVEL=ERROR TQDM_DISABLE=1 $(BIN)/python -m benchmarks.training_speed
	$(BIN)/python -m benchmarks.tables
	@cat docs/speed.md

runs/%/model.tar.gz: | $(INSTALLED)
	$(BIN)/allennlp train training_configs/$*.jsonnet

$(INSTALLED): pyproject.toml constraints.txt hatch_build.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
