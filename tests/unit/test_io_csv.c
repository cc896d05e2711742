/* Reading tables: what each form of file gives, every cut of one, and long ones on many threads. */
#include "io_harness.h"

#define AB "{'a':[1,3],'b':[2,4]}"
#define MATRIX "[[1,2],[3,4]]"
#define CASE(request, text, outcome)         \
    {                                        \
        request, text, outcome, HEADER_GUESS \
    }

/* In the texts and the values, ' stands for ". */
static const struct sample {
    const char *request, *text, *outcome;
    enum header_choice header;
} readings[] = {
    /* Separators and line ends */
    CASE("t.csv", "1,2\n3,4", MATRIX),
    CASE("t.csv", "1;2\r3;4\r", MATRIX),
    CASE("t.csv", "1\t2\r\r\n3\t4\r\r\n", MATRIX),
    CASE("t.csv", "1 2\n3 4\n", MATRIX),
    CASE("t", "   1   2 \n \t3\t 4\t\n", MATRIX),
    CASE("t", "\t1\t2\n\t3\t4\n", MATRIX),
    CASE("t", "1 2\t3\n4 5\t6\n", "[[1,2,3],[4,5,6]]"),
    CASE("t", "1 ,\t2\n3 ,\t4\n", MATRIX),
    CASE("t", "'1','2'\n'3', ' 4 '\n'',''\n", MATRIX),
    CASE("t", "1,2,\n3,4,\n,,\n", MATRIX),
    CASE("t", "1,2\n3,4,,\n", MATRIX),
    CASE("t", "1,2,\n3,4,5\n", "[[1.0,2.0,NaN],[3.0,4.0,5.0]]"),
    CASE("t", "1\t\t3\n4\t5\t6\n", "[[1.0,NaN,3.0],[4.0,5.0,6.0]]"),
    CASE("t", "# a, 'b\n1 2 # one; two\n  #3 3\n3 4\n#", MATRIX),
    CASE("t", "1,2 # one, two\n3,4\n", MATRIX),
    CASE("t", "\xef\xbb\xbfsep=;\r\na;b\r\n1;2\r\n3;4\r\n", AB),
    CASE("t#v", "shape n v\n(2,3) 6 1.5\n(4,) 4 2.5\n", "[1.5,2.5]"),
    CASE("t", "1,2,3\n", "[[1,2,3]]"),
    CASE("t.csv", "5", "[5]"),
    CASE("t", "1,\n2,\n", "[1,2]"),
    CASE("t.csv", "''\n1.5\n\n''\n", "[NaN,1.5,NaN]"),

    /* Values */
    CASE("t", "007,+8,-09\n", "[[7,8,-9]]"),
    CASE("t", ".5 5. +1E2 -0 1e999\n", "[[0.5,5.0,100.0,-0.0,Infinity]]"),
    CASE("t", "1,NAN,-nan,Inf,-INFINITY,NA,N/a,\n", "[[1.0,NaN,NaN,Infinity,-Infinity,NaN,NaN]]"),
    CASE("t", "TRUE,false\nTrue,FALSE\n", "[[true,false],[true,false]]"),
    CASE("t", "true,2\n", "[[1,2]]"),
    CASE("t", "9007199254740993\n-9223372036854775808\n",
         "[9007199254740993,-9223372036854775808]"),
    CASE("t", "1\n18446744073709551615\n", "[1,18446744073709551615]"),
    CASE("t", "18446744073709551616\n0.5\n", "[1.8446744073709552e+19,0.5]"),
    CASE("t", "0000000000000000000000000012,0\n", "[[12,0]]"),
    CASE("t", " (1.5+-2e0j)\n3\n-2j\n1+2i\n",
         "[{'re':1.5,'im':-2.0},{'re':3.0,'im':0.0},{'re':0.0,'im':-2.0},{'re':1.0,'im':2.0}]"),
    CASE("t:f32", "16777217.0000000001,0.1\n", "[[16777218.0,0.1]]"),
    CASE("t:u8", "1.0,2e2,true\n", "[[1,200,1]]"),
    CASE("t:bool", "1,0\n", "[[true,false]]"),
    CASE("t:i8:-1x2", "1\n2\n3\n4\n", MATRIX),

    /* Decimal commas */
    CASE("t", "1,5;2\n-,25;1,0E-30\n", "[[1.5,2.0],[-0.25,1e-30]]"),
    CASE("t", "1,234;5\n", "[[1.234,5.0]]"),
    CASE("t", "0,1000000000000000055511151231257827;1\n", "[[0.1,1.0]]"),
    CASE("t:f32", "16777217,0000000001;1\n", "[[16777218.0,1.0]]"),
    CASE("t", "1.234;2.500\n", "[[1.234,2.5]]"),
    CASE("t", "1.234;2.5\n7;8\n", "[[1.234,2.5],[7.0,8.0]]"),
    CASE("t:f64", "1.234;2\n7;8\n", "[[1.234,2.0],[7.0,8.0]]"),
    CASE("t#v", "day;v\n31.01.2024;1,5\n", "[1.5]"),
    CASE("t#v", "who;v\nLee, A;1.5\nKim, B;2.5\n", "[1.5,2.5]"),
    CASE("t", "sep=;\nv\n1,5\n2\n", "{'v':[1.5,2.0]}"),

    /* Headers */
    CASE("t", "a, b \n1,2\n3,4\n", AB),
    CASE("t", "a,b,\n1,2\n3,4,\n", AB),
    CASE("t", "a,,b\n1,,2\n3,,4\n", AB),
    CASE("t", "a,b,c\n1,0.5,true\n", "{'a':[1],'b':[0.5],'c':[true]}"),
    CASE("t", "a,b,\n1,2,\n3,4,5\n", "{'a':[1,3],'b':[2,4],'Unnamed: 2':[NaN,5.0]}"),
    CASE("t", "a,b\n", "{'a':[],'b':[]}"),
    CASE("t", "a b\n1\n", "{'a b':[1]}"),
    CASE("t", "Na\n1\n", "{'Na':[1]}"),
    CASE("t", "min,nan,inf\n1,2,3\n", "{'min':[1],'nan':[2],'inf':[3]}"),
    CASE("t", "'a,''b','c\nd'\n1,2\n", "{'a,\\'b':[1],'c\\nd':[2]}"),
    CASE("t", "'1','2'\n3,4\n", "{'1':[3],'2':[4]}"),
    CASE("t", ",a,b\n0,1,2\n1,3,4\n", AB),
    CASE("t", "\ta\tb\nr\t1\t2\ns\t3\t4\n", "{'index':[0,1],'a':[1,3],'b':[2,4]}"),
    CASE("t", " a b\n0 1 2\n1 3 4\n", AB),
    CASE("t", "'','a','b'\n'1',1,2\n'2',3,4\n", AB),
    CASE("t", "'a' 'b'\n'1' 1 2\n'2' 3 4\n", AB),
    CASE("t", "a,b\nr,1,2\ns,3,4\n", "{'index':[0,1],'a':[1,3],'b':[2,4]}"),
    CASE("t", "a,b\n1,100,2\n2,3,4\n", "{'a':[100,3],'b':[2,4]}"),
    CASE("t", ",a\n5,1\n7,2\n", "{'index':[5,7],'a':[1,2]}"),
    CASE("t", "a,b\ns,V\n1,2\n3,4\n", AB),
    CASE("t", "a,b\n-,m/s²\n1,2\n3,4\n", AB),
    CASE("t", "a,b\nMilliseconds,x\n1,2\n3,4\n", AB),
    CASE("t", "a,b\nµΩ,\n1,2\n3,4\n", AB),
    {"t", "a,b\nfurlong,stone\n1,2\n3,4\n", AB, HEADER_YES},
    CASE("t#b", "a,b,a\n1,2,3\n", "[2]"),
    CASE("t", "-nan(ind),1.5D+01\n1,2\n", "[[NaN,15.0],[1.0,2.0]]"),
    CASE("t", ",0\n0,5\n", "{'0':[5]}"),
    CASE("t", ",2020,2022\nfoo,1,2\n", "{'index':[0],'2020':[1],'2022':[2]}"),
    CASE("t", ",1.5\n2,3\n", "[[NaN,1.5],[2.0,3.0]]"),
    CASE("t", "0,1\n2,3\n", "[[0,1],[2,3]]"),
    CASE("t", "1,2\n3.5,4\n", "[[1.0,2.0],[3.5,4.0]]"),
    CASE("t", "0\n0.5\n", "[0.0,0.5]"),
    CASE("t.csv", "0\n0.5\n1\n", "[0.0,0.5,1.0]"),
    CASE("t# B", "a,b\n1,2\n", "[2]"),
    CASE("t#b", "B,b\n1,2\n", "[2]"),
    CASE("t#v", "id,note,v\n1,'a\n#b,''\n\n2,c,9',5\n2,5' pipe;x,6\n3,'a' b,7\n", "[5,6,7]"),
    CASE("t#v", "id,v\nItem #3,1\n# a,b\n'#4',2\n", "[1,2]"),
    {"t", "0,1\n0.5,1.5\n", "{'0':[0.5],'1':[1.5]}", HEADER_YES},
    {"t", "t,1\n2,3\n", "{'t':[2],'1':[3]}", HEADER_YES},
    {"t", "# a,b\n1,2\n3,4\n", AB, HEADER_YES},
    {"t", "# a b\n0 1\n2 3\n", "{'0':[2],'1':[3]}", HEADER_YES},
    {"t", "Title\n1,2,3\n4,5,6\n", "{'1':[4],'2':[5],'3':[6]}", HEADER_YES},
    {"t", ",0,1\n0,1,2\n", "[[NaN,0.0,1.0],[0.0,1.0,2.0]]", HEADER_NO},

    /* Titles */
    CASE("t", "Run 4\na,b\n1,2\n3,4\n", AB),
    CASE("t", "Run 4\nLot 5\nDay 6\n2024-01-02\na,b\n1,2\n3,4\n", AB),
    CASE("t", "Results,\n,\na,b\n1,2\n3,4\n", AB),
    CASE("t", "Results, March, 2024\n\na,b\n1,2\n3,4\n", AB),
    CASE("t", "Results, March\n\na;b\n1;2\n3;4\n", AB),
    CASE("t", "Results, run 4 of 5\na b\n1 2\n3 4\n", AB),
    CASE("t#b", "Results, March\n\na, mm;b\n1,5;2\n3,5;4\n", "[2,4]"),
    CASE("t", "Run 4\n\na b\n1 2\n3 4\n", AB),
    CASE("t", "The 'best run\na,b\n1,2\n3,4\n", AB),
    CASE("t", "Rate,100\nGain,2\nt,a,b\n1,2,3\n", "{'t':[1],'a':[2],'b':[3]}"),
    CASE("t", "Title\n\n,0,1\n0,1,2\n", "{'0':[1],'1':[2]}"),
    CASE("t", "Title\n\nv\n1\n", "{'v':[1]}"),
    CASE("t", "Title\n\na,b\n", "{'a':[],'b':[]}"),
    CASE("t", "Title,,\n,,\n1,2,3\n", "[[1,2,3]]"),
    CASE("t", "Run 4\n\n1 2 3\n", "[[1,2,3]]"),
    {"t", "Title\n1,2\n3,4\n", MATRIX, HEADER_NO},
};

