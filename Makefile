VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
VENV ?= .venv
PREFIX ?= /usr/local
SHARED ?= ../shared/data

BIN := $(VENV)/bin
GEOTK := $(BIN)/geotk
INSTALLED := $(VENV)/.installed
DEVELOPING := $(VENV)/.developing
# A second environment, with torch and the stock packages' other needs, for parity and speed.
STOCK := $(VENV)-stock
UV := $(VENV)-uv/bin/uv
UV_INSTALL := $(UV) pip install -q --compile-bytecode
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c

.PHONY: demo test test-stock lint manual install uninstall bench bench-scale bench-accuracy bench-bridge clean

demo: $(INSTALLED)
	$(GEOTK) models pull
	@printf '\n== Which places does each text name? ==\n\n'
	$(GEOTK) geoparse -q --format table examples/news.jsonl
	@printf '== How many reports name each district? ==\n\n'
	$(GEOTK) geoparse -q examples/reports/ --inside SD,TD --corrections examples/fixes.csv \
	  --areas examples/sdn_admin2.geojson | $(GEOTK) count -q --by area.adm2_pcode --format table
	@printf '\n== Where do these people live? ==\n\n'
	mkdir -p build
	$(GEOTK) split-lang examples/posts.jsonl | $(GEOTK) home-city -o build/users.jsonl
	$(GEOTK) holdout -q --part train build/users.jsonl | $(GEOTK) select-liw -q \
	  | $(GEOTK) train -q --force --model build/cities.geotk --format table
	$(GEOTK) holdout -q --part test build/users.jsonl \
	  | $(GEOTK) predict -q --model build/cities.geotk -o build/predicted.jsonl
	awk 'NR % 4 == 1' build/predicted.jsonl | $(GEOTK) predict -q --model build/cities.geotk --explain --format table
	$(GEOTK) evaluate -q --model build/cities.geotk --format table build/predicted.jsonl
	$(GEOTK) geoparse -q --lines examples/headlines.txt | $(GEOTK) report -q - build/predicted.jsonl -o build/report.html
	@printf '\nThe maps are in build/report.html\n'

test: $(DEVELOPING)
	$(BIN)/pytest -q -n auto --maxprocesses 4 -m 'not stock'

test-stock: $(STOCK)/.installed
	$(STOCK)/bin/pytest -q -m stock

lint: $(DEVELOPING)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict geotk
	$(BIN)/lint-imports
	npm install --no-package-lock --no-audit --no-fund --silent
	npm run -s lint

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

bench: $(STOCK)/.installed
	$(STOCK)/bin/python bench/speed.py $(SHARED) $(ONLY)

bench-scale: $(DEVELOPING)
	$(BIN)/python bench/scale.py build/scale $(POSTS)

bench-accuracy: $(INSTALLED)
	$(BIN)/python bench/accuracy.py $(SHARED) $(ONLY)

bench-bridge: $(INSTALLED)
	$(BIN)/python bench/bridge.py $(SHARED) $(ONLY)

$(INSTALLED): pyproject.toml excludes.txt | $(UV)
	$(UV) venv -q --allow-existing --python $(PYTHON) $(VENV)
	$(UV_INSTALL) --python $(VENV) --excludes excludes.txt -e .
	touch $@

$(DEVELOPING): $(INSTALLED)
	$(UV_INSTALL) --python $(VENV) --excludes excludes.txt --group dev -e .
	touch $@

$(STOCK)/.installed: pyproject.toml | $(UV)
	$(UV) venv -q --allow-existing --python $(PYTHON) $(STOCK)
	$(UV_INSTALL) --python $(STOCK) --group dev -e '.[torch]'
	touch $@

# pip cannot leave a dependency's dependency out, so uv installs. It gets an environment of its own.
$(UV):
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
	  echo "geotk needs Python $(VERSION) with its venv module, as orjson has no build for a later one,"; \
	  echo "and $(PYTHON) is not that. Install it with your package manager, from python.org or with"; \
	  echo "'uv python install $(VERSION)', or name its path: make PYTHON=/path/to/python"; exit 1; } >&2
	$(PYTHON) -m venv $(VENV)-uv
	$(VENV)-uv/bin/pip install -q uv

clean:
	rm -rf build node_modules $(VENV) $(VENV)-uv $(STOCK)
