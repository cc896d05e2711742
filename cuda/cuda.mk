# The fatbin, embedded by src/gpu/image.c. Each architecture is its own target, so that make builds
# them in parallel. The PTX serves every device from sm_80 on that has no code of its own.

# `sudo make install` may lack nvcc on its PATH, so the one that the last build used comes second.
NVCC ?= $(or $(shell command -v nvcc),$(wildcard $(filter %nvcc,$(file < $(BUILD)/cuda-choice))))
NVCC := $(NVCC)
# The kernels need __grid_constant__, which came with release 11.7, or 1107 here.
NVCC_RELEASE := $(if $(NVCC),$(shell $(NVCC) --version | \
                    awk -F '[ .,]' '/release/ { print $$6 * 100 + $$7 }'))
ifeq ($(shell [ '$(NVCC_RELEASE)' -lt 1107 ] 2> /dev/null && echo old),old)
$(warning $(NVCC) is older than 11.7, so tensq is built without its GPU executor)
override NVCC :=
endif
KNOWN_ARCHS := $(if $(NVCC),$(patsubst sm_%,%,$(shell $(NVCC) --list-gpu-code)))
CUDA_ARCHS ?= $(filter $(KNOWN_ARCHS),75 80 90 100 120)
CUDA_BUILD ?= build/cuda

CUDA_SOURCES := $(wildcard cuda/*.cu cuda/*.cuh src/scalar/*.h src/scalar/math/*.h) \
                src/bytecode/launch.h src/bytecode/core.h src/bytecode/product_launch.h \
                src/bytecode/direct_launch.h src/gpu/numeric_launch.h src/matrix/step.h \
                $(wildcard src/matrix/steps/*.h src/fourier/*.h)
# Only a warning tells that device code calls a host function, and the call then does nothing.
NVCC_OPTIONS := -std=c++17 -Isrc --fmad=false --ftz=false --prec-div=true --prec-sqrt=true \
                -Werror all-warnings
FATBINARY = $(dir $(realpath $(shell command -v $(NVCC))))fatbinary
ptx_for = $(if $(filter 75,$(1)),75,80)

GPU_IMAGE := $(if $(NVCC),$(CUDA_BUILD)/tensq-$(subst $() ,-,$(strip $(CUDA_ARCHS))).fatbin)

$(CUDA_BUILD)/compute_%.ptx: $(CUDA_SOURCES)
	@mkdir -p $(@D)
	$(NVCC) $(NVCC_OPTIONS) $(NVCCFLAGS) -arch=compute_$* -ptx cuda/interpret.cu -o $@

# sm_N.txt is the assembler's report of registers and spills.
define CUBIN_RULE
$(CUDA_BUILD)/sm_$(1).cubin: $(CUDA_BUILD)/compute_$(call ptx_for,$(1)).ptx
	$(NVCC) $(NVCC_OPTIONS) -arch=sm_$(1) -Xptxas -v -cubin $$< -o $$@ 2> $$(@:.cubin=.txt) || \
	    { cat $$(@:.cubin=.txt); exit 1; }
endef
$(foreach arch,$(CUDA_ARCHS),$(eval $(call CUBIN_RULE,$(arch))))

ifneq ($(NVCC),)
$(GPU_IMAGE): $(CUDA_ARCHS:%=$(CUDA_BUILD)/sm_%.cubin) $(CUDA_BUILD)/compute_80.ptx
	$(FATBINARY) -64 --create=$@ --image3=kind=ptx,sm=80,file=$(CUDA_BUILD)/compute_80.ptx \
	    $(foreach arch,$(CUDA_ARCHS),--image3=kind=elf,sm=$(arch),file=$(CUDA_BUILD)/sm_$(arch).cubin)
endif

# This file changes when the choice does, which embeds the image again.
CUDA_CHOICE := $(strip $(NVCC) $(GPU_IMAGE) .)
ifneq ($(CUDA_CHOICE),$(file < $(BUILD)/cuda-choice))
$(shell mkdir -p $(BUILD) && echo '$(CUDA_CHOICE)' > $(BUILD)/cuda-choice)
endif

$(BUILD)/objects/src/gpu/image.c.o: $(GPU_IMAGE) $(BUILD)/cuda-choice
$(BUILD)/objects/src/gpu/image.c.o: C_OPTIONS += $(if $(NVCC),-DGPU_IMAGE='"$(GPU_IMAGE)"')
