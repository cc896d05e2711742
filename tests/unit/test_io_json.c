/* Reading and writing small JSON documents. Texts here use ' for ". */
#include "io_harness.h"
#include "tensor/dtypes.h"

#define TYPED(dtype, shape, data) "{'dtype':'" dtype "','shape':[" shape "],'data':[" data "]}"

/* `suffix` is what follows the path in the request. */
static const char *read_as(const char *text, const char *suffix, const char *format)
{
    char request[NAME_MAX];
    put_text("a.json", quoted(text));
    snprintf(request, sizeof request, "a.json%s", suffix);
    return converted(request, format);
}

static const struct {
    const char *text, *suffix, *expected;
} readings[] = {
    {"7", "", TYPED("int64", "", "7")},
    {"[]", "", TYPED("float64", "0", "")},
    {"[[],[]]", "", TYPED("float64", "2,0", "")},
    {"[true,false]", "", TYPED("bool", "2", "true,false")},
    {"[true,2]", "", TYPED("int64", "2", "1,2")},
    {"[true,0.5]", "", TYPED("float64", "2", "1.0,0.5")},
    {"[9007199254740993,-9223372036854775808,-0]", "",
     TYPED("int64", "3", "9007199254740993,-9223372036854775808,0")},
    {"[-0,1,18446744073709551615]", "", TYPED("uint64", "3", "0,1,18446744073709551615")},
    {"[-0,0,1e2]", "", TYPED("float64", "3", "-0.0,0.0,100.0")},
    {"[18446744073709551616,-1,0.5]", "", TYPED("float64", "3", "1.8446744073709552e+19,-1.0,0.5")},
    {"[18446744073709551616]", ":f64", TYPED("float64", "1", "1.8446744073709552e+19")},
    {"[1,NaN,'NaN',Infinity,'-Infinity']", "",
     TYPED("float64", "5", "1.0,NaN,NaN,Infinity,-Infinity")},
    {"\xef\xbb\xbf[\r\n [1, 2.5E0],\r\n\t[3 ,4]\r\n]\r\n\r\n", "",
     TYPED("float64", "2,2", "1.0,2.5,3.0,4.0")},
    {"[1,2]\n[3,4]", "", TYPED("int64", "2,2", "1,2,3,4")},
    {"[1,{'im':-0,'re':2}]", "",
     TYPED("complex128", "2", "{'re':1.0,'im':0.0},{'re':2.0,'im':-0.0}")},
    {"{'re':[1],'im':[2]}", "#im", TYPED("int64", "1", "2")},
    {"[0.1,Infinity]", ":f32", TYPED("float32", "2", "0.1,Infinity")},
    {"[0.3,448]", ":float8_e4m3fn", TYPED("float8_e4m3fn", "2", "0.3125,448.0")},
    {"[1.0,2e1,true]", ":u8", TYPED("uint8", "3", "1,20,1")},
    {"[]", ":i8", TYPED("int8", "0", "")},
    {"[1,2,3,4,5,6]", ":i16:-1x2", TYPED("int16", "3,2", "1,2,3,4,5,6")},
    {"{'data':[[1,2]],'shape':[1,2],'dtype':'bfloat16'}", "", TYPED("bfloat16", "1,2", "1.0,2.0")},
    {"{'dtype':'int8','shape':[],'data':5}", ":i8", TYPED("int8", "", "5")},
    {"{'dtype':'bool','shape':[2,0,3],'data':[[],[]]}", "", TYPED("bool", "2,0,3", "")},
    {"{'dtype':'int8','shape':[1],'data':[5],'more':1}", "#data", TYPED("int64", "1", "5")},
    {"[" TYPED("int8", "1", "1") ",\n" TYPED("float16", "", "2") "]", "",
     "[" TYPED("int8", "1", "1") "," TYPED("float16", "", "2.0") "]"},
    {"{}", "", "{}"},
    {"{'t':'a\\'}[','n':null,'r':[[1],[]],'w':[0.5]}", "#w", TYPED("float64", "1", "0.5")},
    {"{'f':0.5,'\\u00fc:0':[1]}", "#\xc3\xbc:0:i32", TYPED("int32", "1", "1")},
    {"[{'a':1,'b':[1,2]},{'b':[3,4],'a':2.5}]", "",
     "{'a':" TYPED("float64", "2", "1.0,2.5") ",'b':" TYPED("int64", "2,2", "1,2,3,4") "}"},
    {"{'j':[{'pt':1},{'pt':2}]}\n{'j':[{'pt':3},{'pt':4}]}", "#j",
     "{'pt':" TYPED("int64", "2,2", "1,2,3,4") "}"},
    {"[{'a':1,'b':2},{'\\u0061':3}]", "#a", TYPED("int64", "2", "1,3")},
};

START_TEST(reads)
{
    ck_assert_str_eq(read_as(readings[_i].text, readings[_i].suffix, "typed-json"),
                     quoted(readings[_i].expected));
}
END_TEST

