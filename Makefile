PYTHON ?= python3
VENV ?= .venv
SHARED ?= ../shared/data
TORCH := torch==2.13.0
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu

BIN := $(VENV)/bin
GEOTK := $(BIN)/geotk
INSTALLED := $(VENV)/.installed
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c

.PHONY: demo test lint bench-accuracy bench-speed bench-bridge clean

demo: $(INSTALLED)
	$(GEOTK) models pull
	@printf '\n== Which places does each text name? ==\n\n'
	$(GEOTK) geoparse -q --format table examples/news.jsonl
	@printf '== Where do these people live? ==\n\n'
	mkdir -p build
	$(GEOTK) split-lang examples/posts.jsonl | $(GEOTK) home-city -o build/users.jsonl
	$(GEOTK) holdout -q --part train build/users.jsonl | $(GEOTK) select-liw -q \
	  | $(GEOTK) train -q --force --model build/cities.geotk --format table
	$(GEOTK) holdout -q --part test build/users.jsonl \
	  | $(GEOTK) predict -q --model build/cities.geotk -o build/predicted.jsonl
	awk 'NR % 4 == 1' build/predicted.jsonl | $(GEOTK) predict -q --model build/cities.geotk --explain --format table
	$(GEOTK) evaluate -q --model build/cities.geotk --format table build/predicted.jsonl

test: $(INSTALLED)
	$(BIN)/pytest -q

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict geotk
	$(BIN)/lint-imports

bench-accuracy: $(INSTALLED)
	$(BIN)/python bench/accuracy.py $(SHARED) $(ONLY)

bench-speed: $(INSTALLED)
	$(BIN)/python bench/speed.py $(SHARED)

bench-bridge: $(INSTALLED)
	$(BIN)/python bench/bridge.py $(SHARED) $(ONLY)

# simalign and argostranslate need torch, whose default Linux build brings gigabytes of CUDA.
$(INSTALLED): pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "geotk needs Python 3.11+")'
	$(PYTHON) -m venv $(VENV)
	if [ "$$(uname -s)" = Linux ]; then \
	  $(BIN)/pip install -q '$(TORCH)+cpu' 2>/dev/null \
	    || $(BIN)/pip install '$(TORCH)' --index-url $(TORCH_CPU_INDEX); \
	fi
	$(BIN)/pip install -e '.[dev]'
	touch $@

clean:
	rm -rf build $(VENV)
