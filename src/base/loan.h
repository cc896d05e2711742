/* Lending runs of a cached file in place. That beats a copy where the system keeps the file in
 * large pages, and is up to three times slower where not, so each new stretch is tried first. A
 * borrower keeps only the stretches of its latest run resident. */
#ifndef TENSQ_BASE_LOAN_H
#define TENSQ_BASE_LOAN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* A read-only mapping of a whole file. Any thread may borrow from it. */
struct lender {
    char *bytes;
    size_t size;
    atomic_int refusals; /* of the latest stretches, one after another */
};

/* One borrower's stretches. Start from zero. */
struct loan {
    struct lender *lender;
    size_t start, end;
    bool is_granted;
    bool may_linger; /* if set, it gives a few back at once, as each time interrupts the other
                        threads */
};

/* Whether the file has proved to lie in small pages, or not to be cached. */
bool lender_has_given_up(const struct lender *lender);

/* The bytes of a run, or NULL if they are better copied. Those of the last call may be given back.
 */
const char *loan_take(struct loan *loan, struct lender *lender, size_t offset, size_t size);

/* Gives them back, while the lender still has its mapping. Takes a struct loan, as arena_defer
 * needs. */
void loan_end(void *loan);

#endif
