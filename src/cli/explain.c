/* Listing a stage. */
#include "cli/explain.h"

#include <inttypes.h>

#include "base/scratch_file.h"
#include "base/sizes.h"
#include "bytecode/product.h"
#include "cli/report.h"
#include "cli/spell.h"
#include "tensor/dtypes.h"

static void explain_box(FILE *stream, const struct box *box)
{
    if (box->rank == 0)
        fputc('1', stream);
    for (int axis = 0; axis < box->rank; axis++)
        fprintf(stream, "%s%" PRId64 "%s", axis ? " x " : "", box->extent[axis],
                box->reduced >> axis & 1 ? " (reduced)" : "");
}

static void print_storage(FILE *stream, const struct storage *storage, bool reading)
{
    if (storage->kind == STORAGE_LOCAL)
        fputs("the task's buffer", stream);
    else if (storage->needs_memory)
        fputs("memory", stream);
    else if (storage->kind == STORAGE_TEMPORARY)
        fprintf(stream, "temporary %d%s", storage->number,
                storage->on_device ? " (on the device)" : "");
    else if (storage->kind == STORAGE_JOINED)
        fprintf(stream, "%zu joined parts", storage->node->input_count);
    else
        report_text(stream, reading ? storage->source->name : storage->sink->name);
}

static void print_pipe(FILE *stream, const struct port *load)
{
    const struct source *source = load->storage ? load->storage->source : NULL;
    bool spooled = load->is_spooled;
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

static void print_load(FILE *stream, const struct section *section, const struct port *load)
{
    fputs(load->storage ? "load " : "count", stream);
    if (load->storage)
        print_storage(stream, load->storage, true);
    fprintf(stream, " from %" PRId64 " by (", load->access.offset);
    for (int axis = 0; axis < section->domain.rank; axis++)
        fprintf(stream, "%s%" PRId64, axis ? ", " : "", load->access.stride[axis]);
    fputc(')', stream);
    print_pipe(stream, load);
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

static void explain_core(FILE *stream, const struct section *section)
{
    const struct core *core = section->core;
    fprintf(stream, "  %s ", core_descriptor_of(core->kind)->name);
    if (core->kind == CORE_REDUCE || core_scans(core->kind))
        fprintf(stream, "%s ", reduction_signature(core->reducer, core->dtype)->name);
    fprintf(stream, "%" PRId64 " %s", section->counts[BATCH_VALUES], dtype_short_name(core->dtype));
    for (int i = 0; i < section->program.load_count; i++) {
        if (section->loads[i].storage) {
            fputs(i == BATCH_VALUES ? " of " : " by ", stream);
            print_storage(stream, section->loads[i].storage, true);
        }
    }
    if (core->kind == CORE_GATHER && core->width > 1)
        fprintf(stream, " in runs of %" PRId64, core->width);
    if (core->kind == CORE_TRANSFORM || core->kind == CORE_CONVOLVE)
        fprintf(stream, " in signals of %" PRId64, core->columns);
    if (core_factorises(core->kind))
        fprintf(stream, " in matrices of %" PRId64 " by %" PRId64, core->rows, core->columns);
    if (core->kind == CORE_SCAN_DOWN)
        fprintf(stream, " down %" PRId64 " rows of %" PRId64, core->length, core->width);
    if (core->kind == CORE_SCATTER || core->kind == CORE_PARTITION)
        fprintf(stream, " into %" PRId64 " bins", core->width);
    else if (section->offsets && core->kind != CORE_FILTER && core->kind != CORE_LOCATE)
        fprintf(stream, " in %" PRId64 " lists", section->unit_count);
    for (int i = 0; i < section->program.load_count; i++)
        print_pipe(stream, &section->loads[i]);
    fputs("\n  store to ", stream);
    print_storage(stream, section->stores[0].storage, false);
    fputc('\n', stream);
}

static void explain_product(FILE *stream, const struct section *section)
{
    const struct product *product = section->workload.product;
    for (int side = 0; side < PRODUCT_SIDES; side++) {
        print_result(stream, side, product->stored[side]);
        print_load(stream, section, &section->loads[side]);
    }
    print_result(stream, PRODUCT_SIDES, product->result);
    fprintf(stream, "matmul v0 v1 in %s\n  store v2 to ", dtype_short_name(product->arithmetic));
    print_storage(stream, section->stores[0].storage, false);
    fputc('\n', stream);
}

static void explain_section(FILE *stream, const struct section *section)
{
    const struct program *program = &section->program;
    if (section->core) {
        explain_core(stream, section);
        return;
    }
    if (section->workload.product) {
        explain_product(stream, section);
        return;
    }
    for (int i = 0; i < program->cell_count; i++) {
        const struct cell *cell = &program->cells[i];
        if (cell->kind == CELL_LOAD || cell->kind == CELL_IOTA) {
            print_result(stream, i, cell->dtype);
            print_load(stream, section, &section->loads[cell->index]);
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
        print_storage(stream, section->stores[i].storage, false);
        fputc('\n', stream);
    }
}

void explain_tasks(FILE *stream, const struct section *section)
{
    explain_box(stream, &section->domain);
    if (section->core)
        return;
    fputs(", in tasks of ", stream);
    explain_box(stream, &section->workload.largest);
}

void explain_stage(FILE *stream, const struct stage *stage)
{
    static const struct {
        int number;
        const char *title;
    } order[] = {{BATCH_VALUES, "first load program"},
                 {BATCH_PICKS, "second load program"},
                 {SECTION_MAIN, "core"},
                 {SECTION_STORE, "store program"}};
    bool has_titles = false;
    for (int i = 0; i < SECTION_MAIN; i++)
        has_titles |= stage->sections[i] != NULL;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const struct section *section = stage->sections[order[i].number];
        if (section && has_titles) {
            fprintf(stream, " %s:%s", order[i].title, section->link ? " " : "");
            if (section->link)
                explain_box(stream, &section->domain);
            fputc('\n', stream);
        }
        if (section)
            explain_section(stream, section);
    }
}
