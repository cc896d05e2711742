/* The verifier, and the bookkeeping of partial results. */
#include "bytecode/executor.h"
#include "suite.h"

/* sum(exp(x) + x), into which each test plants one fault. */
struct sample {
    struct cell cells[4];
    struct instruction instructions[3];
    struct program program;
};

static void make_sample(struct sample *s)
{
    *s = (struct sample){
        .cells = {{CELL_LOAD, DTYPE_F32, .wide = true},
                  {CELL_REGISTER, DTYPE_F32, .wide = true},
                  {CELL_TILE, DTYPE_F32, .wide = true},
                  {CELL_TILE, DTYPE_F64, .wide = false}},
        .instructions = {{INSTRUCTION_MAP, .op = OP_EXP, .phase = 1, .result = 1, .operands = {0}},
                         {INSTRUCTION_MAP, .op = OP_ADD, .phase = 1, .result = 2,
                          .operands = {1, 0}},
                         {INSTRUCTION_REDUCE, .reducer = REDUCE_SUM, .phase = 2, .result = 3,
                          .operands = {2}}},
        .program = {s->cells, s->instructions, 4, 3, 1, 1, 1, {3}}};
}

START_TEST(a_sound_program_passes)
{
    struct sample s;
    make_sample(&s);
    ck_assert_ptr_null(program_verify(&s.program));
    ck_assert(program_can_split(&s.program));
    ck_assert_int_eq(program_state_words(&s.program), 1);
    s.program.stores[0] = 2;
    ck_assert(!program_can_split(&s.program));
}
END_TEST

enum { FAULTS = 9 };

START_TEST(each_planted_fault_is_found)
{
    struct sample s[FAULTS];
    for (int i = 0; i < FAULTS; i++)
        make_sample(&s[i]);
    s[0].instructions[0].op = OP_INVERT;
    s[1].cells[1].dtype = DTYPE_F64;
    s[2].cells[0].wide = false;
    s[3].instructions[0].operands[0] = 2;
    s[4].instructions[2].operands[0] = 1;
    s[5].cells[0].index = 1;
    s[6].program.stores[0] = 1;
    s[7].cells[3].dtype = DTYPE_F32;
    s[8].instructions[1].operands[1] = 4;
    ck_assert_ptr_nonnull(program_verify(&s[_i].program));
}
END_TEST

/* Neither commutative nor associative, so any other tree gives another value. */
static void mix(void *context, uint64_t *left, const uint64_t *right)
{
    (void)context;
    *left = (*left ^ *left >> 29) * 0x9e3779b97f4a7c15 + *right * 3;
}

static uint64_t tree(int64_t first, int64_t count)
{
    uint64_t level[128] = {0};
    for (int64_t i = 0; i < count; i++)
        level[i] = (uint64_t)(first + i + 1);
    for (; count > 1; count = (count + 1) / 2) {
        for (int64_t i = 0; i < count; i += 2) {
            if (i + 1 < count)
                mix(NULL, &level[i], &level[i + 1]);
            level[i / 2] = level[i];
        }
    }
    return level[0];
}

START_TEST(any_cuts_give_the_same_tree)
{
    for (int64_t count = 1; count <= 100; count++) {
        for (int64_t task = 1; task <= count; task++) {
            uint64_t words[PARTIAL_SUBTREES_MAX];
            struct partial partial = {.words = words, .subtree_words = 1};
            for (int64_t at = 0, length; at < count; at += length) {
                int64_t end = (at / task + 1) * task;
                length = partial_subtree_length(at, (end < count ? end : count) - at);
                words[partial.count] = tree(at, length);
                partial_push(&partial, at, length, mix, NULL);
            }
            partial_collapse(&partial, mix, NULL);
            ck_assert_uint_eq(words[0], tree(0, count));
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *all = tcase_create("bytecode");
    tcase_set_timeout(all, 60);
    tcase_add_test(all, a_sound_program_passes);
    tcase_add_loop_test(all, each_planted_fault_is_found, 0, FAULTS);
    tcase_add_test(all, any_cuts_give_the_same_tree);
    Suite *suite = suite_create("bytecode");
    suite_add_tcase(suite, all);
    return suite;
}
