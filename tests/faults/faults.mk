# make fault-test-tools  tensq's objects, and a flawed program, each linked with the injector
# make test-races        the threaded paths under ThreadSanitizer
# See tests/faults/README.md.

INJECTOR := $(patsubst %,$(BUILD)/objects/%.o,$(wildcard tests/faults/injector/*.c))
INJECTOR_WRAPS = $$(nm $(INJECTOR) | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')

.PHONY: fault-test-tools test-races
fault-test-tools: $(BUILD)/faults/tensq $(BUILD)/faults/planted
test-python: fault-test-tools

# Its malloc is called before the sanitizers are ready. It must end in a jump, because ASan excuses
# the loader's blocks by their caller.
$(INJECTOR): C_OPTIONS += -O2 -fno-sanitize=all $(if $(CHECKS),-DSANITIZED)

# The server loads libzip once for all its runs.
$(BUILD)/faults/tensq: private LIBRARIES += -Wl,--no-as-needed -lzip
$(BUILD)/faults/tensq: $(BUILD)/objects/src/cli/main.c.o
$(BUILD)/faults/planted: $(BUILD)/objects/tests/faults/planted.c.o
$(BUILD)/faults/tensq $(BUILD)/faults/planted: $(INJECTOR) $(BUILD)/libtensq.a
	@mkdir -p $(@D)
	$(LINK) $(INJECTOR_WRAPS) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -o $@

# Only the baseline kernels are built again; the others are linked as they are, and never run.
RACES := $(BUILD)/races
WIDE_KERNELS := $(filter $(BUILD)/objects/avx%,$(OBJECTS))
# The runtime of gcc 12 cannot start under the widest randomisation of addresses.
FIXED_ADDRESSES = $$(setarch -R true 2> /dev/null && echo setarch -R)

test-races: $(WIDE_KERNELS) $(VENV)/ready
	$(MAKE) BUILD=$(RACES) CHECKS='-fsanitize=thread -g1' CFLAGS=-O1 KERNEL_LEVEL=-O1 WERROR= \
	    ISAS=baseline LDFLAGS='$(WIDE_KERNELS)' NVCC= all fault-test-tools
	TENSQ=$(abspath $(RACES)/tensq) $(FIXED_ADDRESSES) $(PYTHON) -m pytest -q tests/faults/races.py

ifdef SANITIZE
$(BUILD)/tensq $(BUILD)/tensq-stand-in: $(BUILD)/objects/tests/faults/asan_options.c.o
endif
