/* Listing a stage. */
#include "cli/explain.h"

#include <inttypes.h>

#include "base/scratch_file.h"
#include "bytecode/product.h"
#include "cli/report.h"
#include "cli/spell.h"
#include "tensor/dtypes.h"

void explain_box(FILE *stream, const struct box *box)
{
    if (box->rank == 0)
        fputc('1', stream);
    for (int axis = 0; axis < box->rank; axis++)
        fprintf(stream, "%s%" PRId64 "%s", axis ? " x " : "", box->extent[axis],
                box->reduced >> axis & 1 ? " (reduced)" : "");
}

static void print_storage(FILE *stream, const struct storage *storage, bool reading)
{
    if (storage->kind == STORAGE_TEMPORARY)
        fprintf(stream, "temporary %d%s", storage->number,
                storage->on_device ? " (on the device)" : "");
    else if (storage->kind == STORAGE_JOINED)
        fprintf(stream, "%zu joined parts", storage->node->input_count);
    else
        report_text(stream, reading ? storage->source->name : storage->sink->name);
}

static void print_pipe(FILE *stream, const struct port *load, bool spooled)
{
    const struct source *source = load->storage ? load->storage->source : NULL;
    if (source && source->compressed) {
        fputs(spooled ? "; it is first unpacked" : "; it is inflated as it is read", stream);
        spooled = false;
    }
    if (spooled || (source && source->was_spooled)) {
        fputs("; the pipe is first copied to a file in ", stream);
        report_text(stream, scratch_file_folder());
    } else if (source && !source->memory && source->sequential && !source->compressed) {
        fputs("; the pipe streams", stream);
    }
}

static void print_load(FILE *stream, const struct stage *stage, const struct port *load,
                       bool spooled)
{
    fputs(load->storage ? "load " : "count", stream);
    if (load->storage)
        print_storage(stream, load->storage, true);
    fprintf(stream, " from %" PRId64 " by (", load->access.offset);
    for (int axis = 0; axis < stage->domain.rank; axis++)
        fprintf(stream, "%s%" PRId64, axis ? ", " : "", load->access.stride[axis]);
    fputc(')', stream);
    print_pipe(stream, load, spooled);
    fputc('\n', stream);
}

static void print_operand(FILE *stream, const struct program *program, int index)
{
    const struct cell *cell = &program->cells[index];
    if (cell->kind == CELL_CONSTANT)
        fprintf(stream, " %s", spell_element(cell->dtype, cell->constant).text);
    else
        fprintf(stream, " v%d", index);
}

static void print_result(FILE *stream, int index, enum dtype dtype)
{
    fprintf(stream, "  v%-3d %-4s = ", index, dtype_short_name(dtype));
}

static void explain_core(FILE *stream, const struct stage *stage, uint64_t spooled)
{
    const struct core *core = stage->core;
    fprintf(stream, "  %s ", core_descriptor_of(core->kind)->name);
    if (core->kind == CORE_REDUCE || core_scans(core->kind))
        fprintf(stream, "%s ", reduction_signature(core->reducer, core->dtype)->name);
    fprintf(stream, "%" PRId64 " %s", stage->counts[BATCH_VALUES], dtype_short_name(core->dtype));
    for (int i = 0; i < stage->program.load_count; i++) {
        if (stage->loads[i].storage) {
            fputs(i == BATCH_VALUES ? " of " : " by ", stream);
            print_storage(stream, stage->loads[i].storage, true);
        }
    }
    if (core->kind == CORE_GATHER && core->width > 1)
        fprintf(stream, " in runs of %" PRId64, core->width);
    if (core->kind == CORE_SCAN_DOWN)
        fprintf(stream, " down %" PRId64 " rows of %" PRId64, core->length, core->width);
    if (stage->offsets && core->kind != CORE_FILTER && core->kind != CORE_LOCATE)
        fprintf(stream, " in %" PRId64 " lists", stage->unit_count);
    for (int i = 0; i < stage->program.load_count; i++)
        print_pipe(stream, &stage->loads[i], spooled >> i & 1);
    fputs("\n  store to ", stream);
    print_storage(stream, stage->stores[0].storage, false);
    fputc('\n', stream);
}

static void explain_product(FILE *stream, const struct stage *stage, uint64_t spooled)
{
    const struct product *product = stage->workload.product;
    for (int side = 0; side < PRODUCT_SIDES; side++) {
        print_result(stream, side, product->stored[side]);
        print_load(stream, stage, &stage->loads[side], spooled >> side & 1);
    }
    print_result(stream, PRODUCT_SIDES, product->result);
    fprintf(stream, "matmul v0 v1 in %s\n  store v2 to ", dtype_short_name(product->arithmetic));
    print_storage(stream, stage->stores[0].storage, false);
    fputc('\n', stream);
}

void explain_program(FILE *stream, const struct stage *stage, uint64_t spooled)
{
    const struct program *program = &stage->program;
    if (stage->core) {
        explain_core(stream, stage, spooled);
        return;
    }
    if (stage->workload.product) {
        explain_product(stream, stage, spooled);
        return;
    }
    for (int i = 0; i < program->cell_count; i++) {
        const struct cell *cell = &program->cells[i];
        if (cell->kind == CELL_LOAD || cell->kind == CELL_IOTA) {
            print_result(stream, i, cell->dtype);
            print_load(stream, stage, &stage->loads[cell->index], spooled >> cell->index & 1);
        }
    }
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *instruction = &program->instructions[i];
        enum dtype dtype = program->cells[instruction->operands[0]].dtype;
        print_result(stream, instruction->result, program->cells[instruction->result].dtype);
        if (instruction->kind == INSTRUCTION_REDUCE)
            fprintf(stream, "reduce %s", reduction_signature(instruction->reducer, dtype)->name);
        else
            fputs(instruction->kind == INSTRUCTION_SPREAD ? "spread"
                                                          : op_signature(instruction->op)->name,
                  stream);
        for (int j = 0; j < instruction_operand_count(instruction); j++)
            print_operand(stream, program, instruction->operands[j]);
        fputc('\n', stream);
    }
    for (int i = 0; i < program->store_count; i++) {
        fputs("  store", stream);
        print_operand(stream, program, program->stores[i]);
        fputs(" to ", stream);
        print_storage(stream, stage->stores[i].storage, false);
        fputc('\n', stream);
    }
}
