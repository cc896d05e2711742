# make gpu-double      $(BUILD)/gpu-double/libcuda.so.1, which runs cuda/*.cu on the host
# make gpu-test-tools  that, and the other programs that tests/gpu runs
# See tests/gpu/README.md.

DOUBLE := tests/gpu/double
DOUBLE_OBJECT_FOLDER := $(BUILD)/objects/double
DOUBLE_CORE := $(patsubst %,$(DOUBLE_OBJECT_FOLDER)/%.o,$(wildcard $(DOUBLE)/*.c))
DOUBLE_KERNELS := $(patsubst %,$(DOUBLE_OBJECT_FOLDER)/%.o,$(wildcard cuda/*.cu) $(DOUBLE)/kernels.cc)
PLANTED_OBJECT_FOLDER := $(DOUBLE_OBJECT_FOLDER)/$(DOUBLE)/planted

# The default model of thread-local storage would cost a call for each use of threadIdx.
DOUBLE_OPTIONS := -fPIC -fvisibility=hidden -ftls-model=initial-exec
ON_HOST_OPTIONS := -x c++ -Icuda -I$(DOUBLE) -include $(DOUBLE)/cuda_on_host.h \
                   -Wno-unknown-pragmas -fno-strict-aliasing
# Higher levels take longer to compile than they save in the tests.
ON_HOST_LEVEL := $(if $(SANITIZE),-Og,-O1)

.PHONY: gpu-double gpu-test-tools
gpu-double: $(BUILD)/gpu-double/libcuda.so.1
gpu-test-tools: gpu-double $(BUILD)/gpu-sabotaged/libcuda.so.1 $(BUILD)/gpu-planted \
                $(BUILD)/gpu-probe $(BUILD)/cpu-only/tensq $(TESTED)
test-python: gpu-test-tools

$(DOUBLE_OBJECT_FOLDER)/%.c.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(C_OPTIONS) $(DOUBLE_OPTIONS) -MMD -MP -c $< -o $@

$(DOUBLE_OBJECT_FOLDER)/%.cc.o: %.cc
	@mkdir -p $(@D)
	$(CXX) $(CPPFLAGS) $(CXXFLAGS) $(CXX_OPTIONS) $(DOUBLE_OPTIONS) -MMD -MP -c $< -o $@

$(DOUBLE_OBJECT_FOLDER)/%.cu.o: %.cu
	@mkdir -p $(@D)
	$(CXX) $(CPPFLAGS) $(ON_HOST_LEVEL) $(CXX_OPTIONS) $(DOUBLE_OPTIONS) $(ON_HOST_OPTIONS) \
	    -MMD -MP -c $< -o $@

$(BUILD)/gpu-double/libcuda.so.1: $(DOUBLE_CORE) $(DOUBLE_KERNELS)
	@mkdir -p $(@D)
	$(LINK) -shared $^ -lm -o $@

$(BUILD)/gpu-sabotaged/libcuda.so.1: $(DOUBLE_CORE) $(DOUBLE_KERNELS) \
                                     $(PLANTED_OBJECT_FOLDER)/sabotage.c.o
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,--wrap=device_barrier,--wrap=device_await_copies,--wrap=fence_resize \
	    $^ -lm -o $@

$(BUILD)/gpu-planted: $(DOUBLE_CORE) $(PLANTED_OBJECT_FOLDER)/host.c.o \
                      $(PLANTED_OBJECT_FOLDER)/kernels.cu.o
	$(LINK) $^ -o $@

# The double asks only that an image begins like a fatbin. So where there is no nvcc, the tests run
# a tensq with such an image. It comes before the library, whose own is then left out.
STAND_IN := $(if $(NVCC),,$(BUILD)/stand-in.o)
$(BUILD)/stand-in.o: src/gpu/image.c
	@mkdir -p $(@D)
	printf '\120\355\125\272' > $(@:.o=.image)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(C_OPTIONS) -DGPU_IMAGE='"$(@:.o=.image)"' -c $< -o $@

$(BUILD)/tensq-stand-in: $(BUILD)/objects/src/cli/main.c.o
$(BUILD)/gpu-probe: $(BUILD)/objects/tests/gpu/probe.c.o
$(BUILD)/tensq-stand-in $(BUILD)/gpu-probe: $(STAND_IN) $(BUILD)/libtensq.a
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -o $@

# What `make NVCC=` builds: the empty image comes first, so the library's is left out.
$(BUILD)/cpu-only/tensq: src/gpu/image.c $(BUILD)/objects/src/cli/main.c.o $(BUILD)/libtensq.a
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(C_OPTIONS) -c $< -o $(@D)/image.o
	$(LINK) $(@D)/image.o $(filter-out $<,$^) $(LIBRARIES) -o $@
