PYTHON ?= python3
BIN := .venv/bin
CLIPS ?= ../shared/data/speech
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: demo test lint embeddings bench

demo: .venv/app-installed
	$(BIN)/longtail demo

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses 2 # many tests only wait for sound to play

# Also needs Node.js, for the browser modules.
lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings

# The first table of docs/performance.md. Needs Chromium and the speech clips that it describes.
bench: .venv/dev-installed
	$(BIN)/python -m benchmarks.transcription $(CLIPS)
	$(BIN)/python -m benchmarks.peers
	$(BIN)/python -m benchmarks.transfer
	$(BIN)/python -m benchmarks.scale

# The optional reader of docs/reading.md. It brings PyTorch, which is large.
embeddings: .venv/embeddings-installed

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable .
	touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/app-installed

.venv/embeddings-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable '.[embeddings]'
	touch $@ .venv/app-installed
