# Each goal installs the Debian packages that it lacks, then calls CMake. The settings are in CMakePresets.json.

PREFIX ?= /usr/local
# A newer compiler's warnings must not stop a user's build. CI turns this on.
WERROR ?= OFF

configure := cmake --preset release --log-level=WARNING -DFORMIC_WARNINGS_AS_ERRORS=$(WERROR)

.PHONY: build run love test bench install package lint format asan tsan clean
.NOTPARALLEL:

# The libraries and build/release/formic.
build:
	@scripts/install-packages build
	$(configure) -DFORMIC_BUILD_TESTS=OFF -DFORMIC_BUILD_BENCHMARKS=OFF
	cmake --build --preset release

run: build
	build/release/formic run examples/ant/colony.yaml --agents 100000
	@echo "To watch the colony in the inspector, run: build/release/formic inspect examples/ant/colony.yaml"

love: build
	@scripts/install-packages love
	LUA_CPATH="$(CURDIR)/build/release/lua/5.1/?.so;;" love examples/love

install: build
	cmake --install build/release --prefix "$(PREFIX)"

# A .deb and a tarball, in build/release/packages.
package: build
	@scripts/install-packages package
	cmake --build --preset release --target package

test:
	@scripts/install-packages test
	$(configure)
	cmake --build --preset release
	ctest --preset release --parallel "$$(nproc)"

# For example: make bench ARGS="--runs 3 sentry/100k"
bench:
	@scripts/install-packages bench
	$(configure) -DFORMIC_BUILD_TESTS=OFF
	cmake --build --preset release --target formic_bench
	build/release/bench/formic_bench $(ARGS)

# For example: make lint FILES=src/base/time.cpp
lint:
	@scripts/install-packages lint
	$(configure)
	scripts/lint $(FILES)

format:
	@scripts/install-packages format
	scripts/lint --format $(FILES)

# The sanitizers of Debian 12 crash at random on kernels with wide address randomisation; setarch turns it off.
asan tsan:
	@scripts/install-packages $@
	cmake --preset $@ --log-level=WARNING
	cmake --build --preset $@
	setarch -R ctest --preset $@ --parallel "$$(nproc)"

clean:
	rm -rf build
