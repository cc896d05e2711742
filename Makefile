# make            build/tensq
#                 with the GPU executor if nvcc is on PATH; NVCC= leaves it out, and CUDA_ARCHS=90
#                 builds its kernels for one architecture only; scripts/plugins.mk has the
#                 options for the libraries of formats
# make test       all tests; SANITIZE=1 builds and runs them under ASan and UBSan
# make test-races the threaded paths under ThreadSanitizer
# make bench      whole processes beside warm peers; BENCH_FLAGS goes to scripts/bench/bench.py
# make gpu-double the test-only driver; see tests/gpu/README.md
# make fuzz       the libFuzzer targets; see tests/fuzz/README.md
# make lint       formatters, linters and the generated files; lint-quick leaves out clang-tidy
# make man        regenerate man/tensq.1 and completions/
# make install    also uninstall, dist, wheel and deb; see scripts/install.mk

VERSION := 0.1.0
CFLAGS ?= -O2
CXXFLAGS ?= -O2
VENV ?= build/venv
PYTHON ?= $(VENV)/bin/python

ifdef SANITIZE
BUILD ?= build/sanitize
CHECKS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1
KERNEL_LEVEL := -O1
else
BUILD ?= build
KERNEL_LEVEL := -O3
endif

WARNINGS := -Wall -Wextra -Wno-missing-field-initializers -Wshadow -Wvla $(if $(WERROR),-Werror)
# The same bytes everywhere: no fused multiply-add unless the source says fma.
COMMON := -Isrc -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DTENSQ_VERSION='"$(VERSION)"' -pthread \
          -ffp-contract=off -fno-math-errno -fno-trapping-math $(WARNINGS) $(CHECKS)
C_OPTIONS := -std=c11 $(COMMON) -Wstrict-prototypes -Wmissing-prototypes
CXX_OPTIONS := -std=c++17 -fno-exceptions $(COMMON)
# Loading a shared libstdc++ would double the start-up time.
LINK = $(CXX) -pthread -static-libstdc++ -static-libgcc -Wl,--gc-sections $(CHECKS) $(LDFLAGS)
LIBRARIES = $(EXPORTS) -lcjson -ldeflate -lz -lpng -lm -ldl -lrt
# These are loaded only when they are needed, by the names that linking them would have recorded.
soname = $(shell readelf -d "$$($(CC) -print-file-name=$(1).so)" | grep -o '$(1)\.so[.0-9]*')
LIBZIP_SONAME ?= $(call soname,libzip)
PCRE2_SONAME ?= $(call soname,libpcre2-8)
LIBCRYPTO_SONAME ?= $(call soname,libcrypto)
LIBEDIT_SONAME ?= $(call soname,libedit)
%/zip/libzip.c.o tidy/src/io/zip/libzip.c: C_OPTIONS += -DLIBZIP_SONAME='"$(LIBZIP_SONAME)"'
%/library/patterns.c.o tidy/src/library/patterns.c: C_OPTIONS += -DPCRE2_SONAME='"$(PCRE2_SONAME)"'
%/cli/digest.c.o tidy/src/cli/digest.c: C_OPTIONS += -DLIBCRYPTO_SONAME='"$(LIBCRYPTO_SONAME)"'
%/repl/editor.c.o tidy/src/cli/repl/editor.c: C_OPTIONS += -DLIBEDIT_SONAME='"$(LIBEDIT_SONAME)"'

