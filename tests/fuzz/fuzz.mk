# make fuzz         every libFuzzer target, for a fixed number of runs from a fixed seed
# make fuzz/NAME    one of them; with FUZZ_SECONDS=N either explores for that long instead
# See tests/fuzz/README.md.

FUZZ_BUILD := build/fuzz
FUZZ_CC ?= clang
FUZZ_CXX ?= clang++
FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/targets/*.c)))
FUZZ_SHARED := $(filter-out %/grammar.c,$(wildcard tests/fuzz/*.c))
FUZZ_COVERAGE := inline-8bit-counters,pc-table,trace-cmp
# clang 14's ASan can find a position-independent program lying where its heap belongs.
# The last option lets NULL + 0 pass, as gcc's UBSan does: it is the end of every empty array.
FUZZ_CHECKS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1 \
               -fno-pie -fno-delete-null-pointer-checks

.PHONY: fuzz fuzzers
fuzz: $(FUZZ_TARGETS:%=fuzz/%)

fuzz/%: fuzzers $(FUZZ_BUILD)/seeds/ready
	tests/fuzz/run $(FUZZ_BUILD) $* $(FUZZ_SECONDS)

$(FUZZ_BUILD)/seeds/ready: tests/fuzz/seeds.py tests/fuzz/format_seeds.py $(BUILD)/tensq \
                           $(wildcard docs/*.md tests/cli/*.t)
	rm -rf $(@D)
	python3 $< $(BUILD)/tensq $(@D)
	@touch $@

# Optimising the kernels under the sanitizers would take longer than all the runs.
fuzzers:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CXX='$(FUZZ_CXX)' NVCC= PLUGINS= ISAS=baseline CXXFLAGS=-O1 \
	    CFLAGS='-O1 -fsanitize-coverage=$(FUZZ_COVERAGE)' \
	    KERNEL_LEVEL='-O0 -fno-sanitize-coverage=$(FUZZ_COVERAGE)' \
	    CHECKS='$(FUZZ_CHECKS)' $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzz-%)

$(BUILD)/objects/tests/fuzz/main.o: $(BUILD)/objects/src/cli/main.c.o
	@mkdir -p $(@D)
	objcopy --redefine-sym main=tensq_main $< $@

# The linker's options: each WRAP of wrap.h, and the baseline kernels in place of the others.
$(BUILD)/fuzz.options: $(FUZZ_SHARED) $(BUILD)/libtensq.a
	sed -n 's/^WRAP(\(.*\));/--wrap=\1/p' $(FUZZ_SHARED) > $@
	nm -u $(BUILD)/libtensq.a | sed -En 's/.* U (.*)_(avx2|avx512)$$/--defsym=\1_\2=\1_baseline/p' >> $@

$(BUILD)/fuzz-program: $(BUILD)/objects/tests/fuzz/grammar.c.o
$(BUILD)/fuzz-%: $(BUILD)/objects/tests/fuzz/targets/%.c.o $(FUZZ_SHARED:%=$(BUILD)/objects/%.o) \
                 $(BUILD)/objects/tests/fuzz/main.o $(BUILD)/libtensq.a $(BUILD)/fuzz.options
	$(CXX) -no-pie -fsanitize=fuzzer $(CHECKS) -Wl,@$(BUILD)/fuzz.options \
	    $(filter %.o,$^) $(BUILD)/libtensq.a $(LIBRARIES) -o $@

# The hash table's probes follow addresses, so its coverage would differ between runs. The others
# are hot loops with nothing to find a way into.
FUZZ_UNCOVERED := base/table base/spelling show/plot/canvas show/plot/png
$(FUZZ_UNCOVERED:%=$(FUZZ_BUILD)/objects/src/%.c.o): override CFLAGS := -O1
