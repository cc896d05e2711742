/* Masking, and then scaling. */
#include "io/netcdf/unpack.h"

#include <limits.h>

#include "base/spelling.h"
#include "io/tree.h"
#include "tensor/dtypes.h"
#include "tensor/floats.h"
#include "tensor/recipe.h"

enum { FILLS_MAX = 16 };

struct cf_packing {
    struct recipes r;
    const struct metadata *metadata;
    const struct source *scale, *offset;
    enum dtype stored, dtype; /* of the variable, and of `x` */
    const struct recipe *x;

    bool has_fill_attribute;
    double fills[FILLS_MAX];
    int fill_count;
};

/* NULL unless it is there, and is numbers. */
static const struct source *numbers_of(const struct cf_packing *p, const char *key)
{
    const struct metadata_entry *entry = tree_find_note(p->metadata, key);
    const struct data *value = entry ? entry->value : NULL;
    return value && value->source && value->source->memory && value->source->count > 0
               ? value->source
               : NULL;
}

static bool says(const struct cf_packing *p, const char *key, const char *word)
{
    const struct metadata_entry *entry = tree_find_note(p->metadata, key);
    return entry && entry->text && strcmp(entry->text, word) == 0;
}

static double number_at(const struct source *source, int64_t index, enum dtype dtype)
{
    size_t size = dtype_size(dtype_real(dtype)), spare = (sizeof(uint64_t) - size) * CHAR_BIT;
    uint64_t bits = 0;
    memcpy(&bits, (const char *)source->memory + (size_t)index * size, size);
    return dtype_is_float(dtype)    ? float_decode(dtype, bits)
           : dtype_is_signed(dtype) ? (double)((int64_t)(bits << spare) >> spare)
                                    : (double)bits;
}

static enum dtype unpacked_dtype(const struct cf_packing *p)
{
    enum dtype scale = p->scale && p->scale->dtype == DTYPE_F32 ? DTYPE_F32 : DTYPE_F64;
    bool is_long = dtype_is_integer(p->dtype) && dtype_size(p->dtype) == sizeof(int32_t);
    if (p->offset)
        return p->scale && p->offset->dtype == scale && !is_long ? scale : DTYPE_F64;
    return p->scale ? scale : dtype_promote(p->dtype, DTYPE_F32);
}

/* A _FillValue has the bits of the variable, whatever _Unsigned makes of those. */
static bool collect_fills(struct cf_packing *p, const char *key, const char *name)
{
    const struct source *source = numbers_of(p, key);
    int before = p->fill_count;
    for (int64_t i = 0; source && i < source->count; i++) {
        bool is_recast = *key == '_' && source->dtype == p->stored && p->dtype != p->stored;
        double fill = is_recast ? float_round(unpacked_dtype(p), number_at(source, i, p->dtype))
                                : number_at(source, i, source->dtype);
        if (p->fill_count == FILLS_MAX)
            return error_set(p->r.err, "%s: its missing values are over the limit of %d", name,
                             FILLS_MAX);
        if (!isnan(fill))
            p->fills[p->fill_count++] = fill;
    }
    p->has_fill_attribute |= source && (p->fill_count > before || dtype_is_float(p->dtype));
    return true;
}

static void cast(struct cf_packing *p, enum dtype dtype)
{
    p->x = dtype == p->dtype ? p->x : recipe_cast(&p->r, p->x, dtype);
    p->dtype = dtype;
}

static const struct recipe *constant(struct cf_packing *p, double value)
{
    return recipe_constant(&p->r, p->dtype, &(uint64_t){float_encode(p->dtype, value)});
}

static void mask(struct cf_packing *p)
{
    const struct recipe *values = p->x;
    for (int i = 0; i < p->fill_count; i++)
        if (float_round(p->dtype, p->fills[i]) == p->fills[i])
            p->x = recipe_select(&p->r,
                                 recipe_binary(&p->r, OP_EQUAL, values, constant(p, p->fills[i])),
                                 constant(p, NAN), p->x);
}

/* As NumPy's `x *= number`, which works in the wider dtype and rounds back. */
static void apply(struct cf_packing *p, enum op op, const struct source *number)
{
    enum dtype dtype = p->dtype;
    if (!number)
        return;
    cast(p, dtype_promote(dtype, number->dtype));
    p->x = recipe_binary(&p->r, op, p->x, constant(p, number_at(number, 0, number->dtype)));
    cast(p, dtype);
}

static bool drop_attributes(struct cf_packing *p, struct data *data)
{
    struct metadata *kept = arena_alloc(p->r.arena, 1, sizeof *kept, p->r.err);
    if (!kept || !(kept->entries = arena_alloc(p->r.arena, p->metadata->count,
                                               sizeof *kept->entries, p->r.err)))
        return false;
    for (size_t i = 0; i < p->metadata->count; i++)
        if (!spelling_is_among(p->metadata->entries[i].key,
                               "scale_factor add_offset _FillValue missing_value _Unsigned"))
            kept->entries[kept->count++] = p->metadata->entries[i];
    data->metadata = kept;
    return true;
}

static bool check_number(const struct cf_packing *p, const char *key, const char *name)
{
    const struct source *source = numbers_of(p, key);
    return !tree_find_note(p->metadata, key) || (source && source->count == 1) ||
           error_set(p->r.err, "%s: its %s is not one number", name, key);
}

static bool unpack_variable(struct cf_packing *p, struct data *data)
{
    const char *name = data->source->name;
    const struct recipe *stored = p->x = recipe_of(&p->r, data);
    p->scale = numbers_of(p, "scale_factor");
    p->offset = numbers_of(p, "add_offset");
    if (dtype_is_signed(p->dtype) && says(p, "_Unsigned", "true"))
        cast(p, p->dtype + DTYPE_U8 - DTYPE_I8);
    else if (dtype_is_unsigned(p->dtype) && says(p, "_Unsigned", "false"))
        cast(p, p->dtype - DTYPE_U8 + DTYPE_I8);
    if (!check_number(p, "scale_factor", name) || !check_number(p, "add_offset", name) ||
        !collect_fills(p, "missing_value", name) || !collect_fills(p, "_FillValue", name))
        return tree_refuse(p->r.arena, data, REFUSED_TYPE, p->r.err);
    if (p->fill_count > 0 || (!p->has_fill_attribute && (p->scale || p->offset)))
        cast(p, unpacked_dtype(p));
    mask(p);
    apply(p, OP_MULTIPLY, p->scale);
    apply(p, OP_ADD, p->offset);
    if (says(p, "dtype", "bool"))
        cast(p, DTYPE_BOOL);
    if (!p->x || !drop_attributes(p, data))
        return false;
    if (p->dtype != p->stored) {
        data->stored_type = dtype_name(p->stored);
        data->stored_size = data->source->count * (int64_t)dtype_size(p->stored);
    }
    return p->x == stored || recipe_apply(&p->r, p->x, name, p->dtype, data->shape, data);
}

bool netcdf_unpack(struct arena *arena, struct data *data, struct error *err)
{
    for (size_t i = 0; i < data->count; i++)
        if (!netcdf_unpack(arena, &data->items[i], err))
            return false;
    if (data->kind != DATA_DENSE || data->dictionary || !data->metadata ||
        dtype_is_complex(data->source->dtype))
        return true;
    struct cf_packing p = {
        {arena, err}, data->metadata, .stored = data->source->dtype, .dtype = data->source->dtype};
    return unpack_variable(&p, data);
}