/* The outcome is a part of the message, then '|', then a part of the hint. */
static const struct sample refusals[] = {
    CASE("t.csv", "\n# note\n,,\n", "only blanks and comments|"),
    CASE("t", "1,2\r\n\r\n3\r\n", "line 3, column 2: the row '3' ends after 1 of the 2|--skip"),
    CASE("t", "a,b\r1,234.5,6\r", "line 2, column 3: '6' lies beyond column 2|thousands"),
    CASE("t", "city,people\nA,2,148\nB,12,873\n", "line 2, column 3|--header"),
    CASE("t", "a,b\n1,2\n3,4\nTotal\n", "line 4, column 2|footer"),
    CASE("t", "v\nfoo\na;b\n", "line 3, column 2|"),
    CASE("t", "a,b\n5\n", "line 2, column 2|"),
    CASE("t", "a,b\n1,'x\n2,y\n", "line 2, column 2: the quote of|doubled"),
    CASE("t", "a,b\n'x,1\ny,2\n'z,3\n", "line 2, column 1: the quote of|"),
    CASE("t", "a,'b\n1,2\n", "line 1, column 2: the name|"),
    CASE("t#a", "a,b,a\n1,2,3\n", "line 1, column 3: the name 'a' is given twice|"),
    CASE("t", "1,2\n3,x\n", "line 2, column 2: the table holds the text 'x'|--header"),
    CASE("t#b", "a,b\n'\n',2\n3,x\n", "line 4, column 2: the column 'b' holds the text 'x'|"),
    CASE("t#b", "B ,'b '\n1,2\n", "no member 'b'|"),
    CASE("t", "1\n0x10\n", "'0x10'|"),
    CASE("t", "1\n1e\n", "'1e'|"),
    CASE("t", "1\n-\n", "'-'|"),
    CASE("t", "1|2\n3|4\n", "line 1, column 1|--sep"),
    CASE("t", "-1\n9223372036854775808\n", "with -1, fit neither|:f64"),
    CASE("t", "1\n18446744073709551616\n", "line 2, column 1|:f64"),
    CASE("t:i8", "1,128\n", "column 2: the table holds 128, which is not a value of int8|wider"),
    CASE("t:i64", "1,1.5\n", "1.5, which is not|"),
    CASE("t:i64", "1,,2\n", "an empty cell, which is not|"),
    CASE("t:f64", "1,2j\n", "2j, which is not|"),
    CASE("t.csv:float8_e5m2", "1,2e9\n", "2e9, which is not a value of float8_e5m2|"),

    /* No row is lost to a comment, a header or a title. */
    CASE("t", "1,2\n#DIV/0!,4\n", "line 2, column 1|formula"),
    CASE("t", "1 2\n3 #N/A\n", "line 2, column 2|formula"),
    CASE("t", "#REF!\n1\n", "line 1, column 1|formula"),
    CASE("t", "id,v\na,1\n#2,5\n", "line 3, column 1: '#2' could begin a row|grep"),
    CASE("t", "id,v\n#1,5\n", "line 2, column 1|grep"),
    CASE("t", "null\n1\n", "line 1, column 1|NA"),
    CASE("t", "12%\n1\n", "line 1, column 1|units"),
    CASE("t",
         "\xe2\x88\x92"
         "1\n1\n",
         "line 1, column 1|minus"),
    CASE("t", "1,oops\n2,3\n", "line 1, column 2: the first row has the text 'oops'|--header"),
    CASE("t", "foo,1\nbar,2\n", "'foo'|--header"),
    CASE("t", "foo,NA\nbar,2\n", "'foo'|--header"),
    CASE("t", "foo,\nbar,2\n", "the first row has the text|--header"),
    CASE("t", "foo,,1\nbar,2,3\n", "'foo'|--header"),
    CASE("t", "foo;1,5\nbar;2\n", "'foo'|--header"),
    CASE("t", "oops,true\n1,false\n", "'oops'|--header"),
    CASE("t", "2024-01-02,1.5\n2024-01-03,2\n", "line 1, column 1|names"),
    CASE("t", "0,1,2\n0.5,1,2\n", "line 1, column 1: the first row, '0,1,2', could|--no-header"),
    CASE("t", "0;1\n0,5;1\n", "'0;1'|--header"),
    CASE("t", "2020,2021\n0.5,1\n", "'2020,2021'|--header"),
    CASE("t.csv", "0\n0.5\n", "'0'|--header"),
    CASE("t", ",10,20\n0,1,2\n", "',10,20'|--header"),
    CASE("t", "Title\n1,2,3\n", "'Title' could be a title|--skip 1"),
    CASE("t", "a b c\n1 2\n", "'a b c' could be a title|--skip 1"),
    CASE("t", "a,b\n1,2\n\nc,d,e\n1,2,3\n", "line 4, column 3|"),
    CASE("t#b", "a,b\nfoo,1\n\nc,d\nbar,2\n", "line 4, column 2|"),
    CASE("t", "a,b\n1,2\n,\n3,4\n", "line 3, column 1: the row holds only separators|--empty-rows"),
    CASE("t#a", "a,b\ntimeout,timeout\n1,2\n", "the text 'timeout'|--header"),
    CASE("t#a", "a,b\nT,F\n1,2\n", "the text 'T'|--header"),
    CASE("t", "x,y\n1,5,2\n7,5,4\n", "line 2, column 3|--decimal"),
    CASE("t", "1\n#N/A N/A\n3\n", "line 2|"),
    CASE("t", "1,2\n#Div/0!,7\n", "line 2, column 1|formula"),
    CASE("t", "1,2\n#DÉBORDEMENT !,7\n", "line 2, column 1|formula"),
    CASE("t", "1,2\n#Error,7\n", "line 2, column 1|"),
    CASE("t", "-∞\n1\n", "line 1, column 1|"),
    CASE("t", "1.5x,2\n3,4\n", "line 1, column 1|"),
    CASE("t", "1\n#I/T\n3\n", "line 2, column 1|formula"),
    {"t", "a,b\n1,2\n", "line 1, column 1: the table holds the text 'a'|", HEADER_NO},

    /* No thousands separator is taken for a decimal mark or a column. */
    CASE("t", "v\n1,5\n2,5\n", "'v' could be a title|--decimal"),
    {"t", "v\n\n1,5\n2,5\n", "'v' could be a title|--decimal", HEADER_YES},
    CASE("t", "'1,234'\n999\n", "line 1, column 1|thousands"),
    CASE("t", "1,234\n999\n", "line 2, column 2|"),
    CASE("t", "1,234\t5\n6\t7\n", "'1,234'|thousands"),
    CASE("t", "1,5 2,5\n", "line 1|"),
    CASE("t", "1.234;2,5\n", "line 1, column 1: the table holds the text '1.234'|thousands"),
    CASE("t", "1,234;2.5\n", "'1,234'|thousands"),
    CASE("t", "1.234,5;2\n", "'1.234,5'|thousands"),
    CASE("t", "1 234;2\n", "'1 234'|thousands"),
    CASE("t", "a;b\n987;1\n1.234;2\n", "line 3, column 1: in a file separated by ';'|:f64"),
    CASE("t", "a;b\n1.200;1.234.567\n", "'1.200' may separate thousands|:f64"),
};