static const struct {
    const char *text, *suffix, *message;
} faults[] = {
    {" \n", "", "a.json: the input is empty"},
    {"[1,\n 2,\n oops]", "", "a.json: line 3, column 2: expected a value, found 'oops'"},
    {"[1, 2] junk", "", "column 8: expected a value, found 'junk'"},
    {"[1],[2]", "", "column 4: expected another value or the end"},
    {"[1 2]", "", "column 4: expected ',' or ']', found '2'"},
    {"[1,]", "", "column 4: expected a value"},
    {"[007]", "", "found '007'"},
    {"[1.5x]", "", "found '1.5x'"},
    {"{'\xc3\xbc':1,'\\u00fc':2}", "", "column 8: duplicate key"},
    {"{'t':[null,{'a':1,'a':2}]}", "", "column 19: duplicate key"},
    {"{'a':1,}", "", "column 8: expected a key in double quotes, found '}'"},
    {"{a:1}", "", "column 2: expected a key"},
    {"{'a' 1}", "", "column 6: expected ':', found '1'"},
    {"{'a':1 'b':2}", "", "column 8: expected ',' or '}'"},
    {"{'a':}", "", "column 6: expected a value"},
    {"{'a':[1,2,'b':3}", "", "column 14: expected ',' or ']', found ':'"},
    {"{'a\\q':1}", "", "column 4: expected an escape"},
    {"{'a':'\\q'}", "", "column 7: expected an escape"},
    {"{'a':'text\n}", "", "line 1, column 11: expected the"},
    {"{'a\\u0000b':1}", "", "cannot hold \\u0000"},
    {"[1,[2]]", "", "mixes numbers and arrays"},
    {"{'a':1,\n'name':['x',1]}", "#name", "line 2, column 9: field 'name' holds the text"},
    {"[[],null,\n[[1]],[2]]", "", "line 2, column 8: the data mixes arrays and numbers"},
    {"[{'a':[]},{},{'a':1}]", "#a", "column 19: field 'a' mixes arrays and numbers"},
    {"[null,1,{}]", "", "mixes numbers and objects"},
    {"[1,nul]", "", "found 'nul'"},
    {"[1,null]", ":i8:2", "holds a tensor with null or lists of unequal length, not one dense"},
    {"null", "#a", "holds null, not a record"},
    {"[-1,18446744073709551615]", "", ":f64"},
    {"[18446744073709551615,-1]", "", ":f64"},
    {"[1,1.5]", ":i32", "column 4: the data holds 1.5, which is not a value of int32"},
    {"[NaN]", ":u8", "not a value of uint8"},
    {"{'re':1,'im':2}", ":f32", "a complex number"},
    {"[0.1,1e39]", ":f32", "column 6: the data holds 1e39, which is not a value of float32"},
    {"[500]", ":float8_e4m3fn", "500, which is not a value of float8_e4m3fn"},
    {"[1,2,3]", ":i8:2x-1", "do not fit the shape (2, -1)"},
    {"[1]", "#a", "not a record"},
    {TYPED("int8", "1", "1"), ":i16", "states the dtype int8, not int16"},
    {TYPED("i8", "1", "1"), "", "which is not a name"},
    {TYPED("int8", "1", "200"), "", "not a value of int8"},
    {TYPED("int8", "3", "1,2"), "", "states the shape (3,)"},
    {TYPED("int8", "3,2", "[1,2,3],[4,5,6]"), "", "has shape (2, 3)"},
    {TYPED("int8", "2", "1,null"), "", "states a shape, but holds null"},
    {TYPED("int8", "3", "[1],[2,3]"), "", "arrays of unequal length"},
    {TYPED("int8", "-1", ""), "", "states a shape"},
    {TYPED("int8", "9999999999,9999999999", ""), "", "states a shape"},
};

START_TEST(names_the_fault)
{
    struct data data;
    char request[NAME_MAX];
    put_text("a.json", quoted(faults[_i].text));
    snprintf(request, sizeof request, "a.json%s", faults[_i].suffix);
    ASSERT_FAILS(open_input(request, &data), faults[_i].message);
}
END_TEST

START_TEST(every_cut_of_a_document_is_an_error)
{
    const char *text = quoted("[{'a':[1.5e-3,-0,NaN],'t':'\\u00fc\\'','z':{'re':1,'im':2},'n':null,"
                              "'y':" TYPED("int8", "1", "1") "}]");
    struct data data;
    for (size_t size = 0; size < strlen(text); size++) {
        put_bytes("a.json", text, size);
        ASSERT_FAILS(open_input("a.json", &data), "a.json");
    }
    ASSERT_OK(inputs_parse_json(inputs, &(struct input_request){.path = "--arg"}, text,
                                strlen(text), &data, &err));
}
END_TEST

