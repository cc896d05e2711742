/* A plain loop for each row of scalar/reducers.h. */
#include "gpu/combine.h"

#include "scalar/accumulate.h"

SCALAR_INLINE void combine_all(struct state (*join)(struct state, struct state), int words,
                               size_t kept, uint64_t *left, const uint64_t *right)
{
    for (size_t i = 0; i < kept; i++) {
        uint64_t p[STATE_WORDS_MAX] = {0}, q[STATE_WORDS_MAX] = {0};
        for (int word = 0; word < words; word++) {
            p[word] = left[(size_t)word * kept + i];
            q[word] = right[(size_t)word * kept + i];
        }
        struct state s = join(state_of(p[0], p[1], p[2], p[3]), state_of(q[0], q[1], q[2], q[3]));
        const uint64_t joined[STATE_WORDS_MAX] = {s.a, s.b, s.c, s.d};
        for (int word = 0; word < words; word++)
            left[(size_t)word * kept + i] = joined[word];
    }
}

#define COMBINE_IF_IT_IS(REDUCER, name, T, R, words, how)                 \
    if (reducer == REDUCE_##REDUCER && dtype == (enum dtype)DTYPE_OF_##T) \
        combine_all(combine_##how, words, kept, left, right);

void gpu_combine(const struct program *program, size_t kept, uint64_t *left, const uint64_t *right)
{
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *instruction = &program->instructions[i];
        if (instruction->kind != INSTRUCTION_REDUCE)
            continue;
        enum reducer reducer = instruction->reducer;
        enum dtype dtype = program->cells[instruction->operands[0]].dtype;
        EACH_REDUCTION(COMBINE_IF_IT_IS)
        left += (size_t)reduction_signature(reducer, dtype)->words * kept;
        right += (size_t)reduction_signature(reducer, dtype)->words * kept;
    }
}
