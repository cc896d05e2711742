/* Reading .npz, safetensors and structured .npy that are cut short, corrupt or lying. The samples
 * in tests/files were written by NumPy and the safetensors package. */
#include "io/zip/records.h"
#include "io_harness.h"

#define TWO_TENSORS "{\"a\":[0,1,2],\"b\":[[0.5]]}"

static const struct {
    const char *name, *json;
} samples[] = {
    {"stored.npz", TWO_TENSORS},
    {"deflated.npz", TWO_TENSORS},
    {"empty.npz", "{}"},
    {"two.safetensors", TWO_TENSORS},
    {"structured.npy", "{\"a\":[1,2],\"b\":{\"c\":[[0.5,1.5],[2.5,3.5]]}}"},
};

static char *load_sample(const char *name, size_t *size)
{
    char path[NAME_MAX];
    snprintf(path, sizeof path, "tests/files/%s", name);
    ck_assert_int_eq(fchdir(home), 0);
    *size = size_of_file(path);
    char *bytes = contents(path);
    ck_assert_int_eq(chdir(folder), 0);
    return bytes;
}

/* False, with the error set, unless every element can be read. */
static bool read_all(const struct data *data)
{
    if (data->kind == DATA_UNUSABLE)
        return error_set(&err, "%s", data->reason);
    for (size_t i = 0; i < data->count; i++)
        if (!read_all(&data->items[i]))
            return false;
    struct source *source = data->source;
    return !source ||
           source_read(source, 0, source->count, allocate(source->count * DTYPE_MAX_SIZE), &err);
}

START_TEST(every_cut_is_an_error_that_names_the_file)
{
    size_t whole;
    const char *name = samples[_i / 2].name, *bytes = load_sample(name, &whole);
    for (size_t size = 0; size <= whole; size++) {
        struct data data;
        put_bytes(name, bytes, size);
        int ends[2] = {0};
        char path[NAME_MAX];
        ASSERT_OK(pipe(ends) == 0 && file_write(ends[1], "pipe", FILE_IN_ORDER, bytes, size, &err));
        close(ends[1]);
        snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
        const char *request = _i % 2 ? path : name;
        if (size == whole) {
            ck_assert_str_eq(converted(request, "json"), samples[_i / 2].json);
        } else if (size > sizeof(uint64_t)) {
            ASSERT_FAILS(open_input(request, &data), request);
            ASSERT_HOLDS(err.message, "truncated");
        } else if (size != 1 || request == name || !strstr(name, "safetensors")) {
            /* Nothing tells the first byte of a header's length from the name of a column. */
            ASSERT_FAILS(open_input(request, &data), request);
        }
        close(ends[0]);
        inputs = inputs_create(&arena, 1, &err);
    }
}
END_TEST

static bool has_values(const struct data *data, const void *expected, size_t size)
{
    char actual[3 * sizeof(int64_t)];
    return data->kind == DATA_DENSE &&
           data->source->count * dtype_size(data->source->dtype) == size &&
           source_read(data->source, 0, data->source->count, actual, &err) &&
           memcmp(actual, expected, size) == 0;
}

/* The directory has no checksum, so a changed name or count may pass. A changed value must not. */
START_TEST(no_changed_byte_gives_other_values)
{
    static const unsigned char changes[] = {0x01, 0x10, 0x80, 0xff};
    static const int64_t a[] = {0, 1, 2};
    static const float b = 0.5F;
    size_t size, refused = 0;
    char bytes[1024];
    const char *name = samples[_i].name, *sample = load_sample(name, &size);
    memcpy(bytes, sample, size);
    for (size_t i = 0; i < size * COUNT_OF(changes); i++) {
        struct data data;
        bytes[i % size] ^= changes[i / size];
        put_bytes(name, bytes, size);
        bytes[i % size] ^= changes[i / size];
        restart(1);
        if (!open_input(name, &data) || !read_all(&data)) {
            refused++;
            ASSERT_OK(strstr(err.message, name) != NULL);
        } else if (strstr(name, ".npz")) {
            for (size_t j = 0; j < data.count; j++)
                ASSERT_OK(has_values(&data.items[j], a, sizeof a) ||
                          has_values(&data.items[j], &b, sizeof b));
        }
    }
    ck_assert_uint_gt(refused, size);
}
END_TEST

