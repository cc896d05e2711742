/* Three prices for an element of an instruction. They are rough, and on the low side. */
#include "plan/cost.h"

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

double cost_port_bytes(const struct stage *stage, const struct port *port)
{
    double bytes = port->storage ? (double)dtype_size(port->dtype) : 0;
    if (stage->core)
        return bytes *
               (double)stage->counts[port == stage->stores ? BATCH_RESULT : port - stage->loads];
    for (int axis = 0; axis < stage->domain.rank; axis++)
        bytes *= port->access.stride[axis] != 0 ? (double)stage->domain.extent[axis] : 1;
    return bytes;
}

static double outside_bytes(const struct stage *stage, const struct port *ports, int count)
{
    double bytes = 0;
    for (int i = 0; i < count; i++)
        if (ports[i].storage && ports[i].storage->kind != STORAGE_TEMPORARY)
            bytes += cost_port_bytes(stage, &ports[i]);
    return bytes;
}

struct cost cost_of_plan(const struct stage *plan)
{
    struct cost cost = {0};
    for (const struct stage *stage = plan; stage; stage = stage->next, cost.stages++) {
        const struct program *program = &stage->program;
        double kept = (double)box_count(&stage->domain, false);
        double all = kept * (double)box_count(&stage->domain, true);
        for (int i = 0; i < program->instruction_count; i++) {
            const struct instruction *instruction = &program->instructions[i];
            bool wide = instruction->phase % 2 == 1 || instruction->kind == INSTRUCTION_REDUCE;
            cost.seconds += (wide ? all : kept) * price_of(program, instruction) * 1e-9;
        }
        if (stage->workload.product)
            cost.seconds += all * term_price * 1e-9 *
                            (double)dtype_size(stage->workload.product->arithmetic) / sizeof(float);
        if (stage->core) {
            enum core_kind kind = stage->core->kind;
            double taken = (double)(stage->counts[BATCH_VALUES] + stage->counts[BATCH_PICKS]);
            bool sorts = kind == CORE_SORT || kind == CORE_ARGSORT;
            cost.needs_cpu |= kind == CORE_SCAN_DOWN;
            cost.seconds += (kept + taken) * (sorts ? sort_price : long_price) * 1e-9;
        }
        cost.bytes += outside_bytes(stage, stage->loads, program->load_count) +
                      outside_bytes(stage, stage->stores, program->store_count);
    }
    return cost;
}