static bool open_sample(const struct sample *sample, struct data *data)
{
    struct input_request request;
    put_text("t", quoted(sample->text));
    put_text("t.csv", quoted(sample->text));
    ASSERT_OK(input_request_parse(&arena, sample->request, &request, &err));
    request.table.header = sample->header;
    return inputs_open(inputs, &request, data, &err);
}

START_TEST(reads)
{
    struct data data;
    ASSERT_OK(open_sample(&readings[_i], &data));
    char *text = (char *)written(&data, "json");
    text[strlen(text) - 1] = '\0';
    ck_assert_str_eq(text, quoted(readings[_i].outcome));
}
END_TEST

START_TEST(refuses)
{
    struct data data;
    char *message = arena_copy(&arena, refusals[_i].outcome, strlen(refusals[_i].outcome), &err);
    char *hint = strchr(message, '|');
    *hint++ = '\0';
    ASSERT_FAILS(open_sample(&refusals[_i], &data) && holds_numbers(&data), message);
    ASSERT_HOLDS(err.hint, hint);
}
END_TEST

START_TEST(says_who_chose_the_dtype)
{
    struct data data;
    put_text("t.csv", "a\n1.5\n");
    ASSERT_OK(open_input("t.csv", &data));
    ck_assert(data.is_table && data.items[0].source->untyped);
    ASSERT_OK(open_input("t.csv:f64", &data));
    ck_assert(!data.items[0].source->untyped);
}
END_TEST