/* Whatever the outcome, nothing may crash, leak or go unnamed. */
START_TEST(survives_any_changed_byte)
{
    static const char replacements[] = "[]{},:\"\\0-e. \n\xff";
    char *text =
        (char *)quoted("[{'a':[1.5,-0],'t':'\\n','y':" TYPED("int8", "1", "1") "},{'a':[1,2]}]");
    for (char *at = text; *at; at++) {
        char original = *at;
        for (const char *each = replacements; *each; each++) {
            struct data data;
            *at = *each;
            if (!inputs_parse_json(inputs, &(struct input_request){.path = "--arg"}, text,
                                   strlen(text), &data, &err))
                ASSERT_HOLDS(err.message, "--arg: ");
        }
        *at = original;
    }
}
END_TEST

static const char *nested(int depth)
{
    char *text = allocate(2 * (size_t)depth + 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return text;
}

START_TEST(limits_depth_and_rank)
{
    ck_assert_str_eq(read_as(nested(32), "", "json"), nested(32));
    ASSERT_HOLDS(read_as(nested(33), "", "json"), "rank limit of 32");
    ASSERT_HOLDS(read_as(nested(65), "", "json"), "limit of 64");
}
END_TEST

START_TEST(json_lines_always_stack)
{
    put_text("a.JSONL", "[1,2]\n");
    ck_assert_str_eq(converted("a.JSONL", "json"), "[[1,2]]");
}
END_TEST

static const struct {
    const char *text, *format, *expected;
} writings[] = {
    {"[[[1,2],[3,4]],[[5,6],[7,8]]]", "json", "[[[1,2],[3,4]],[[5,6],[7,8]]]"},
    {"[[[1,2],[3,4]],[[5,6],[7,8]]]", "jsonl", "[[1,2],[3,4]]\n[[5,6],[7,8]]"},
    {"[1,2]", "jsonl", "1\n2"},
    {"5", "jsonl", "5"},
    {"[]", "jsonl", ""},
    {"{'a':[1,2]}", "jsonl", "{'a':[1,2]}"},
    {"[" TYPED("int8", "2", "1,2") "," TYPED("bool", "", "1") "]", "jsonl", "[1,2]\ntrue"},
    {TYPED("int8", "2,1,0,3", ""), "json", "[[[]],[[]]]"},
    {TYPED("int8", "2,0", ""), "jsonl", "[]\n[]"},
    {TYPED("int8", "0,3000000000", ""), "json", "[]"},
    {"{'\\'\\n\\u0001\\\\\\u00fc':1}", "json", "{'\\'\\n\\u0001\\\\\xc3\xbc':1}"},
};

START_TEST(writes)
{
    ck_assert_str_eq(read_as(writings[_i].text, "", writings[_i].format),
                     quoted(writings[_i].expected));
}
END_TEST

START_TEST(strict_json_quotes_non_finite_floats)
{
    struct data data;
    put_text("a.json", quoted("[NaN,{'re':1,'im':-Infinity}]"));
    ASSERT_OK(open_input("a.json", &data));
    ck_assert_str_eq(written_with(&data, "json", (struct writing){.strict_json = true}),
                     quoted("[{'re':'NaN','im':0.0},{'re':1.0,'im':'-Infinity'}]\n"));
}
END_TEST

/* From .npy the elements are poured in short runs; from text they are encoded at once. */
START_TEST(every_dtype_survives_each_format)
{
    static const char *const formats[] = {"json", "jsonl", "typed-json"};
    char suffix[NAME_MAX];
    snprintf(suffix, sizeof suffix, ":%s:3x2x3", dtype_name(_i));
    const char *text = _i == DTYPE_E8M0 ? "[2,1,1,2,2,1,1,1,2,1,2,2,1,2,1,1,1,1]"
                                        : "[0,1,1,0,0,1,1,1,0,1,0,0,1,0,1,1,1,1]";
    char request[NAME_MAX];
    snprintf(request, sizeof request, "a.npy:%s", dtype_name(_i));
    read_as(text, suffix, "npy");
    ck_assert_int_eq(rename("out", "a.npy"), 0);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct data data;
        ASSERT_OK(open_input(request, &data));
        data.source->memory = NULL;
        char *poured = (char *)written(&data, formats[i]);
        poured[strlen(poured) - 1] = '\0';
        ck_assert_str_eq(poured, read_as(text, suffix, formats[i]));
        ck_assert_str_eq(poured, read_as(poured, suffix, formats[i]));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/json");
    TCase *tests = add_case(suite, "json");
    tcase_add_loop_test(tests, reads, 0, COUNT_OF(readings));
    tcase_add_loop_test(tests, names_the_fault, 0, COUNT_OF(faults));
    tcase_add_test(tests, every_cut_of_a_document_is_an_error);
    tcase_add_test(tests, survives_any_changed_byte);
    tcase_add_test(tests, limits_depth_and_rank);
    tcase_add_test(tests, json_lines_always_stack);
    tcase_add_loop_test(tests, writes, 0, COUNT_OF(writings));
    tcase_add_test(tests, strict_json_quotes_non_finite_floats);
    tcase_add_loop_test(tests, every_dtype_survives_each_format, 0, DTYPE_COUNT);
    return suite;
}
