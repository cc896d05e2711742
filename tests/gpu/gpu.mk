# make gpu-double    $(BUILD)/gpu-double/libcuda.so.1, which runs cuda/*.cu on the host
# See tests/gpu/README.md.

DOUBLE := tests/gpu/double
DOUBLE_OBJECT_FOLDER := $(BUILD)/objects/double
DOUBLE_CORE := $(patsubst %,$(DOUBLE_OBJECT_FOLDER)/%.o,$(wildcard $(DOUBLE)/*.c))
DOUBLE_KERNELS := $(patsubst %,$(DOUBLE_OBJECT_FOLDER)/%.o,$(wildcard cuda/*.cu))

# The default model of thread-local storage would cost a call for each use of threadIdx.
DOUBLE_OPTIONS := -fPIC -fvisibility=hidden -ftls-model=initial-exec
ON_HOST_OPTIONS := -x c++ -Icuda -I$(DOUBLE) -include $(DOUBLE)/cuda_on_host.h \
                   -Wno-unknown-pragmas -fno-strict-aliasing
# Higher levels take longer to compile than they save in the tests.
ON_HOST_LEVEL := $(if $(SANITIZE),-Og,-O1)

.PHONY: gpu-double
gpu-double: $(BUILD)/gpu-double/libcuda.so.1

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

$(BUILD)/gpu-double/libcuda.so.1: $(DOUBLE_CORE) $(DOUBLE_KERNELS) \
                                  $(DOUBLE_OBJECT_FOLDER)/$(DOUBLE)/kernels.cc.o
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,libcuda.so.1 $^ -lm -o $@

$(BUILD)/gpu-planted: $(DOUBLE_CORE) $(DOUBLE_OBJECT_FOLDER)/$(DOUBLE)/planted/host.c.o \
                      $(DOUBLE_OBJECT_FOLDER)/$(DOUBLE)/planted/kernels.cu.o
	$(LINK) $^ -o $@