/* Past the 800 digits that are copied, one that is not 0 still breaks the tie. */
START_TEST(rounds_a_long_decimal_comma)
{
    enum { ZEROS = 900 };
    char text[2 * ZEROS];
    snprintf(text, sizeof text, "9007199254740993,%0*d;0\n", ZEROS, _i);
    put_text("t.csv", text);
    ck_assert_str_eq(converted("t.csv", "json"),
                     _i ? "[[9007199254740994.0,0.0]]" : "[[9007199254740992.0,0.0]]");
}
END_TEST

/* Text has no length to check, so a cut file may read; but only as the rows that it still has. */
START_TEST(reads_or_refuses_every_cut)
{
    static const char whole[] = "\xef\xbb\xbfRun 4\r\n\r\n\"na\"\"me\";v;w\r\n# note\r\n"
                                "\"a\r\nb\";1,5;-2e1\r\n\r\nc;2,5;(1+2j)\r\nd;3,5;TRUE\r\n";
    static const char *const columns[] = {"[]", "[1.5]", "[1.5,2.5]", "[1.5,2.5,3.5]"};
    int rows = 0;
    for (size_t size = 0; size < sizeof whole; size++) {
        struct data data;
        put_bytes("t.csv", whole, size);
        if (!open_input("t.csv#v", &data)) {
            ASSERT_HOLDS(err.message, "t.csv: ");
            continue;
        }
        ck_assert_int_ge(data.source->count, rows);
        rows = (int)data.source->count;
        ck_assert_str_eq(converted("t.csv#v", "json"), columns[rows]);
    }
    ck_assert_int_eq(rows, 3);
}
END_TEST

