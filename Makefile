PYTHON ?= python3
VENV ?= .venv
PREFIX ?= /usr/local
SHARED ?= ../shared/data
TORCH := torch==2.13.0
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu

BIN := $(VENV)/bin
GEOTK := $(BIN)/geotk
INSTALLED := $(VENV)/.installed
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c

.PHONY: demo test lint manual install uninstall bench bench-scale bench-accuracy bench-bridge clean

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
	$(GEOTK) geoparse -q examples/news.jsonl | $(GEOTK) report -q - build/predicted.jsonl -o build/report.html
	@printf '\nThe maps are in build/report.html\n'

test: $(INSTALLED)
	$(BIN)/pytest -q

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict geotk
	$(BIN)/lint-imports

manual: $(INSTALLED)
	$(BIN)/python scripts/generate_manual.py

SHARE := $(DESTDIR)$(PREFIX)/share

install:
	install -d "$(SHARE)"/{man/man1,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
	install -m 644 man/*.1 "$(SHARE)/man/man1"
	install -m 644 completions/geotk.bash "$(SHARE)/bash-completion/completions/geotk"
	install -m 644 completions/_geotk "$(SHARE)/zsh/site-functions"
	install -m 644 completions/geotk.fish "$(SHARE)/fish/vendor_completions.d"

uninstall:
	rm -f "$(SHARE)"/man/man1/geotk{,-*}.1 "$(SHARE)/bash-completion/completions/geotk" \
	  "$(SHARE)/zsh/site-functions/_geotk" "$(SHARE)/fish/vendor_completions.d/geotk.fish"

bench: $(INSTALLED)
	$(BIN)/python bench/speed.py $(SHARED) $(ONLY)

bench-scale: $(INSTALLED)
	$(BIN)/python bench/scale.py build/scale $(POSTS)

bench-accuracy: $(INSTALLED)
	$(BIN)/python bench/accuracy.py $(SHARED) $(ONLY)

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
