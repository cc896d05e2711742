/* Reading a program as a chain. */
#include "gpu/direct.h"

#include "base/sizes.h"

enum { CHAIN_WIDTH_MIN = WARP_THREADS * CHAIN_RUN_LENGTH, NO_CELL = -1 };

struct chain_reader {
    struct half_chain *chain;
    const struct pass *pass;
    const struct program *program;
    int widened[CHAIN_INPUTS_MAX]; /* the cells of the inputs, as float32 */
    int value;                     /* the cell that the links so far compute */
};

static uint16_t route_of(const struct pass *pass, unsigned kind, int index)
{
    uint16_t number = 0;
    while (pass->endpoints[number].kind != kind || pass->endpoints[number].index != index)
        number++;
    return number;
}

static bool add_link(struct chain_reader *r, enum link_kind kind, int other)
{
    if (r->chain->link_count == CHAIN_LINKS_MAX)
        return false;
    const struct cell *cell = &r->program->cells[other];
    struct chain_link *link = &r->chain->links[r->chain->link_count++];
    *link = (struct chain_link){kind};
    if (other == r->value) {
        link->other = OTHER_VALUE;
    } else if (cell->kind == CELL_CONSTANT) {
        link->other = OTHER_CONSTANT;
        memcpy(&link->constant, cell->constant, sizeof link->constant);
    } else if (cell->kind == CELL_LOAD) {
        link->other = OTHER_FLOATS;
        link->route = route_of(r->pass, ENDPOINT_LOAD, cell->index);
    } else {
        while (link->other < r->chain->input_count && r->widened[link->other] != other)
            link->other++;
        return link->other < r->chain->input_count;
    }
    return true;
}

static bool read_cast(struct chain_reader *r, const struct instruction *cast)
{
    const struct cell *from = &r->program->cells[cast->operands[0]];
    enum dtype to = r->program->cells[cast->result].dtype, half = r->chain->dtype;
    bool widens = from->dtype == half && to == DTYPE_F32;
    if (widens && from->kind == CELL_LOAD && r->chain->input_count < CHAIN_INPUTS_MAX) {
        r->widened[r->chain->input_count] = cast->result;
        r->chain->inputs[r->chain->input_count++] = route_of(r->pass, ENDPOINT_LOAD, from->index);
        return true;
    }
    enum link_kind rounding = cast->is_quiet ? LINK_QUIET_ROUND : LINK_ROUND;
    if (cast->operands[0] != r->value ||
        !(widens || (to == half && add_link(r, rounding, r->value))))
        return false;
    r->value = cast->result;
    return true;
}

#define FORMULA_OP(LINK, OP, ...) OP_##OP,

static bool read_formula(struct chain_reader *r, const struct instruction *formula)
{
    static const enum op ops[] = {EACH_CHAIN_FORMULA(FORMULA_OP)};
    const int *operands = formula->operands;
    if (r->program->cells[operands[0]].dtype != DTYPE_F32)
        return false;
    if (r->value == NO_CELL) {
        if (!add_link(r, LINK_TAKE, operands[0]))
            return false;
        r->value = operands[0];
    }
    /* Where the order of the operands matters, an operation has a later row for the other order. */
    bool is_swapped = operands[0] != r->value;
    int kind = -1;
    for (int i = 0; i < (int)COUNT_OF(ops); i++)
        if (ops[i] == formula->op && (kind < 0 || is_swapped))
            kind = i;
    if (kind < 0 || operands[is_swapped] != r->value ||
        !add_link(r, (enum link_kind)kind, operands[!is_swapped]))
        return false;
    r->value = formula->result;
    return true;
}

bool direct_find_chain(struct half_chain *chain, const struct pass *pass,
                       const struct program *program)
{
    enum dtype dtype = program->cells[program->stores[0]].dtype;
    if (program->store_count != 1 || (dtype != DTYPE_F16 && dtype != DTYPE_BF16))
        return false;
    *chain = (struct half_chain){.store = route_of(pass, ENDPOINT_STORE, 0), .dtype = dtype};
    struct chain_reader reader = {chain, pass, program, .value = NO_CELL};
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *next = &program->instructions[i];
        if (!(next->op == OP_CAST ? read_cast : read_formula)(&reader, next))
            return false;
    }
    return reader.value == program->stores[0];
}

bool direct_chain_suits(const struct half_chain *chain, const struct launch *launch,
                        const struct route *routes)
{
    bool suits = launch->width >= CHAIN_WIDTH_MIN && !routes[chain->store].crossed;
    for (int i = 0; i < chain->input_count; i++)
        suits &= !routes[chain->inputs[i]].crossed;
    for (const struct chain_link *at = chain->links; at < chain->links + chain->link_count; at++)
        suits &= at->other != OTHER_FLOATS || !routes[at->route].crossed;
    return suits;
}