enum { LONG_ROWS = 60000 };

/* Each has the row's number in both of the columns a and b. */
static const struct form {
    const char *top, *before, *between, *after;
} layouts[] = {
    {"a,b\n", "", ",", "\n"},
    {"a;b\r\n", "", ";", "\r\n"},
    {"a  b\r", "   ", "  ", " \r\r# c\r"},
    {"a,note,b\n", "", ",\"\n1,2,3\n\n# \"\"\n4,5,6\n\",", "\n\n"},
    {"a\tb\t\n", "\"", "\"\t", "\t\n"},
};

/* `odd` takes the place of b in the rows from `first_odd` on that are multiples of 10,000. */
static void put_long(const struct form *layout, const char *odd, int first_odd)
{
    FILE *file = fopen("t.csv", "w");
    ASSERT_OK(file != NULL);
    fputs(layout->top, file);
    for (int i = 0; i < LONG_ROWS; i++) {
        fprintf(file, "%s%d%s", layout->before, i, layout->between);
        if (odd && i >= first_odd && i % 10000 == 0)
            fputs(odd, file);
        else
            fprintf(file, "%d", i);
        fputs(layout->after, file);
    }
    ck_assert_int_eq(fclose(file), 0);
}

static void check_counts_up(const struct data *column, enum dtype dtype, int odd_row, double odd)
{
    ck_assert(column->kind == DATA_DENSE && column->source->dtype == dtype);
    ck_assert_int_eq(column->source->count, LONG_ROWS);
    for (int i = 0; i < LONG_ROWS; i++) {
        const void *all = column->source->memory;
        double value = dtype == DTYPE_F64 ? ((const double *)all)[i] : ((const int64_t *)all)[i];
        ASSERT_OK(value == (i == odd_row ? odd : i));
    }
}

