/* The size of a file's pages shows in how far one page fault maps it. */
#include "base/loan.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum {
    STRETCH_SIZE = 2 << 20,
    PROBE_DISTANCE = STRETCH_SIZE / 2 - 1,
    REFUSALS_MAX = 4,
    LINGERING_SIZE = 4 * STRETCH_SIZE
};

static long count_faults(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_minflt + usage.ru_majflt : 0;
}

/* Without a fault another borrower has been here, and its verdict stands. */
static void probe(struct lender *lender, char *stretch)
{
    unsigned char state;
    if (mincore(stretch, 1, &state) != 0 || !(state & 1)) {
        lender->refusals++;
        return;
    }
    long before = count_faults();
    (void)*(volatile char *)stretch;
    (void)*(volatile char *)(stretch + PROBE_DISTANCE);
    long faults = count_faults() - before;
    if (faults > 1)
        lender->refusals++;
    else if (faults == 1)
        lender->refusals = 0;
}

static void drop(const struct lender *lender, size_t start, size_t end)
{
    if (start < end)
        madvise(lender->bytes + start, (end < lender->size ? end : lender->size) - start,
                MADV_DONTNEED);
}

void loan_end(void *loan)
{
    struct loan *held = loan;
    drop(held->lender, held->start, held->end);
    *held = (struct loan){.may_linger = held->may_linger};
}

bool lender_has_given_up(const struct lender *lender)
{
    return lender->refusals >= REFUSALS_MAX;
}

const char *loan_take(struct loan *loan, struct lender *lender, size_t offset, size_t size)
{
    size_t start = offset - offset % STRETCH_SIZE,
           last = (offset + size - 1) / STRETCH_SIZE * STRETCH_SIZE;
    if (lender != loan->lender || start < loan->start || last >= loan->end) {
        if (lender != loan->lender || start < loan->start || start > loan->end)
            loan_end(loan);
        else if (loan->may_linger && start - loan->start < LINGERING_SIZE)
            start = loan->start;
        else
            drop(lender, loan->start, start);
        if (last + PROBE_DISTANCE < lender->size)
            probe(lender, lender->bytes + last);
        *loan = (struct loan){lender, start, last + STRETCH_SIZE, lender->refusals == 0,
                              loan->may_linger};
    }
    return loan->is_granted ? lender->bytes + offset : NULL;
}
