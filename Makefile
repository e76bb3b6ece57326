# Shorthand for CMake. docs/contributing.md describes the targets.
PRESET ?= release
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
DURATION ?= 60
PORT ?= 8000
FRUSTA_TEST_DATA ?= ../shared/data
MAKEFLAGS += --no-print-directory

# Where CMakePresets.json puts each preset.
DIR = build$(if $(filter-out release,$(PRESET)),/$(PRESET))
BUILD = cmake --preset $(PRESET) && cmake --build --preset $(PRESET) --parallel $(JOBS)
INSTALL_PACKAGE = FRUSTA_BUILD=$(DIR) /usr/bin/python3 -m pip install --quiet --no-build-isolation --no-deps --upgrade --target $(DIR)/site .
BUILD_FOR_WINDOWS = libraries=$$(packaging/windows/libraries) && FRUSTA_WINDOWS_LIBRARIES=$$libraries cmake --preset windows && \
	cmake --build --preset windows --parallel $(JOBS)

.PHONY: all demo gallery test lint format bench bench-explain bench-further bench-look bench-math bench-python bench-scaling bench-shader bench-viewer bench-views bench-vulkan install clean
.PHONY: deb dist dist-windows release-check test-dist test-windows wheel fuzz test-fetch test-ports test-threads test-web web
.NOTPARALLEL:

all:
	$(BUILD)

demo:
	@scripts/install-packages build test
	$(BUILD) --target frusta-cli demo-shell
	@scripts/demo $(DIR)/bin $(DIR)/demo "$$MODEL"

gallery:
	$(BUILD) --target frusta-cli
	scripts/gallery $(DIR)/bin "$(FRUSTA_TEST_DATA)" docs/images

test:
	@scripts/install-packages build test
	$(BUILD)
	ctest --preset $(PRESET) --parallel $(JOBS)

test-ports:
	@scripts/install-packages build test ports
	$(BUILD) --target tests-no-avx
	ctest --preset $(PRESET) --parallel $(JOBS) --build-config no-avx --label-regex no-avx
	$(MAKE) all PRESET=arm64
	FRUSTA_BUILD=$(abspath $(DIR)) ctest --preset arm64 --parallel $(JOBS)

test-threads:
	@scripts/install-packages build test sanitize
	$(MAKE) all PRESET=threads
	ctest --preset threads --parallel $(JOBS)

web:
	@scripts/install-packages build
	web/build build/web $(JOBS)
	@python3 web/serve.py build/web/site $(PORT)

test-web:
	@scripts/install-packages build test web
	$(BUILD) --target frusta-cli crates
	web/build build/web $(JOBS)
	FRUSTA_BUILD=$(DIR) /usr/bin/python3 -B -m pytest -q -s -p no:cacheprovider tests/web

fuzz:
	@scripts/install-packages build test sanitize
	cmake --preset fuzz && cmake --build --preset fuzz --parallel $(JOBS) --target fuzzers
	scripts/fuzz build/fuzz $(DURATION) $(TARGETS)

lint:
	@scripts/install-packages build test lint
	$(BUILD) --target frusta-vulkan # whose sources include the compiled shaders
	@scripts/lint $(DIR)

format:
	@scripts/install-packages lint
	@scripts/format

bench:
	@scripts/install-packages build bench
	$(BUILD) --target frusta-cli
	python=$$(bench/setup) && xvfb-run -a "$$python" bench/compare.py $(DIR)/bin/frusta $(WORKLOADS)

bench-further:
	@scripts/install-packages build bench
	$(BUILD) --target frusta-cli
	python=$$(bench/setup) && FRUSTA_TEST_DATA="$(FRUSTA_TEST_DATA)" \
		xvfb-run -a "$$python" bench/further.py $(DIR)/bin/frusta $(WORKLOADS)

bench-look:
	@scripts/install-packages build bench
	$(BUILD) --target frusta-cli
	python=$$(bench/setup) && FRUSTA_TEST_DATA="$(FRUSTA_TEST_DATA)" "$$python" bench/look.py $(DIR)/bin/frusta $(WORKLOADS)

