/* The table of file formats. */
#include "io/format.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "io/audio/audio.h"
#include "io/compression/compression.h"
#include "io/gguf/gguf.h"
#include "io/hdf5/hdf5.h"
#include "io/image/image.h"
#include "io/json/json.h"
#include "io/mat/mat.h"
#include "io/netcdf/netcdf.h"
#include "io/npy/npy.h"
#include "io/npz/npz.h"
#include "io/onnx/onnx.h"
#include "io/parquet/parquet.h"
#include "io/pt/pt.h"
#include "io/raw/raw.h"
#include "io/safetensors/safetensors.h"
#include "io/table/table.h"
#include "io/zarr/zarr.h"
#include "io/zip/records.h"

/* Where two have an extension or a signature in common, the earlier comes first. */
static const struct format formats[] = {
    {.name = "json", .extensions = ".json", .read = json_read, .write = json_write},
    {.name = "typed-json", .read = json_read, .write = json_write_typed},
    {.name = "jsonl", .extensions = ".jsonl", .read = json_read_lines, .write = json_write_lines},
    {.name = "csv",
     .extensions = ".csv",
     .read = table_read,
     .write = table_write_csv,
     .has_rows = true},
    {.name = "tsv",
     .extensions = ".tsv",
     .read = table_read,
     .write = table_write_tsv,
     .has_rows = true},
    {.name = "raw",
     .extensions = ".raw .bin",
     .binary = true,
     .takes_dtype = true,
     .read = raw_read,
     .begin = raw_begin},
    {.name = "npy",
     .extensions = ".npy",
     .magics = MAGICS(MAGIC(0, NPY_MAGIC)),
     .binary = true,
     .takes_dtype = true,
     .read = npy_read,
     .begin = npy_begin,
     .begin_text = npy_begin_text},
    {.name = "pt",
     .extensions = ".pt .pth .ckpt",
     .magics = MAGICS(MAGIC(0, ZIP_MAGIC), MAGIC(0, "\x80\2" PT_LEGACY_MARK),
                      MAGIC(0, "\x80\3" PT_LEGACY_MARK), MAGIC(11, PT_LEGACY_MARK)),
     .claims = pt_claims,
     .binary = true,
     .keeps_lists = true,
     .read = pt_read,
     .write = pt_write},
    {.name = "npz",
     .extensions = ".npz",
     .magics = MAGICS(MAGIC(0, ZIP_MAGIC), MAGIC(0, ZIP_EMPTY_MAGIC)),
     .binary = true,
     .bundles = true,
     .takes_dtype = true,
     .read = npz_read,
     .write = npz_write},
    {.name = "gguf",
     .extensions = ".gguf",
     .magics = MAGICS(MAGIC(0, "GGUF\3\0"), MAGIC(0, "GGUF\2\0"), MAGIC(0, "GGUF\1\0"),
                      MAGIC(0, "GGUF\0\0")),
     .binary = true,
     .read = gguf_read},
    {.name = "safetensors",
     .extensions = ".safetensors",
     .magics = MAGICS(MAGIC(4, "\0\0\0\0{")),
     .binary = true,
     .bundles = true,
     .holds_metadata = true,
     .read = safetensors_read,
     .write = safetensors_write},
    {.name = "onnx",
     .extensions = ".onnx .pb",
     .binary = true,
     .read = onnx_read,
     .begin = onnx_begin},
    {.name = "mat",
     .extensions = ".mat",
     .magics =
         MAGICS(MAGIC(0, "MATLAB 5.0 MAT"), MAGIC(0, "MATLAB 7.3 MAT"), MAGIC(0, "MATLAB 7.0 MAT")),
     .binary = true,
     .read = mat_read},
    {.name = "netcdf",
     .extensions = NETCDF_EXTENSIONS,
     .magics =
         MAGICS(MAGIC(0, "CDF\1"), MAGIC(0, "CDF\2"), MAGIC(0, "CDF\5"), MAGIC(0, HDF5_MAGIC)),
     .claims = netcdf_claims,
     .binary = true,
     .read = netcdf_read},
    {.name = "hdf5",
     .extensions = ".h5 .hdf5 .h5ad",
     .magics = MAGICS(MAGIC(0, HDF5_MAGIC), MAGIC(512, HDF5_MAGIC), MAGIC(1024, HDF5_MAGIC),
                      MAGIC(2048, HDF5_MAGIC), MAGIC(4096, HDF5_MAGIC)),
     .binary = true,
     .bundles = true,
     .holds_metadata = true,
     .read = hdf5_read,
     .write = hdf5_write},
    {.name = "zarr", .extensions = ".zarr", .marks = ZARR_MARKS, .binary = true, .read = zarr_read},
    {.name = "parquet",
     .extensions = ".parquet",
     .magics = MAGICS(MAGIC(0, "PAR1\x15")),
     .binary = true,
     .read = parquet_read},
    {.name = "image",
     .extensions = ".png " TIFF_EXTENSIONS " " JPEG_EXTENSIONS,
     .magics = MAGICS(MAGIC(0, PNG_MAGIC), MAGIC(0, JPEG_MAGIC), MAGIC(0, "II*\0"),
                      MAGIC(0, "MM\0*"), MAGIC(0, "II+\0"), MAGIC(0, "MM\0+")),
     .binary = true,
     .stacks = true,
     .read = image_read,
     .write = image_write},
    {.name = "audio",
     .extensions = ".wav .flac",
     .magics = MAGICS(MAGIC(8, "WAVE"), MAGIC(0, "fLaC\0"), MAGIC(0, "fLaC\x80")),
     .binary = true,
     .stacks = true,
     .holds_metadata = true,
     .read = audio_read,
     .write = audio_write},
};

bool format_path_ends_in(const char *path, const char *extensions)
{
    const struct compression *compression = compression_by_path(path);
    const char *end = path + strlen(path) - (compression ? strlen(compression->extension) : 0);
    const char *dot = memrchr(path, '.', (size_t)(end - path));
    char extension[sizeof ".safetensors"] = "";
    if (!dot || (size_t)(end - dot) >= sizeof extension)
        return false;
    for (char *to = extension; dot < end; dot++)
        *to++ = (char)tolower((unsigned char)*dot);
    return !strchr(extension, ' ') && spelling_is_among(extension, extensions);
}

bool format_has_extension(const struct format *format, const char *path)
{
    return format->extensions && format_path_ends_in(path, format->extensions);
}

const struct format *format_at(size_t index)
{
    return index < COUNT_OF(formats) ? &formats[index] : NULL;
}

const struct format *format_by_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

const struct format *format_by_path(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (format_has_extension(&formats[i], path))
            return &formats[i];
    return NULL;
}

const struct format *format_of_folder(const char *path, struct folder_mark *mark)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        for (const char *name = formats[i].marks; name && *name; name += *name == ' ') {
            char file[PATH_MAX];
            name += snprintf(mark->name, sizeof mark->name, "%.*s", (int)strcspn(name, " "), name);
            if (snprintf(file, sizeof file, "%s/%s", path, mark->name) < PATH_MAX &&
                access(file, F_OK) == 0)
                return &formats[i];
        }
    }
    return NULL;
}
