/* The collected heap: what a collection keeps, and what it gives back. */
#include <string.h>

#include "base/heap.h"
#include "suite.h"

static struct budget budget;
static struct heap heap;
static struct error err;

struct link {
    struct link *next;
    long number;
};

static void set_up(void)
{
    budget.limit = SIZE_MAX;
    heap = (struct heap){.budget = &budget, .scribbles = true};
}

static void tear_down(void)
{
    heap_release(&heap);
    ck_assert_uint_eq(budget.used, 0);
}

static struct link *chain(long length)
{
    struct link *first = NULL;
    for (long i = 0; i < length; i++) {
        struct link *link = heap_alloc(&heap, sizeof *link, &err);
        *link = (struct link){first, i};
        first = link;
    }
    return first;
}

/* Gives the bytes of the young objects that are left. */
static size_t collect(uint64_t since, const void *root)
{
    ck_assert(heap_mark(&heap, since, &(struct heap_root){&root, sizeof root}, 1, &err));
    return heap_sweep(&heap);
}

START_TEST(a_long_chain_is_kept_whole_and_the_rest_is_freed)
{
    enum { LENGTH = 300000 };
    struct link *kept = chain(LENGTH);
    size_t size = heap.size;
    chain(LENGTH);
    ck_assert_uint_eq(collect(0, kept), size);
    long count = 0;
    for (; kept && kept->number == LENGTH - 1 - count; kept = kept->next)
        count++;
    ck_assert_int_eq(count, LENGTH);
    ck_assert_uint_eq(collect(0, NULL), 0);
}
END_TEST

START_TEST(an_old_object_keeps_what_it_points_to)
{
    struct link *old = chain(1);
    size_t size = heap.size;
    uint64_t since = heap.clock;
    old->next = chain(2);
    chain(5);
    ck_assert_uint_eq(collect(since, NULL), 2 * size);
    ck_assert_int_eq(old->next->number, 1);
}
END_TEST

START_TEST(a_pointer_into_an_object_keeps_it)
{
    size_t size = (size_t)1 << _i;
    char *object = heap_alloc(&heap, size, &err);
    memset(object, 'a', size);
    ck_assert_uint_ge(collect(0, object + size - 1), size);
    ck_assert(object[0] == 'a' && object[size - 1] == 'a');
}
END_TEST

START_TEST(a_cycle_is_freed_and_its_room_comes_back_zeroed)
{
    struct link *kept = chain(1), *pair = chain(2);
    size_t size = heap.size;
    pair->next->next = pair;
    ck_assert_uint_eq(collect(0, kept), size / 3);
    const struct link *fresh = heap_alloc(&heap, sizeof *fresh, &err);
    ck_assert(!fresh->next && fresh->number == 0);
}
END_TEST

START_TEST(a_plain_object_keeps_nothing)
{
    struct link *plain = heap_alloc_plain(&heap, sizeof *plain, &err);
    size_t size = heap.size;
    plain->next = chain(3);
    ck_assert_uint_eq(collect(0, plain), size);
}
END_TEST

START_TEST(the_budget_bounds_it)
{
    budget.limit = 1 << 20;
    ck_assert_ptr_null(heap_alloc(&heap, 2 << 20, &err));
    ck_assert_ptr_nonnull(strstr(err.message, "out of memory"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("heap");
    TCase *cases = tcase_create("heap");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_set_timeout(cases, 120);
    tcase_add_test(cases, a_long_chain_is_kept_whole_and_the_rest_is_freed);
    tcase_add_test(cases, an_old_object_keeps_what_it_points_to);
    tcase_add_loop_test(cases, a_pointer_into_an_object_keeps_it, 0, 22);
    tcase_add_test(cases, a_cycle_is_freed_and_its_room_comes_back_zeroed);
    tcase_add_test(cases, a_plain_object_keeps_nothing);
    tcase_add_test(cases, the_budget_bounds_it);
    suite_add_tcase(suite, cases);
    return suite;
}
