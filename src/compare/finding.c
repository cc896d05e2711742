/* Describing findings, and ranking them. */
#include "compare/finding.h"

#include <stdarg.h>
#include <stdio.h>

bool finding_describe(struct context *cx, struct finding *finding, enum outcome outcome,
                      const char *format, ...)
{
    char text[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    finding->outcome = outcome;
    finding->problem = arena_copy(cx->arena, text, strlen(text), cx->err);
    return finding->problem != NULL;
}

bool finding_is_worse(const struct finding *a, const struct finding *b)
{
    bool a_wild = a->figures.counts[COUNT_WILD] > 0, b_wild = b->figures.counts[COUNT_WILD] > 0;
    if (a->outcome != b->outcome)
        return a->outcome > b->outcome;
    return a_wild != b_wild ? a_wild : figures_rel_l2(&a->figures) > figures_rel_l2(&b->figures);
}
