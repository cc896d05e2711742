/* Three prices for an element of an instruction. They are rough, and on the low side. */
#include "plan/cost.h"

#include "base/sizes.h"
#include "bytecode/product.h"

/* Nanoseconds for each four bytes of the first operand. */
static const double short_price = 0.15, long_price = 1.5, complex_price = 5;

/* The same for each value and result of a sort. Other cores pay the long price. */
static const double sort_price = 3;

/* For each term of a product, and each four bytes of its arithmetic. */
static const double term_price = 0.02;

static double price_of(const struct program *program, const struct instruction *instruction)
{
    enum dtype dtype = program->cells[instruction->operands[0]].dtype;
    bool is_long = instruction->kind == INSTRUCTION_MAP && OP_IS_LONG(instruction->op);
    return (!is_long                  ? short_price
            : dtype_is_complex(dtype) ? complex_price
                                      : long_price) *
           (double)dtype_size(dtype) / sizeof(float);
}

static double port_bytes(const struct section *section, const struct port *port)
{
    double bytes = (double)dtype_size(port->dtype);
    if (section->core)
        return bytes * (double)section->counts[port - section->loads];
    for (int axis = 0; axis < section->domain.rank; axis++)
        bytes *= port->access.stride[axis] != 0 ? (double)section->domain.extent[axis] : 1;
    return bytes;
}

double cost_stage_bytes(const struct stage *stage, bool are_written, bool with_temporaries)
{
    double bytes = 0;
    for (int i = 0; i < STAGE_SECTIONS; i++) {
        const struct section *section = stage->sections[i];
        if (!section)
            continue;
        const struct port *port = are_written ? section->stores : section->loads;
        const struct port *end = section->stores + (are_written ? section->program.store_count : 0);
        for (; port < end; port++)
            if (port->storage && !port_is_local(port) &&
                (with_temporaries || port->storage->kind != STORAGE_TEMPORARY ||
                 port->storage->owner))
                bytes += port_bytes(section, port);
    }
    return bytes;
}

static double core_price(const struct core *core)
{
    if (core_factorises(core->kind))
        return long_price + term_price * (double)size_min(core->rows, core->columns);
    return core_descriptor_of(core->kind)->sorts ? sort_price : long_price;
}

static double nanoseconds(const struct section *section)
{
    const struct program *program = &section->program;
    const struct product *product = section->workload.product;
    double kept = (double)box_count(&section->domain, false);
    double all = kept * (double)box_count(&section->domain, true), sum = 0;
    if (product)
        return all * term_price * (double)dtype_size(product->arithmetic) / sizeof(float);
    if (section->core)
        return (kept + (double)(section->counts[BATCH_VALUES] + section->counts[BATCH_PICKS])) *
               core_price(section->core);
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *instruction = &program->instructions[i];
        bool wide = instruction->phase % 2 == 1 || instruction->kind == INSTRUCTION_REDUCE;
        sum += (wide ? all : kept) * price_of(program, instruction);
    }
    return sum;
}

struct cost cost_of_plan(const struct stage *plan)
{
    struct cost cost = {0};
    for (const struct stage *stage = plan; stage; stage = stage->next, cost.stages++) {
        for (int i = 0; i < STAGE_SECTIONS; i++)
            cost.seconds += stage->sections[i] ? nanoseconds(stage->sections[i]) * 1e-9 : 0;
        cost.bytes += cost_stage_bytes(stage, false, false) + cost_stage_bytes(stage, true, false);
    }
    return cost;
}
