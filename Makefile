# Each target installs the system packages that it lacks.

PREFIX ?= $(or $(CARGO_HOME),$(HOME)/.cargo)
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
GCC16 := $(TARGET)/gcc16
PYTHON_TOOLS := $(TARGET)/python/bin
C_SOURCES = $(shell find crates include src/commands/verify packaging tests/loops -name '*.[ch]' -o -name '*.cpp')
WITH_TAILOR = PATH="$(TARGET)/release:$$PATH"
RUN_BENCH = $(WITH_TAILOR) "$(TARGET)/release/tailor-bench"

.PHONY: build install uninstall demo test test-windows lint bench package package-deb package-conda random-programs random-loops real-projects libm-sweep

build:
	scripts/install-deps build
	cargo build --locked --release -p tailor-cc -p tailor-bench

install:
	scripts/install-deps build
	cargo install --locked --path . --root "$(PREFIX)"
	xargs -I NAME ln -sf tailor-cc "$(PREFIX)/bin/NAME" <packaging/links

# Cargo does not know of the links.
uninstall:
	xargs -I NAME rm -f "$(PREFIX)/bin/NAME" <packaging/links
	cargo uninstall tailor-cc --root "$(PREFIX)"

package: package-deb package-conda

package-deb: build
	scripts/install-deps package
	scripts/package "$(TARGET)/release" "$(TARGET)/package"

package-conda:
	scripts/package-conda "$(TARGET)/conda" "$(TARGET)/package"

demo: build
	$(RUN_BENCH) demo

test:
	scripts/install-deps test
	cargo test --locked

# One server serves all the programs, which would otherwise each wait for their own.
test-windows: export WINEPREFIX = $(TARGET)/wine
test-windows: export WINEDEBUG = -all
test-windows:
	scripts/install-deps test windows
	mkdir -p "$$WINEPREFIX" && { wineserver -p60; wineboot; } >/dev/null 2>&1
	cargo test --locked --test suites wine/

# The build itself compiles all C and C++ with -Wall -Wextra -Werror.
lint:
	scripts/install-deps lint
	test -x $(PYTHON_TOOLS)/mypy || { python3 -m venv $(TARGET)/python && $(PYTHON_TOOLS)/pip install -q ruff==0.14.0 mypy==1.18.2; }
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	clang-format-22 --dry-run --Werror $(C_SOURCES)
	shellcheck -x scripts/* packaging/demo packaging/conda/build.sh
	$(PYTHON_TOOLS)/ruff check --no-cache bench/projects crates/libm
	$(PYTHON_TOOLS)/mypy --strict --ignore-missing-imports --cache-dir=/dev/null bench/projects crates/libm/tables.py

# For a part of it: make bench ARGS="workloads --only stb"
bench: build
	scripts/install-deps bench windows
	test -x "$(GCC16)/bin/gcc" || micromamba create -y -q -p "$(GCC16)" -c conda-forge gxx=16 \
		|| echo "GCC 16 is left out: it is installed with micromamba." >&2
	$(RUN_BENCH) $$(test -x "$(GCC16)/bin/gcc" && echo --gcc "$(GCC16)/bin") --chart "$(TARGET)/workloads.svg" $(ARGS)

# For a range of seeds: make random-programs ARGS="1 50"
random-programs: random-loops
	$(WITH_TAILOR) scripts/random-programs $(ARGS)

# Without csmith, and with more options: make random-loops ARGS="7 --only 34"
random-loops: build
	scripts/install-deps test
	cargo build --locked --release -p tailor-loops
	$(WITH_TAILOR) "$(TARGET)/release/tailor-loops" $(ARGS)

# For some of them: make real-projects ARGS="zlib lua"
real-projects: build
	scripts/install-deps projects
	$(WITH_TAILOR) scripts/real-projects $(ARGS)

# Holds the vector routines to the scalar functions. For fewer inputs: make libm-sweep ARGS=1000000
libm-sweep: build
	$(WITH_TAILOR) tailor-cc -std=c23 -O2 -frounding-math -fcorrect-libm tests/cases/libm/inputs/sweep.c -lm -o "$(TARGET)/sweep"
	for level in $$($(WITH_TAILOR) tailor cpu --levels | tail -n +3); do \
		for inputs in $(or $(ARGS),all 100000000); do TAILOR_CPU=$$level "$(TARGET)/sweep" $$inputs || exit; done; \
	done