#define TENSOR(key, dtype, shape, offsets) \
    "'" key "':{'dtype':'" dtype "','shape':[" shape "],'data_offsets':[" offsets "]}"
#define FIRST_HALF TENSOR("a", "U8", "2", "0,2")

/* Each header has four bytes after it. A member's own fault leaves "a" readable. */
static const struct {
    const char *header, *message;
    enum { REJECTED, DAMAGED, FOREIGN } outcome;
} lies[] = {
    {"{" FIRST_HALF "," TENSOR("b", "U8", "3", "1,4") "}", "'a' and 'b' overlap", REJECTED},
    {"{" FIRST_HALF "," TENSOR("b", "U8", "1", "3,4") "}", "hole of 1 bytes", REJECTED},
    {"{" TENSOR("b", "U8", "3", "1,4") "}", "hole of 1 bytes", REJECTED},
    {"{" FIRST_HALF "}", "2 trailing bytes", REJECTED},
    {"{" TENSOR("a", "U8", "5", "0,5") "}", "promises 5 bytes of data, 4 follow", REJECTED},
    {"{" FIRST_HALF "," TENSOR("a", "U8", "2", "2,4") "}", "duplicate key 'a'", REJECTED},
    {"{" TENSOR("a", "U8", "4", "4,0") "}", "data_offsets", REJECTED},
    {"{" TENSOR("a", "U8", "4", "-1,3") "}", "data_offsets", REJECTED},
    {"{" TENSOR("a", "U8", "4", "0,4.5") "}", "data_offsets", REJECTED},
    {"{" TENSOR("a", "U8", "4", "0,4,4") "}", "data_offsets", REJECTED},
    {"{" TENSOR("a", "U8", "4", "0,18446744073709551620") "}", "data_offsets", REJECTED},
    {"{" TENSOR("a", "U8", "4", "0,4],'data_offsets':[0,4") "}", "data_offsets", REJECTED},
    {"{'a':[1]}", "data_offsets", REJECTED},
    {"{" TENSOR("a\\u0000b", "U8", "4", "0,4") "}", "byte 11: a NUL", REJECTED},
    {"{" TENSOR("a", "U8", "4", "0,4") "} x", "bad JSON", REJECTED},
    {"{" TENSOR("a", "U8", "4", "0,4") ",}", "bad JSON", REJECTED},
    {" [1, 2]", "expected an object", REJECTED},
    {"{" FIRST_HALF "," TENSOR("b", "F32", "1", "2,4") "}", "needs 4 bytes", DAMAGED},
    {"{" FIRST_HALF "," TENSOR("b", "U8", "-1,-2", "2,4") "}", "whole numbers", DAMAGED},
    {"{" FIRST_HALF "," TENSOR("b", "U8", "0,9007199254740993", "2,4") "}", "2^53", DAMAGED},
    {"{" FIRST_HALF "," TENSOR("b", "U8", "4294967296,4294967296", "2,4") "}", "large", DAMAGED},
    {"{" FIRST_HALF ",'b':{'shape':[2],'data_offsets':[2,4]}}", "one dtype", DAMAGED},
    {"{'__metadata__':{'k':'\\u0000'}," FIRST_HALF "," TENSOR("b", "F6_E2M3", "4", "2,4") "}",
     "the dtype 'F6_E2M3'", FOREIGN},
};

START_TEST(names_what_is_wrong_with_a_safetensors_header)
{
    uint64_t size = strlen(lies[_i].header);
    char *bytes = allocate(sizeof size + size + sizeof "\1\2\3\4");
    stpcpy(stpcpy(mempcpy(bytes, &size, sizeof size), quoted(lies[_i].header)), "\1\2\3\4");
    put_bytes("m.safetensors", bytes, sizeof size + size + 4);
    struct data data;
    ASSERT_FAILS(open_input("m.safetensors#b", &data), lies[_i].message);
    ASSERT_HOLDS(err.message, "m.safetensors");
    ck_assert(open_input("m.safetensors", &data) == (lies[_i].outcome != REJECTED));
    if (lies[_i].outcome == REJECTED)
        return;
    ck_assert_str_eq(written(&data.items[0], "json"), "[1,2]\n");
    ck_assert(data.items[1].is_damaged == (lies[_i].outcome == DAMAGED));
}
END_TEST

