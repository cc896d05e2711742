/* The layout of each kind of block. */
#include "io/gguf/types.h"

#include <limits.h>

#include "base/sizes.h"
#include "scalar/half.h"

enum { LOW_NIBBLE = 0xf, NIBBLE = 4, LOW_SIX = 0x3f, LOW_TWO = 3, SIX_BIT_BIAS = 32 };

/* Where the parts of the blocks of 256 begin. */
enum {
    Q2_K_HALVES = 80,
    Q3_K_SCALES = 96,
    Q3_K_HALF = 108,
    Q4_K_SCALES = 4,
    Q6_K_SCALES = 192,
    Q6_K_HALF = 208,
    IQ4_XS_HIGH = 2,
    IQ4_XS_LOW = 4
};

static float half_at(const uint8_t *bytes)
{
    return f16_to_f32((uint16_t)(bytes[0] | bytes[1] << CHAR_BIT));
}

/* Where the block has no offset, that is never used. */
static void unpack_halves(const uint8_t *block, float *scales, float *offsets)
{
    *scales = half_at(block);
    *offsets = half_at(block + sizeof(uint16_t));
}

static void unpack_q2_k(const uint8_t *block, float *scales, float *offsets)
{
    float scale, least;
    unpack_halves(block + Q2_K_HALVES, &scale, &least);
    for (int i = 0; i < 16; i++) {
        scales[i] = scale * (float)(block[i] & LOW_NIBBLE);
        offsets[i] = -(least * (float)(block[i] >> NIBBLE));
    }
}

static void unpack_q3_k(const uint8_t *block, float *scales, float *offsets)
{
    const uint8_t *packed = block + Q3_K_SCALES;
    float scale = half_at(block + Q3_K_HALF);
    (void)offsets;
    for (int i = 0; i < 16; i++) {
        int low = packed[i % 8] >> i / 8 * NIBBLE & LOW_NIBBLE,
            high = packed[8 + i % 4] >> i / 4 * 2 & LOW_TWO;
        scales[i] = scale * (float)((low | high << NIBBLE) - SIX_BIT_BIAS);
    }
}

/* Sixteen numbers of 6 bits in 12 bytes: the first four of each kind have a byte each, whose top
 * bits go with the nibbles of the last four bytes. */
static void unpack_q4_k(const uint8_t *block, float *scales, float *offsets)
{
    const uint8_t *packed = block + Q4_K_SCALES;
    float scale, least;
    unpack_halves(block, &scale, &least);
    for (int i = 0; i < 4; i++) {
        int a = packed[i], b = packed[4 + i], rest = packed[8 + i];
        scales[i] = scale * (float)(a & LOW_SIX);
        offsets[i] = -(least * (float)(b & LOW_SIX));
        scales[4 + i] = scale * (float)((rest & LOW_NIBBLE) | a >> 6 << NIBBLE);
        offsets[4 + i] = -(least * (float)(rest >> NIBBLE | b >> 6 << NIBBLE));
    }
}

static void unpack_q6_k(const uint8_t *block, float *scales, float *offsets)
{
    float scale = half_at(block + Q6_K_HALF);
    (void)offsets;
    for (int i = 0; i < 16; i++)
        scales[i] = scale * (float)(int8_t)block[Q6_K_SCALES + i];
}

static void unpack_iq4_xs(const uint8_t *block, float *scales, float *offsets)
{
    float scale = half_at(block);
    (void)offsets;
    for (int i = 0; i < 8; i++) {
        int low = block[IQ4_XS_LOW + i / 2] >> i % 2 * NIBBLE & LOW_NIBBLE;
        int high = block[IQ4_XS_HIGH + i / 4] >> i % 4 * 2 & LOW_TWO;
        scales[i] = scale * (float)((low | high << NIBBLE) - SIX_BIT_BIAS);
    }
}

