/* Reading and writing .npy, from files and pipes. Expected values are from NumPy and ml_dtypes. */
#include "io_harness.h"

#define HEADER(descr, shape) \
    "{'descr': '" descr "', 'fortran_order': False, 'shape': (" shape "), }"

#define FIELDS(fields) "{'descr': [" fields "], 'fortran_order': False, 'shape': ()}"
#define TEN_DEEP "(((((((((("

enum { ALIGNED_SIZE = 128, LONG_COUNT = 1200000 };

struct bytes {
    char *start;
    size_t size;
};

/* The header is padded with blanks to `total` bytes, if that is more than it needs. */
static struct bytes make_array(int version, const char *header, size_t total, const void *elements,
                               size_t size)
{
    size_t prefix = version == 1 ? 10 : 12;
    total = (size_t)size_max((int64_t)total, (int64_t)(prefix + strlen(header) + 1));
    char *bytes = allocate(total + size + 1);
    memcpy(bytes, BYTES("\x93NUMPY"));
    bytes[6] = (char)version;
    bytes[8] = (char)(total - prefix);
    bytes[9] = (char)((total - prefix) >> 8);
    sprintf(bytes + prefix, "%-*s\n", (int)(total - prefix - 1), header);
    memcpy(bytes + total, elements, size);
    return (struct bytes){bytes, total + size};
}

static const char *put_array(struct bytes array, const char *suffix, bool piped)
{
    char *request = allocate(NAME_MAX);
    put_bytes("a", array.start, array.size);
    snprintf(request, NAME_MAX, "%s%s", piped ? pipe_of(array.start, array.size) : "a", suffix);
    return request;
}

static const struct {
    const char *header, *elements;
    size_t size;
    const char *suffix, *expected;
} arrays[] = {
    {HEADER("<i2", "2L, 1L"), BYTES("\1\0\xff\xff"), "", "[[1],[-1]]"},
    {HEADER(">i2", "2,"), BYTES("\1\0\0\2"), ":i16", "[256,2]"},
    {HEADER(">f4", ""), BYTES("\xc0\x20\0\0"), "", "-2.5"},
    {HEADER(">u8", "1,"), BYTES("\0\0\0\0\0\0\1\2"), "", "[258]"},
    {HEADER(">c8", ""), BYTES("\x3f\x80\0\0\xc0\x20\0\0"), "", "{\"re\":1.0,\"im\":-2.5}"},
    {HEADER("|b1", "3,"), BYTES("\0\2\xff"), "", "[false,true,true]"},
    {HEADER("|u1", "4,"), BYTES("\1\2\3\4"), ":u8:2x-1", "[[1,2],[3,4]]"},
    {HEADER("|u1", "0, 3000000000"), BYTES(""), "", "[]"},
    {HEADER("<V2", ""), BYTES("\x49\x40"), "", "3.14"},
    {HEADER("|V2", ""), BYTES("\0\x3c"), ":f16", "1.0"},
    {HEADER("<f1", "6,"), BYTES("\1\x3e\x7b\x7c\x7d\xfc"), "",
     "[1.5258789e-05,1.5,57344.0,Infinity,NaN,-Infinity]"},
    {HEADER("<V1", "7,"), BYTES("\1\x08\x38\x7e\x7f\x80\xfe"), ":float8_e4m3fn",
     "[0.001953125,0.015625,1.0,448.0,NaN,-0.0,-448.0]"},
    {"{\"shape\":(1,),u'fortran_order':True,\n 'descr':'i1'}", BYTES("\xfe"), "", "[-2]"},
};

START_TEST(reads_every_version_and_alignment)
{
    for (int version = 1; version <= 3; version++) {
        struct bytes array = make_array(version, arrays[_i].header, ALIGNED_SIZE + version - 1,
                                        arrays[_i].elements, arrays[_i].size);
        for (int piped = 0; piped < 2; piped++)
            ck_assert_str_eq(converted(put_array(array, arrays[_i].suffix, piped), "json"),
                             arrays[_i].expected);
    }
}
END_TEST

