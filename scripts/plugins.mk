# The plug-ins of src/io/plugin.h. Each is built if its library is installed.
# PLUGINS='zstd hdf5'  builds only those
# DUCKDB=FOLDER        has duckdb.h and libduckdb.so, perhaps in include/ and lib/

PKG_CONFIG ?= pkg-config
MODULE_zstd := libzstd
MODULE_blosc := blosc
MODULE_hdf5 := hdf5
MODULE_netcdf := netcdf
MODULE_matio := matio
MODULE_tiff := libtiff-4
MODULE_turbojpeg := libturbojpeg
MODULE_sndfile := sndfile

DUCKDB ?= build/duckdb
DUCKDB_HEADER := $(if $(DUCKDB),$(firstword $(wildcard $(DUCKDB)/include/duckdb.h $(DUCKDB)/duckdb.h)))
DUCKDB_LIBRARY := $(if $(DUCKDB),$(firstword $(wildcard $(DUCKDB)/lib/libduckdb.so $(DUCKDB)/libduckdb.so)))

PLUGIN_SOURCES := $(wildcard src/io/*/lib*/*.c)
ALL_PLUGINS := $(sort $(patsubst lib%,%,$(notdir $(patsubst %/,%,$(dir $(PLUGIN_SOURCES))))))
is_installed = $(if $(MODULE_$(1)),$(shell $(PKG_CONFIG) --exists $(MODULE_$(1)) 2> /dev/null && echo yes),$(and $(DUCKDB_HEADER),$(DUCKDB_LIBRARY)))
ifeq ($(origin PLUGINS),undefined)
PLUGINS := $(foreach name,$(ALL_PLUGINS),$(if $(call is_installed,$(name)),$(name)))
endif

PLUGIN_FOLDER := $(BUILD)/lib/tensq
PLUGIN_FILES := $(PLUGINS:%=$(PLUGIN_FOLDER)/%.so)
sources_of = $(wildcard src/io/*/lib$(1)/*.c)
UNBUILT_SOURCES := $(foreach name,$(filter-out $(PLUGINS),$(ALL_PLUGINS)),$(call sources_of,$(name)))

headers_of = $(if $(MODULE_$(1)),$(patsubst -I%,-isystem %,$(filter-out -I/usr/include,$(shell $(PKG_CONFIG) --cflags $(MODULE_$(1))))),-idirafter $(dir $(DUCKDB_HEADER)))
libraries_of = $(if $(MODULE_$(1)),$(shell $(PKG_CONFIG) --libs $(MODULE_$(1))),$(DUCKDB_LIBRARY))

# conda-forge's DuckDB brings a newer C++ runtime than the system's, and a process gets only one. So
# every plug-in looks there first, as must a binary whose sanitizer has loaded one already.
BUNDLED := $(PLUGIN_FOLDER)/libraries
search_first = -Wl,--disable-new-dtags,-rpath,'$(1)'
BUNDLED_FOR_CHECKS := $(if $(CHECKS),$(call search_first,$(abspath $(BUNDLED))))

define PLUGIN_RULE
$(patsubst %,$(BUILD)/objects/%.o,$(call sources_of,$(1))) $(addprefix tidy/,$(call sources_of,$(1))): \
    C_OPTIONS += -fPIC -fvisibility=hidden $$(call headers_of,$(1))
$(PLUGIN_FOLDER)/$(1).so: $(patsubst %,$(BUILD)/objects/%.o,$(call sources_of,$(1)))
	@mkdir -p $$(@D)
	$(CC) -shared -pthread $(CHECKS) $$(call search_first,$$$$ORIGIN/libraries) $$(filter %.o,$$^) \
	    -Wl,--as-needed $$(call libraries_of,$(1)) -o $$@
endef
$(foreach name,$(PLUGINS),$(eval $(call PLUGIN_RULE,$(name))))

# Links to the library, and to those that it finds in its own folder.
$(PLUGIN_FOLDER)/duckdb.so: $(BUNDLED)/libduckdb.so
$(BUNDLED)/libduckdb.so: $(DUCKDB_LIBRARY)
	@rm -rf $(@D)
	@mkdir -p $(@D)
	ln -s "$(abspath $<)" $(@D)
	ldd "$(abspath $<)" | sed -n 's|.* => \($(abspath $(<D))/.*\) (.*|\1|p' | xargs -r -d '\n' ln -s -t $(@D)

# The binary keeps and exports those of its functions that the plug-ins call.
EXPORTS := -Wl,@$(BUILD)/exports.options $(BUNDLED_FOR_CHECKS)
define write_exports
{ echo plugin_load; $(if $(PLUGIN_FILES),nm -Duj $(PLUGIN_FILES);) } | sort -u > $(BUILD)/exports.wanted
nm -gj --defined-only $(1) | sort -u | comm -12 - $(BUILD)/exports.wanted > $(BUILD)/exports
{ echo '{'; sed 's/$$/;/' $(BUILD)/exports; echo '};'; } > $(BUILD)/exports.list
{ echo --dynamic-list=$(BUILD)/exports.list; sed 's/^/--undefined=/' $(BUILD)/exports; } > $(BUILD)/exports.options
endef