/* Half the power of two, as the levels are twice those of float4. */
static void unpack_mxfp4(const uint8_t *block, float *scales, float *offsets)
{
    (void)offsets;
    *scales = ldexpf(1, *block + INT8_MIN);
}

static const int8_t uneven_levels[GGUF_LEVELS] = {-127, -104, -83, -65, -49, -35, -22, -10,
                                                  1,    13,   25,  38,  53,  69,  89,  113};
static const int8_t float4_levels[GGUF_LEVELS] = {0, 1,  2,  3,  4,  6,  8,  12,
                                                  0, -1, -2, -3, -4, -6, -8, -12};

static const struct gguf_type types[] = {
    [0] = {"F32", 1, 4, DTYPE_F32},
    [1] = {"F16", 1, 2, DTYPE_F16},
    [2] = {"Q4_0", 32, 18, .unpack = unpack_halves, 32, {2, 4, 16}, .bias = 8},
    [3] = {"Q4_1", 32, 20, .unpack = unpack_halves, 32, {4, 4, 16}, .has_offset = true},
    [6] = {"Q5_0", 32, 22, .unpack = unpack_halves, 32, {6, 4, 16}, {2, 1, 1}, .bias = 16},
    [7] = {"Q5_1", 32, 24, .unpack = unpack_halves, 32, {8, 4, 16}, {4, 1, 1}, .has_offset = true},
    [8] = {"Q8_0", 32, 34, .unpack = unpack_halves, 32, {2, 8, 32}},
    [9] = {"Q8_1", 32, 36},
    [10] = {"Q2_K", 256, 84, .unpack = unpack_q2_k, 16, {16, 2, 32}, .has_offset = true},
    [11] = {"Q3_K", 256, 110, .unpack = unpack_q3_k, 16, {32, 2, 32}, {0, 1, 32}, .bias = 4},
    [12] = {"Q4_K", 256, 144, .unpack = unpack_q4_k, 32, {16, 4, 32}, .has_offset = true},
    [13] =
        {"Q5_K", 256, 176, .unpack = unpack_q4_k, 32, {48, 4, 32}, {16, 1, 32}, .has_offset = true},
    [14] = {"Q6_K", 256, 210, .unpack = unpack_q6_k, 16, {0, 4, 64}, {128, 2, 32}, .bias = 32},
    [15] = {"Q8_K", 256, 292},
    [16] = {"IQ2_XXS", 256, 66},
    [17] = {"IQ2_XS", 256, 74},
    [18] = {"IQ3_XXS", 256, 98},
    [19] = {"IQ1_S", 256, 50},
    [20] = {"IQ4_NL", 32, 18, .unpack = unpack_halves, 32, {2, 4, 16}, .levels = uneven_levels},
    [21] = {"IQ3_S", 256, 110},
    [22] = {"IQ2_S", 256, 82},
    [23] = {"IQ4_XS", 256, 136, .unpack = unpack_iq4_xs, 32, {8, 4, 16}, .levels = uneven_levels},
    [24] = {"I8", 1, 1, DTYPE_I8},
    [25] = {"I16", 1, 2, DTYPE_I16},
    [26] = {"I32", 1, 4, DTYPE_I32},
    [27] = {"I64", 1, 8, DTYPE_I64},
    [28] = {"F64", 1, 8, DTYPE_F64},
    [29] = {"IQ1_M", 256, 56},
    [30] = {"BF16", 1, 2, DTYPE_BF16},
    [34] = {"TQ1_0", 256, 54},
    [35] = {"TQ2_0", 256, 66},
    [39] = {"MXFP4", 32, 17, .unpack = unpack_mxfp4, 32, {1, 4, 16}, .levels = float4_levels},
    [40] = {"NVFP4", 64, 36},
    [41] = {"Q1_0", 128, 18},
};

const struct gguf_type *gguf_type_of(uint64_t number)
{
    return number < COUNT_OF(types) && types[number].name ? &types[number] : NULL;
}