static const struct {
    const char *header, *suffix, *message;
} faults[] = {
    {HEADER("|O", ""), "", "pickle"},
    {HEADER("<M8[ns]", ""), "", "dates"},
    {HEADER("<f16", ""), "", "long doubles"},
    {HEADER("<i3", ""), "", "unknown dtype '<i3'"},
    {HEADER("|V1", "4,"), "", "void bytes"},
    {HEADER("|V1", "4,"), ":f32", "float32 needs V4"},
    {HEADER("<i4", ""), ":f32", "states the dtype int32, not float32"},
    {HEADER("<i4", "2,"), "", "promises 8 bytes of data, 4 follow"},
    {HEADER("<i2", ""), "", "2 trailing bytes"},
    {HEADER("<i4", "-1,"), "", "expected an extent"},
    {HEADER("<i4", "4294967296, 4294967296"), "", "too large"},
    {HEADER("<i4", "99999999999999999999,"), "", "too large"},
    {HEADER("<i4", "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1"), "", "32"},
    {HEADER("<i4", "") " x", "", "only padding"},
    {FIELDS("('a', '<i2'), ('a', '<i2')"), "", "the field 'a' is repeated"},
    {FIELDS("('a', '<i2') ('b', '<i2')"), "", "expected ',' or ']'"},
    {FIELDS("('a', '<i4', (4294967296, 4294967296))"), "", "too large"},
    {FIELDS("('a\\x00', '<i4')"), "", "other than NUL"},
    {FIELDS("('a', " TEN_DEEP TEN_DEEP TEN_DEEP TEN_DEEP), "", "nested deeper"},
    {"{'descr': '<i4', 'shape': ()}", "", "'fortran_order' is missing"},
    {"{'descr': '<i4', 'descr': '<i4'}", "", "repeated"},
    {"{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2)}", ":u8:4", "Fortran"},
};

START_TEST(names_the_fault)
{
    struct data data;
    struct bytes array = make_array(1, faults[_i].header, 0, BYTES("abcd"));
    ASSERT_FAILS(open_input(put_array(array, faults[_i].suffix, false), &data), faults[_i].message);
}
END_TEST

START_TEST(limits_the_header)
{
    struct data data;
    put_bytes("a", BYTES("\x93NUMPY\2\0\xff\xff\xff\xff{"));
    ASSERT_FAILS(open_input("a", &data), "1 MiB");
    put_bytes("a", BYTES("\x93NUMPY\4\0\1\0\0\0{"));
    ASSERT_FAILS(open_input("a", &data), "version 4.0");
}
END_TEST

static struct bytes twice(struct bytes array)
{
    char *bytes = allocate(2 * array.size);
    memcpy(mempcpy(bytes, array.start, array.size), array.start, array.size);
    return (struct bytes){bytes, 2 * array.size};
}

START_TEST(every_cut_but_between_arrays_is_an_error)
{
    struct bytes two = twice(make_array(1, HEADER("|u1", "3,"), 0, BYTES("\1\2\3")));
    for (size_t size = 0; size <= two.size; size++) {
        const char *request = put_array((struct bytes){two.start, size}, "", _i);
        const char *expected = size == two.size ? "[[1,2,3],[1,2,3]]" : "[1,2,3]";
        struct data data;
        if (size == two.size || size == two.size / 2)
            ck_assert_str_eq(converted(request, "json"), expected);
        else
            ASSERT_FAILS(open_input(request, &data), request);
    }
}
END_TEST

/* Element i is i. It is too long for a pipe to be read whole. */
static struct bytes long_array(bool big_endian, size_t header_size)
{
    uint32_t *elements = allocate(LONG_COUNT * sizeof *elements);
    for (uint32_t i = 0; i < LONG_COUNT; i++)
        elements[i] = big_endian ? __builtin_bswap32(i) : i;
    return make_array(1, big_endian ? HEADER(">u4", "1200000,") : HEADER("<u4", "1200000,"),
                      header_size, elements, LONG_COUNT * sizeof *elements);
}

static void check_elements(struct source *source, int64_t first, int64_t count)
{
    uint32_t *elements = allocate(count * sizeof *elements);
    ASSERT_OK(source_read(source, first, count, elements, &err));
    for (int64_t i = 0; i < count; i++)
        ASSERT_OK(elements[i] == first + i);
}

static struct source *open_source(struct bytes array, bool piped)
{
    struct data data;
    ASSERT_OK(open_input(put_array(array, "", piped), &data) && data.source);
    return data.source;
}