START_TEST(checks_a_claimed_header_before_making_room)
{
    struct data data;
    budget.limit = 1 << 20;
    put_bytes("m", BYTES("\x01\xe1\xf5\x05\0\0\0\0{}"));
    ASSERT_FAILS(open_input("m", &data), "100000001 bytes, over the limit of 100 MB");
    put_bytes("m", BYTES("\0\xe1\xf5\x05\0\0\0\0{}"));
    ASSERT_FAILS(open_input("m", &data), "truncated");
}
END_TEST

/* Where the first record of the directory has these fields. */
enum { FLAGS_AT = 8, PACKED_SIZE_AT = 20, SIZE_AT = 24, OFFSET_AT = 42 };

static const struct {
    const char *sample;
    size_t at;
    int32_t added;
    const char *message;
} zip_lies[] = {
    {"stored.npz", FLAGS_AT, 1, "encrypted"},
    {"stored.npz", SIZE_AT, 8, "claims to hold"},
    {"stored.npz", OFFSET_AT, 100000, "outside the file"},
    {"deflated.npz", SIZE_AT, 1 << 30, "claims to hold"},
    {"deflated.npz", SIZE_AT, 8, "8 trailing bytes"},
    {"deflated.npz", SIZE_AT, -8, "truncated"},
    {"deflated.npz", PACKED_SIZE_AT, -2, "cut short"},
    {"deflated.npz", PACKED_SIZE_AT, 290, "past the end"},
};

START_TEST(a_lie_about_one_member_leaves_the_other)
{
    size_t size;
    char *bytes = load_sample(zip_lies[_i].sample, &size);
    char *field = (char *)memmem(bytes, size, BYTES("PK\1\2")) + zip_lies[_i].at;
    int32_t value;
    memcpy(&value, field, sizeof value);
    value += zip_lies[_i].added;
    memcpy(field, &value, sizeof value);
    put_bytes("m.npz", bytes, size);
    struct data data;
    ASSERT_FAILS(open_input("m.npz#a", &data) && read_all(&data), zip_lies[_i].message);
    ASSERT_HOLDS(err.message, "m.npz#a");
    ck_assert_str_eq(converted("m.npz#b", "json"), "[[0.5]]");
}
END_TEST

/* The expected bytes are those of Python's zipfile. */
START_TEST(writes_a_directory_above_4_gib)
{
    const int64_t start = INT64_C(1) << 34;
    struct record_member member = {"a.npy", INT64_C(1) << 33, (INT64_C(1) << 32) + 5, 0x01020304};
    char *bytes = allocate(RECORD_ROOM), *hex = allocate(RECORD_ROOM);
    size_t size = record_central(bytes, &member);
    size += record_end(bytes + size, 1, start, start + (int64_t)size);
    for (size_t i = 0; i < size; i++)
        sprintf(hex + 2 * i, "%02x", (unsigned char)bytes[i]);
    ck_assert_str_eq(hex,
                     "504b01022d032d00000000000000210004030201ffffffffffffffff05001c00000000000000"
                     "00008001ffffffff612e6e707901001800050000000100000005000000010000000000000002"
                     "000000504b06062c000000000000002d002d0000000000000000000100000000000000010000"
                     "00000000004f000000000000000000000004000000504b0607000000004f0000000400000001"
                     "000000504b050600000000010001004f000000ffffffff0000");
}
END_TEST

START_TEST(keeps_the_8_bit_float)
{
    struct data data;
    put_bytes("k.bin", BYTES("\x38"));
    ASSERT_OK(open_input("k.bin:float8_e4m3fn", &data) && data.source);
    ck_assert_int_eq(data.source->dtype, DTYPE_E4M3FN);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/archives");
    TCase *tests = add_case(suite, "archives");
    tcase_add_loop_test(tests, every_cut_is_an_error_that_names_the_file, 0, 2 * COUNT_OF(samples));
    tcase_add_loop_test(tests, no_changed_byte_gives_other_values, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, names_what_is_wrong_with_a_safetensors_header, 0, COUNT_OF(lies));
    tcase_add_test(tests, checks_a_claimed_header_before_making_room);
    tcase_add_loop_test(tests, a_lie_about_one_member_leaves_the_other, 0, COUNT_OF(zip_lies));
    tcase_add_test(tests, writes_a_directory_above_4_gib);
    tcase_add_test(tests, keeps_the_8_bit_float);
    return suite;
}
