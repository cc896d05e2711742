/* Recognising the passes that a direct kernel can run. See bytecode/direct_launch.h. */
#ifndef TENSQ_GPU_DIRECT_H
#define TENSQ_GPU_DIRECT_H

#include "gpu/schedule.h"

/* The most that a direct pass has: a load, and the words of a state. */
enum { DIRECT_ENDPOINTS_MAX = 1 + STATE_WORDS_MAX };

/* If phase 1 is all that is wide, and is a direct fold, or if the program is a softmax, these fill
 * in the pass. It comes with its `kept_across`, and with room for its endpoints. */
bool direct_find_fold(struct pass *pass, const struct workload *workload);
bool direct_find_softmax(struct pass *pass, const struct workload *workload);

/* For the one pass, with its steps, of a program that reduces nothing. */
bool direct_find_chain(struct half_chain *chain, const struct pass *pass,
                       const struct program *program);

bool direct_chain_suits(const struct half_chain *chain, const struct launch *launch,
                        const struct route *routes);

#endif