# gcc 12 fuses complex multiplies when it vectorises straight-line code, whatever it is told.
KERNEL_OPTIONS := $(KERNEL_LEVEL) -fno-tree-slp-vectorize
# clang warns of each loop marked NO_OVERLAP that has no vector form.
KERNEL_OPTIONS += $(if $(findstring clang,$(shell $(CC) --version)),-Wno-pass-failed)
ISAS := baseline $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),avx2 avx512)
ISA_avx2 := -mavx2 -mfma -mf16c
ISA_avx512 := $(ISA_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl -mprefer-vector-width=512

all: $(BUILD)/tensq

include scripts/plugins.mk

KERNELS := $(wildcard src/cpu/kernels/*.c)
SOURCES := $(filter-out $(KERNELS) $(PLUGIN_SOURCES) src/cli/main.c, \
             $(shell find src -name '*.c' -o -name '*.cc' | sort))
OBJECTS := $(foreach isa,$(ISAS),$(KERNELS:src/cpu/kernels/%.c=$(BUILD)/objects/$(isa)/%.o)) \
           $(SOURCES:%=$(BUILD)/objects/%.o) $(BUILD)/objects/defined.o
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))

.PHONY: all test test-unit test-python test-quick bench lint lint-quick man clean
.SECONDARY:
.DELETE_ON_ERROR:

$(BUILD)/tensq: $(BUILD)/objects/src/cli/main.c.o $(BUILD)/libtensq.a
	$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/libtensq.a: $(OBJECTS) $(PLUGIN_FILES)
	@rm -f $@
	@$(AR) qcs $@ $(OBJECTS)
	@$(call write_exports,$@)

$(BUILD)/objects/%.c.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(C_OPTIONS) -MMD -MP -c $< -o $@

$(BUILD)/objects/%.cc.o: %.cc
	@mkdir -p $(@D)
	$(CXX) $(CPPFLAGS) $(CXXFLAGS) $(CXX_OPTIONS) -MMD -MP -c $< -o $@

# The functions that are written in the language.
DEFINITIONS := $(sort $(wildcard src/library/defined/*.tq))
$(BUILD)/objects/defined.o: $(DEFINITIONS) scripts/generate/library.awk
	@mkdir -p $(@D)
	awk -f scripts/generate/library.awk $(DEFINITIONS) > $(@:.o=.c)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(C_OPTIONS) -MMD -MP -c $(@:.o=.c) -o $@

define KERNEL_RULE
$(BUILD)/objects/$(1)/%.o: src/cpu/kernels/%.c
	@mkdir -p $$(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(C_OPTIONS) $(KERNEL_OPTIONS) $(ISA_$(1)) -DKERNEL_ISA=$(1) \
	    -MMD -MP -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

include cuda/cuda.mk

$(BUILD)/unit/%: $(BUILD)/objects/tests/unit/%.c.o $(BUILD)/objects/tests/unit/main.c.o \
                 $(BUILD)/libtensq.a
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARIES) -lmpfr $$(pkg-config --libs check) -o $@

$(VENV)/ready: scripts/requirements.txt
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet -r $<
	@touch $@

test: test-unit test-python

# A product that the compiler fused would give other bits on processors that have FMA.
test-unit: $(UNIT_TESTS:%=%.run) $(BUILD)/tensq
	objdump -d $(BUILD)/tensq > $(BUILD)/tensq.s
	! grep -E 'vfmaddsub|vfmsubadd' $(BUILD)/tensq.s

$(BUILD)/unit/%.run: $(BUILD)/unit/%
	$<

# tests/gpu/gpu.mk says what the stand-in is.
TESTED := $(BUILD)/tensq$(if $(NVCC),,-stand-in)
test-python: $(TESTED) $(BUILD)/tensq $(VENV)/ready
	TENSQ=$(abspath $<) $(if $(SANITIZE),TENSQ_SANITIZED=1) $(PYTHON) -m pytest -q -rfEs -n auto tests

QUICK_TESTS := tests/cli tests/oracle/test_stages.py tests/oracle/test_pinned.py
test-quick: $(BUILD)/tensq $(VENV)/ready
	TENSQ=$(abspath $<) $(PYTHON) -m pytest -q -rfE -n auto -m 'not double' $(QUICK_TESTS)

# PyTorch is large, so the tests' environment goes without.
BENCH_VENV ?= build/bench-venv
$(BENCH_VENV)/ready: scripts/bench/requirements.txt scripts/requirements.txt
	python3 -m venv $(BENCH_VENV)
	$(BENCH_VENV)/bin/python -m pip install --quiet -r $<
	@touch $@

bench: $(BUILD)/tensq $(BENCH_VENV)/ready
	@scripts/setup test
	$(BENCH_VENV)/bin/python scripts/bench/bench.py --binary $< $(BENCH_FLAGS)

C_FILES = $(shell find src cuda tests -name '*.[ch]' -o -name '*.cc' -o -name '*.cu*' | sort)
lint: lint-quick $(patsubst %,tidy/%,$(filter-out $(UNBUILT_SOURCES),$(filter %.c %.cc,$(C_FILES))))

lint-quick: $(VENV)/ready
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck .ci/run scripts/run scripts/test scripts/setup scripts/*-check completions/*.bash \
	    scripts/package/wheel scripts/package/deb tests/fuzz/run
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m ruff check --extension tq:python --select E501 $(DEFINITIONS) docs/examples/*.tq
	$(PYTHON) -m ruff format --extension tq:python --check $(DEFINITIONS) docs/examples/*.tq
	$(PYTHON) -m mypy --strict --ignore-missing-imports scripts
	$(PYTHON) scripts/generate/coefficients.py --check
	$(PYTHON) scripts/layers.py

tidy/%.c:
	@clang-tidy --quiet $*.c -- $(C_OPTIONS) -fno-caret-diagnostics

tidy/%.cc:
	@clang-tidy --quiet $*.cc -- $(CXX_OPTIONS) -fno-caret-diagnostics

man: $(BUILD)/tensq
	python3 scripts/generate/manual.py $< > $(BUILD)/tensq.1
	mv $(BUILD)/tensq.1 man/tensq.1
	python3 scripts/generate/completions.py $<

include scripts/install.mk

clean:
	rm -rf build

include tests/fuzz/fuzz.mk
include tests/gpu/gpu.mk
include tests/faults/faults.mk

$(BUILD)/gpu-bandwidth: $(BUILD)/objects/tests/gpu/bandwidth.c.o $(BUILD)/libtensq.a
	$(LINK) $^ $(LIBRARIES) -o $@

-include $(shell find $(BUILD)/objects -name '*.d' 2> /dev/null)