bench-math:
	@scripts/install-packages build bench
	cmake --preset release -B build/bench-math -DFRUSTA_BUILD_MATH_BENCH=ON
	cmake --build build/bench-math --parallel $(JOBS) --target bench-math
	build/bench-math/bin/bench-math $(ROWS)

bench-python:
	@scripts/install-packages build test
	$(BUILD) --target bench-depth-in-c
	$(INSTALL_PACKAGE)
	PYTHONPATH=$(DIR)/site:bench /usr/bin/python3 bench/python/overhead.py $(DIR)/bin/bench-depth-in-c
	PYTHONPATH=$(DIR)/site:bench /usr/bin/python3 bench/python/batches.py
	PYTHONPATH=$(DIR)/site:bench /usr/bin/python3 bench/python/changes.py

bench-scaling:
	$(BUILD) --target frusta-cli
	FRUSTA_TEST_DATA="$(FRUSTA_TEST_DATA)" PYTHONPATH=$(DIR)/site /usr/bin/python3 bench/scaling.py $(DIR)/bin/frusta $(WORKLOADS)

bench-viewer:
	@scripts/install-packages build test
	$(BUILD) --target frusta-cli frusta-view
	/usr/bin/python3 bench/viewer.py $(DIR)/bin/frusta

bench-views:
	@scripts/install-packages build test
	$(BUILD)
	$(INSTALL_PACKAGE)
	python=$$(bench/setup) && PYTHONPATH=$(DIR)/site "$$python" bench/views.py $(WORKLOADS)

bench-vulkan:
	@scripts/install-packages build test
	$(BUILD)
	FRUSTA_TEST_DATA="$(abspath $(FRUSTA_TEST_DATA))" ctest --preset $(PRESET) --label-regex vulkan --verbose; \
		checked=$$?; python=$$(bench/setup) && "$$python" bench/vulkan.py $(DIR)/bin/frusta $(WORKLOADS) && exit $$checked

bench-explain:
	@scripts/install-packages build
	$(BUILD) --target bench-explain
	$(DIR)/bin/bench-explain

bench-shader:
	@scripts/install-packages build
	$(BUILD) --target bench-shader
	$(DIR)/bin/bench-shader

install: all
	cmake --install $(DIR) --prefix "$(PREFIX)"

deb: all
	cd $(DIR) && cpack

wheel:
	@scripts/install-packages build dist
	packaging/linux/build build/linux $(JOBS) python -B packaging/linux/pack.py wheel build/dist

dist:
	@scripts/install-packages build dist
	packaging/linux/build build/linux $(JOBS) python -B packaging/linux/pack.py archives build/dist

test-dist: wheel dist
	@scripts/install-packages build test test-dist
	$(BUILD) --target frusta-cli draco-tent
	FRUSTA_BUILD=$(abspath $(DIR)) /usr/bin/python3 -B -m pytest -q -p no:cacheprovider tests/dist

dist-windows:
	@scripts/install-packages build dist-windows
	$(BUILD_FOR_WINDOWS) --target frusta-view frusta-io-shared frusta-python-package
	packaging/windows/pack build/windows build/dist

test-windows: dist-windows
	@scripts/install-packages build test test-windows
	$(BUILD_FOR_WINDOWS)
	scripts/wine --during ctest --preset windows --parallel $(JOBS)
	$(BUILD) --target frusta-cli draco-tent
	FRUSTA_BUILD=$(abspath $(DIR)) FRUSTA_HAS_DRACO=1 \
		scripts/wine --during /usr/bin/python3 -B -m pytest -q -p no:cacheprovider tests/windows/packed.py

release-check:
	@scripts/release-check

test-fetch:
	@scripts/install-packages build test
	/usr/bin/python3 -B -m pytest -q -p no:cacheprovider tests/packages/fetch_content.py

clean:
	rm -rf build
