/* Budgets, arenas, loans, tables, spelling and threads. */
#include <sched.h>
#include <string.h>
#include <sys/mman.h>

#include "base/loan.h"
#include "base/machine.h"
#include "base/spelling.h"
#include "base/table.h"
#include "base/threads.h"
#include "suite.h"

START_TEST(a_budget_refuses_what_would_pass_it)
{
    struct budget budget = {.limit = 1000};
    struct error err = {0};
    void *first = budget_alloc(&budget, 600, &err);
    ck_assert_ptr_nonnull(first);
    ck_assert_uint_eq((uintptr_t)first % BUDGET_ALIGNMENT, 0);
    ck_assert_ptr_null(budget_alloc(&budget, 401, &err));
    ck_assert_ptr_nonnull(strstr(err.message, "memory"));
    ck_assert_ptr_null(budget_alloc(&budget, SIZE_MAX, &err));
    budget_free(&budget, first);
    ck_assert_uint_eq(budget_left(&budget), 1000);
}
END_TEST

START_TEST(resizing_keeps_the_bytes_from_small_to_mapped)
{
    struct budget budget = {.limit = 64 << 20};
    struct error err = {0};
    char *block = NULL;
    for (size_t size = 16; size <= 16 << 20; size *= 4) {
        block = budget_resize(&budget, block, size, &err);
        ck_assert_ptr_nonnull(block);
        if (size > 16)
            ck_assert_int_eq(block[size / 4 - 1], 'x');
        block[size - 1] = 'x';
        ck_assert_uint_eq(budget.used, size);
    }
    budget_free(&budget, block);
    ck_assert_uint_eq(budget.used, 0);
}
END_TEST

static void double_it(void *number)
{
    *(int *)number *= 2;
}

static void add_one(void *number)
{
    *(int *)number += 1;
}

START_TEST(an_arena_cleans_up_last_first_and_gives_all_back)
{
    struct budget budget = {.limit = 64 << 20};
    struct arena arena = {.budget = &budget};
    struct error err = {0};
    int number = 3, *items = NULL;
    ck_assert(arena_defer(&arena, double_it, &number, &err));
    ck_assert(arena_defer(&arena, add_one, &number, &err));
    for (int i = 0; i < 100000; i++) {
        items = arena_grow(&arena, items, (size_t)i, sizeof *items, &err);
        items[i] = i;
    }
    for (int i = 0; i < 100000; i += 997)
        ck_assert_int_eq(items[i], i);
    ck_assert_ptr_null(arena_alloc(&arena, SIZE_MAX / 2, 4, &err));
    arena_release(&arena);
    ck_assert_int_eq(number, 8);
    ck_assert_uint_eq(budget.used, 0);
}
END_TEST

enum { MIB = 1 << 20, LENT_MIBS = 13 };

/* Private memory stands for the file, so what is given back shows as zeros. */
static struct lender map_lender(void)
{
    size_t size = (size_t)(LENT_MIBS + 1) * MIB;
    char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(bytes, MAP_FAILED);
    return (struct lender){bytes, size - MIB};
}

START_TEST(a_loan_gives_back_what_it_has_left_and_no_more)
{
    struct lender lender = map_lender();
    struct loan loan = {0};
    const struct {
        size_t first, count;
        const char *kept;
    } runs[] = {{1, 2, "xxxxxxxxxxxxxx"},
                {3, 2, "..xxxxxxxxxxxx"},
                {4, 1, "..xxxxxxxxxxxx"},
                {12, 1, "......xxxxxxxx"},
                {8, 1, "......xxxxxx.x"}};
    memset(lender.bytes, 'x', lender.size + MIB);
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        ck_assert_ptr_eq(loan_take(&loan, &lender, runs[i].first * MIB, runs[i].count * MIB),
                         lender.bytes + runs[i].first * MIB);
        for (size_t at = 0; at <= LENT_MIBS; at++)
            ck_assert_int_eq(lender.bytes[at * MIB] ? 'x' : '.', runs[i].kept[at]);
    }
    loan_end(&loan);
    ck_assert_int_eq(lender.bytes[(size_t)8 * MIB], 0);
    munmap(lender.bytes, lender.size + MIB);
}
END_TEST

START_TEST(what_is_not_cached_is_not_lent)
{
    struct lender lender = map_lender();
    struct loan loan = {0};
    for (size_t at = 0; at < (size_t)8 * MIB; at += MIB) {
        ck_assert(!lender_has_given_up(&lender) || at > (size_t)6 * MIB);
        ck_assert_ptr_null(loan_take(&loan, &lender, at, MIB));
    }
    ck_assert(lender_has_given_up(&lender));
    munmap(lender.bytes, lender.size + MIB);
}
END_TEST

static bool same_int(const void *item, const void *key)
{
    return *(const int *)item == *(const int *)key;
}

START_TEST(a_table_tells_apart_items_with_one_hash)
{
    struct budget budget = {.limit = 1 << 20};
    struct arena arena = {.budget = &budget};
    struct error err = {0};
    struct table table = {0};
    int numbers[200];
    for (int i = 0; i < 200; i++) {
        numbers[i] = i;
        ck_assert(table_add(&table, &arena, (uint64_t)i % 3, &numbers[i], &err));
    }
    for (int i = 0; i < 200; i++)
        ck_assert_ptr_eq(table_find(&table, (uint64_t)i % 3, same_int, &i), &numbers[i]);
    ck_assert_ptr_null(table_find(&table, 0, same_int, &(int){201}));
    arena_release(&arena);
}
END_TEST

static const char *nearest(const char *word)
{
    static const char *const names[] = {"sum", "mean", "remainder", "reshape"};
    struct spelling spelling = {.word = word};
    for (size_t i = 0; i < 4; i++)
        spelling_offer(&spelling, names[i]);
    return spelling.nearest;
}

START_TEST(spelling_suggests_only_near_names)
{
    ck_assert_str_eq(nearest("remaindr"), "remainder");
    ck_assert_str_eq(nearest("maen"), "mean");
    ck_assert_str_eq(nearest("SUM"), "sum");
    ck_assert_ptr_null(nearest("histogram"));
}
END_TEST

static void mark(void *marks, int index)
{
    ((int *)marks)[index]++;
}

START_TEST(every_thread_runs_once)
{
    int marks[10] = {0};
    threads_run(9, mark, marks);
    for (int i = 0; i < 10; i++)
        ck_assert_int_eq(marks[i], i < 9);
}
END_TEST

START_TEST(the_default_threads_follow_the_affinity)
{
    cpu_set_t before, one;
    sched_getaffinity(0, sizeof before, &before);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_int_eq(machine_threads(), 1);
    sched_setaffinity(0, sizeof before, &before);
}
END_TEST

Suite *test_suite(void)
{
    TCase *all = tcase_create("base");
    tcase_set_timeout(all, 60);
    tcase_add_test(all, a_budget_refuses_what_would_pass_it);
    tcase_add_test(all, resizing_keeps_the_bytes_from_small_to_mapped);
    tcase_add_test(all, an_arena_cleans_up_last_first_and_gives_all_back);
    tcase_add_test(all, a_loan_gives_back_what_it_has_left_and_no_more);
    tcase_add_test(all, what_is_not_cached_is_not_lent);
    tcase_add_test(all, a_table_tells_apart_items_with_one_hash);
    tcase_add_test(all, spelling_suggests_only_near_names);
    tcase_add_test(all, every_thread_runs_once);
    tcase_add_test(all, the_default_threads_follow_the_affinity);
    Suite *suite = suite_create("base");
    suite_add_tcase(suite, all);
    return suite;
}