START_TEST(one_late_cell_decides_only_its_column)
{
    struct data data;
    put_long(&layouts[_i], "0.5", 50000);
    for (int threads = 1; threads <= 3; threads += 2) {
        restart(threads);
        ASSERT_OK(open_input("t.csv", &data));
        check_counts_up(&data.items[0], DTYPE_I64, -1, 0);
        check_counts_up(&data.items[data.count - 1], DTYPE_F64, 50000, 0.5);
    }
}
END_TEST

START_TEST(names_the_first_fault_on_any_number_of_threads)
{
    struct data data;
    for (int threads = 1; threads <= 3; threads += 2) {
        restart(threads);
        put_long(&layouts[0], "x", 20000);
        ASSERT_FAILS(open_input("t.csv#b", &data) && holds_numbers(&data), "line 20002, column 2");
        ASSERT_OK(open_input("t.csv#a", &data));
        check_counts_up(&data, DTYPE_I64, -1, 0);
        put_long(&(struct form){"", "", ",", "\n"}, "x", 20000);
        ASSERT_FAILS(open_input("t.csv", &data), "line 20001, column 2");
        put_long(&layouts[1], "1;2", 30000);
        ASSERT_FAILS(open_input("t.csv", &data), "line 30002, column 3");
    }
}
END_TEST