START_TEST(maps_only_what_needs_no_change)
{
    struct source *source = open_source(long_array(_i == 1, ALIGNED_SIZE + (_i == 2)), false);
    check_elements(source, LONG_COUNT - 1001, 1001);
    check_elements(source, 3, 70);
    const uint32_t *mapped = source->map(source);
    ck_assert(_i == 0 ? mapped && mapped[LONG_COUNT - 1] == LONG_COUNT - 1 : !mapped);
}
END_TEST

START_TEST(streams_a_long_pipe)
{
    struct source *source = open_source(long_array(true, ALIGNED_SIZE), true);
    ck_assert(source->sequential);
    check_elements(source, 5, 100);
    check_elements(source, 104, 2);
    check_elements(source, 900000, 1000);
    ASSERT_OK(inputs_verify(inputs, &err) && inputs_verify(inputs, &err));
}
END_TEST

START_TEST(spools_a_long_pipe)
{
    struct source *source = open_source(long_array(false, ALIGNED_SIZE), true);
    ASSERT_OK(source->spool(source, &err));
    ck_assert(!source->sequential && source->map(source));
    check_elements(source, LONG_COUNT - 9, 9);
    check_elements(source, 0, 9);
    ASSERT_OK(inputs_verify(inputs, &err));
}
END_TEST

START_TEST(a_long_pipe_must_have_the_promised_length)
{
    struct bytes array = long_array(false, ALIGNED_SIZE);
    bool is_short = _i % 2, spooled = _i / 2;
    array.size += is_short ? -1 : 1;
    struct source *source = open_source(array, true);
    ASSERT_FAILS(spooled ? source->spool(source, &err) : inputs_verify(inputs, &err),
                 is_short ? "truncated" : "more bytes follow");
}
END_TEST

START_TEST(a_long_pipe_may_be_a_list)
{
    struct bytes two = twice(long_array(false, ALIGNED_SIZE));
    struct input_request request = {.path = pipe_of(two.start, two.size), .may_be_list = true};
    struct data data;
    ASSERT_OK(inputs_open(inputs, &request, &data, &err));
    ck_assert_uint_eq(data.count, 2);
    check_elements(data.items[1].source, LONG_COUNT - 9, 9);
}
END_TEST

#define ONES "1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, "

/* The sizes are those of np.save's headers. The last but one is aligned before its padding. */
static const struct {
    const char *header;
    size_t header_size, size;
} saved[] = {
    {HEADER("<f8", ""), 128, 8},          {HEADER("|b1", "3,"), 128, 3},
    {HEADER("<V2", "2, 3"), 128, 12},     {HEADER("<c16", "1000000000000, 0"), 128, 0},
    {HEADER("|u1", ONES "10"), 128, 10},  {HEADER("|u1", ONES "100"), 192, 100},
    {HEADER("|u1", ONES "1, 1"), 192, 1},
};

START_TEST(writes_as_np_save)
{
    void *elements = memset(allocate(saved[_i].size), 1, saved[_i].size);
    struct bytes expected =
        make_array(1, saved[_i].header, saved[_i].header_size, elements, saved[_i].size);
    struct data data;
    ASSERT_OK(open_input(
        put_array(make_array(2, saved[_i].header, 0, elements, saved[_i].size), "", false), &data));
    const char *bytes = written(&data, "npy");
    ck_assert_uint_eq(size_of_file("out"), expected.size);
    ck_assert_mem_eq(bytes, expected.start, expected.size);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/npy");
    TCase *tests = add_case(suite, "npy");
    tcase_add_loop_test(tests, reads_every_version_and_alignment, 0, COUNT_OF(arrays));
    tcase_add_loop_test(tests, names_the_fault, 0, COUNT_OF(faults));
    tcase_add_test(tests, limits_the_header);
    tcase_add_loop_test(tests, every_cut_but_between_arrays_is_an_error, 0, 2);
    tcase_add_loop_test(tests, maps_only_what_needs_no_change, 0, 3);
    tcase_add_test(tests, streams_a_long_pipe);
    tcase_add_test(tests, spools_a_long_pipe);
    tcase_add_loop_test(tests, a_long_pipe_must_have_the_promised_length, 0, 4);
    tcase_add_test(tests, a_long_pipe_may_be_a_list);
    tcase_add_loop_test(tests, writes_as_np_save, 0, COUNT_OF(saved));
    return suite;
}
