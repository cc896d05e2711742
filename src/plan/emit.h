/* Turning fused terms into a program. */
#ifndef TENSQ_PLAN_EMIT_H
#define TENSQ_PLAN_EMIT_H

#include "plan/fusion.h"

/* Loads are numbered in the order of their terms, iotas included. The arena owns the program. */
bool emit_program(struct arena *arena, struct fusion *fusion, int store_count,
                  struct program *program, struct error *err);

#endif