START_TEST(finds_a_late_value_after_trailing_separators)
{
    struct data data;
    restart(2);
    put_long(&(struct form){"", "", ",", ",\n"}, "1,7", 50000);
    ASSERT_OK(open_input("t.csv", &data));
    ck_assert(shape_equal(data.shape, &(struct shape){2, {LONG_ROWS, 3}}));
    const double *values = data.source->memory;
    ck_assert(isnan(values[2]) && values[3 * 50000 + 2] == 7);
}
END_TEST

/* A wide first row over many short ones must not claim their product. */
START_TEST(checks_the_rows_before_it_claims_their_memory)
{
    struct data data;
    char *text = allocate(4 * LONG_ROWS + 1), *at = text;
    for (int i = 0; i < 2 * LONG_ROWS; i++)
        at = stpcpy(at, i < LONG_ROWS - 1 ? "1," : "1\n");
    put_text("t.csv", text);
    budget.limit = 4 << 20;
    ASSERT_FAILS(open_input("t.csv", &data), "line 2, column 2");
}
END_TEST

START_TEST(stays_within_any_budget)
{
    struct data data;
    put_long(&layouts[1], "0,5", 50000);
    for (budget.limit = 64 << 10; !open_input("t.csv", &data); budget.limit += budget.limit / 4) {
        ASSERT_HOLDS(err.message, "out of memory");
        restart(1);
    }
    ck_assert_uint_lt(budget.limit, 4 * size_of_file("t.csv"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/table");
    TCase *tests = add_case(suite, "short");
    tcase_add_loop_test(tests, reads, 0, COUNT_OF(readings));
    tcase_add_loop_test(tests, refuses, 0, COUNT_OF(refusals));
    tcase_add_test(tests, says_who_chose_the_dtype);
    tcase_add_loop_test(tests, rounds_a_long_decimal_comma, 0, 2);
    tcase_add_test(tests, reads_or_refuses_every_cut);
    tests = add_case(suite, "long");
    tcase_add_loop_test(tests, one_late_cell_decides_only_its_column, 0, COUNT_OF(layouts));
    tcase_add_test(tests, names_the_first_fault_on_any_number_of_threads);
    tcase_add_test(tests, finds_a_late_value_after_trailing_separators);
    tcase_add_test(tests, checks_the_rows_before_it_claims_their_memory);
    tcase_add_test(tests, stays_within_any_budget);
    return suite;
}
