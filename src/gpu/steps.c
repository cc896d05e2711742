/* A value is brought into the arena shortly before its first use, and leaves after its last. Every
 * step that reads or frees a room settles, so no later one can overwrite it too early. */
#include "gpu/steps.h"

#include "base/sizes.h"
#include "gpu/rooms.h"

enum {
    LOADS_AT_ONCE = 4, /* that wait for memory together */
    LOOK_AHEAD = 16,   /* instructions searched for them */
    WORKING_ROOMS = 4, /* held beside the cells': a fold's source, its two levels and its result */
    WORD_SIZE = sizeof(uint64_t),
    ABSENT = -1
};

struct shared_value {
    int64_t room;
    int uses; /* that are yet to come in this pass */
};

struct step_writer {
    struct pass *pass;
    const struct schedule *schedule;
    const struct program *program;
    struct arena *arena;
    struct shared_value *values; /* by cell */
    struct rooms rooms;
    bool failed;
    struct error *err;
};

static int64_t in_packs(int64_t size)
{
    return size_divide_up(size, PACK_SIZE) * PACK_SIZE;
}

static bool has_phase(const struct step_writer *w, int phase)
{
    return phase >= w->pass->first_phase && phase <= w->pass->last_phase;
}

static bool is_narrow(const struct step_writer *w, bool wide)
{
    return !wide && w->pass->kind != PASS_NARROW;
}

static int64_t room_size(const struct step_writer *w, const struct cell *cell)
{
    int64_t count = w->pass->tile_kept * (cell->wide ? w->pass->tile_reduced : 1);
    return cell->kind == CELL_CONSTANT ? PACK_SIZE
                                       : in_packs(count * (int64_t)dtype_size(cell->dtype));
}

static void add_step(struct step_writer *w, struct launch_step step)
{
    struct pass *pass = w->pass;
    struct launch_step *steps =
        w->failed
            ? NULL
            : arena_grow(w->arena, pass->steps, (size_t)pass->step_count, sizeof step, w->err);
    if (!(w->failed = !steps))
        (pass->steps = steps)[pass->step_count++] = step;
}

static void settle(struct step_writer *w)
{
    if (!w->failed)
        w->pass->steps[w->pass->step_count - 1].settles = true;
}

/* Adds a load, an iota or a store, which does not settle. */
static void add_move(struct step_writer *w, enum launch_step_kind kind, int64_t room,
                     struct endpoint end)
{
    struct pass *pass = w->pass;
    struct endpoint *ends = w->failed
                                ? NULL
                                : arena_grow(w->arena, pass->endpoints,
                                             (size_t)pass->endpoint_count, sizeof end, w->err);
    if ((w->failed = !ends))
        return;
    add_step(w, (struct launch_step){kind, is_narrow(w, end.wide),
                                     .routine = (uint16_t)pass->endpoint_count,
                                     .size = (uint8_t)end.size, .result = (uint16_t)room,
                                     .operands = {(uint16_t)room}});
    (pass->endpoints = ends)[pass->endpoint_count++] = end;
}

static struct endpoint scratch_of(const struct step_writer *w, int index)
{
    const struct cell *cell = &w->program->cells[index];
    return (struct endpoint){ENDPOINT_SCRATCH, index, (int64_t)dtype_size(cell->dtype), cell->wide};
}

static void fetch(struct step_writer *w, int index)
{
    const struct cell *cell = &w->program->cells[index];
    int64_t room = w->values[index].room = rooms_take(&w->rooms, room_size(w, cell));
    size_t size = dtype_size(cell->dtype);
    if (cell->kind == CELL_CONSTANT) {
        struct launch_step step = {STEP_CONSTANT, .result = (uint16_t)room};
        for (size_t at = 0; at < sizeof step.constant; at += size)
            memcpy((char *)step.constant + at, cell->constant, size);
        add_step(w, step);
    } else if (cell->kind == CELL_IOTA) {
        add_move(w, STEP_IOTA, room, (struct endpoint){ENDPOINT_LOAD, cell->index, 1, cell->wide});
    } else if (cell->kind == CELL_LOAD) {
        add_move(w, STEP_LOAD, room,
                 (struct endpoint){ENDPOINT_LOAD, cell->index, (int64_t)size, cell->wide});
    } else {
        add_move(w, STEP_LOAD, room, scratch_of(w, index));
    }
}

/* The operands that the instruction reads in this pass. A reduction reads in the phase before. */
static int reads_of(const struct step_writer *w, const struct instruction *instruction)
{
    return has_phase(w, instruction->phase - (instruction->kind == INSTRUCTION_REDUCE))
               ? instruction_operand_count(instruction)
               : 0;
}

/* Fetches what instruction number `user` lacks, and with it what the next few will. */
static void fetch_operands(struct step_writer *w, int user)
{
    int end = (int)size_min(user + LOOK_AHEAD, w->program->instruction_count), loads = 0;
    bool fetched = false;
    for (int i = user; i < end && (i == user || (fetched && loads < LOADS_AT_ONCE)); i++) {
        const struct instruction *instruction = &w->program->instructions[i];
        for (int j = 0; j < reads_of(w, instruction); j++) {
            int cell = instruction->operands[j];
            if (w->values[cell].room != ABSENT || has_phase(w, w->schedule->homes[cell].phase))
                continue;
            fetch(w, cell);
            fetched = true;
            loads += w->program->cells[cell].kind != CELL_CONSTANT;
        }
    }
    if (fetched)
        settle(w);
}

/* Counts a use. Unless the room has passed to `heir`, the last one frees it. */
static void use(struct step_writer *w, int cell, int64_t heir)
{
    if (--w->values[cell].uses == 0 && w->values[cell].room != heir)
        rooms_leave(&w->rooms, w->values[cell].room);
}

/* Notes a computed value, and copies it to scratch if another pass needs it. */
static void define(struct step_writer *w, int cell, int64_t room)
{
    w->values[cell].room = room;
    w->values[cell].uses++;
    if (w->schedule->homes[cell].scratch >= 0) {
        add_move(w, STEP_STORE, room, scratch_of(w, cell));
        settle(w);
    }
    use(w, cell, ABSENT);
}

/* A map may overwrite an operand of its own size that nothing else needs. */
static int64_t room_for_result(struct step_writer *w, const struct instruction *instruction)
{
    const struct cell *result = &w->program->cells[instruction->result];
    for (int i = 0; instruction->kind == INSTRUCTION_MAP && i < reads_of(w, instruction); i++) {
        int index = instruction->operands[i], uses_here = 0;
        const struct cell *operand = &w->program->cells[index];
        for (int j = 0; j < reads_of(w, instruction); j++)
            uses_here += instruction->operands[j] == index;
        if (operand->kind != CELL_CONSTANT && w->values[index].uses == uses_here &&
            dtype_size(operand->dtype) == dtype_size(result->dtype))
            return w->values[index].room;
    }
    return rooms_take(&w->rooms, room_size(w, result));
}

static void write_elementwise(struct step_writer *w, const struct instruction *instruction)
{
    const struct cell *cells = w->program->cells, *result = &cells[instruction->result];
    enum dtype dtype = cells[instruction->operands[0]].dtype;
    int64_t room = room_for_result(w, instruction);
    struct launch_step step = {instruction->kind == INSTRUCTION_MAP ? STEP_MAP : STEP_SPREAD,
                               is_narrow(w, result->wide),
                               .settles = true,
                               .routine = instruction->op == OP_CAST
                                              ? CAST_ROUTINE(result->dtype, dtype)
                                              : MAP_ROUTINE(instruction->op, dtype),
                               .size = (uint8_t)dtype_size(dtype),
                               .is_quiet = instruction->is_quiet,
                               .result = (uint16_t)room};
    for (int i = 0; i < instruction_operand_count(instruction); i++) {
        int operand = instruction->operands[i];
        step.operands[i] = (uint16_t)w->values[operand].room;
        step.constants |= (cells[operand].kind == CELL_CONSTANT) << i;
        use(w, operand, room);
    }
    add_step(w, step);
    define(w, instruction->result, room);
}

/* A reduction, and where its words of state lie among those of all. */
struct written_reduction {
    const struct instruction *instruction;
    uint16_t routine;
    int first_word, words;
};

static int64_t take_states(struct step_writer *w, const struct written_reduction *reduction,
                           bool wide)
{
    return rooms_take(&w->rooms, reduction->words * w->pass->word_pitch[is_narrow(w, wide)]);
}

static void move_states(struct step_writer *w, enum launch_step_kind kind,
                        const struct written_reduction *reduction, int64_t room, bool wide)
{
    for (int i = 0; i < reduction->words; i++)
        add_move(w, kind, room + i * w->pass->word_pitch[is_narrow(w, wide)],
                 (struct endpoint){ENDPOINT_STATE, reduction->first_word + i, WORD_SIZE, wide});
    settle(w);
}

/* Returns the room of the states. */
static int64_t write_fold(struct step_writer *w, enum launch_step_kind kind,
                          const struct written_reduction *reduction, int64_t source)
{
    int64_t states = take_states(w, reduction, false), levels[2];
    int64_t length = w->pass->tile_reduced;
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        length = size_divide_up(length, FOLD_FAN);
        int64_t count = length > 1 ? w->pass->tile_kept * length : 1;
        levels[i] = rooms_take(&w->rooms, in_packs(count * reduction->words * WORD_SIZE));
    }
    add_step(w, (struct launch_step){kind, .settles = true, .routine = reduction->routine,
                                     .result = (uint16_t)states,
                                     .operands = {source, levels[0], levels[1]}});
    rooms_leave(&w->rooms, levels[0]);
    rooms_leave(&w->rooms, levels[1]);
    return states;
}

static void leave_states(struct step_writer *w, const struct written_reduction *reduction,
                         int64_t states)
{
    move_states(w, STEP_STORE, reduction, states, false);
    rooms_leave(&w->rooms, states);
    w->pass->leaves_states = true;
}

static void write_merge(struct step_writer *w, const struct written_reduction *reduction)
{
    int64_t source = take_states(w, reduction, true);
    move_states(w, STEP_LOAD, reduction, source, true);
    leave_states(w, reduction, write_fold(w, STEP_MERGE, reduction, source));
    rooms_leave(&w->rooms, source);
}

/* Writes the fold, the finish or both, as the pass has their phases. */
static void write_reduction(struct step_writer *w, const struct written_reduction *reduction)
{
    const struct instruction *instruction = reduction->instruction;
    int64_t states;
    if (has_phase(w, instruction->phase - 1)) {
        states = write_fold(w, STEP_FOLD, reduction, w->values[instruction->operands[0]].room);
        use(w, instruction->operands[0], ABSENT);
    } else {
        states = take_states(w, reduction, false);
        move_states(w, STEP_LOAD, reduction, states, false);
    }
    if (!has_phase(w, instruction->phase)) {
        leave_states(w, reduction, states);
        return;
    }
    int64_t room = rooms_take(&w->rooms, room_size(w, &w->program->cells[instruction->result]));
    add_step(w, (struct launch_step){STEP_FINISH, is_narrow(w, false), .settles = true,
                                     .routine = reduction->routine, .result = (uint16_t)room,
                                     .operands = {states}});
    rooms_leave(&w->rooms, states);
    define(w, instruction->result, room);
}

static void write_instructions(struct step_writer *w)
{
    struct written_reduction reduction = {0};
    for (int i = 0; i < w->program->instruction_count; i++) {
        const struct instruction *instruction = &w->program->instructions[i];
        enum dtype dtype = w->program->cells[instruction->operands[0]].dtype;
        bool reduces = instruction->kind == INSTRUCTION_REDUCE,
             reads = reads_of(w, instruction) > 0;
        if (reduces)
            reduction =
                (struct written_reduction){instruction, FOLD_ROUTINE(instruction->reducer, dtype),
                                           reduction.first_word + reduction.words,
                                           reduction_signature(instruction->reducer, dtype)->words};
        if (w->pass->kind == PASS_MERGING) {
            if (reduces && reads)
                write_merge(w, &reduction);
        } else if (reads || has_phase(w, instruction->phase)) {
            fetch_operands(w, i);
            if (reduces)
                write_reduction(w, &reduction);
            else
                write_elementwise(w, instruction);
        }
    }
}

static void write_store(struct step_writer *w, int index)
{
    int stored = w->program->stores[index];
    struct cell cell = w->program->cells[stored];
    int64_t size = (int64_t)dtype_size(cell.dtype);
    if (w->values[stored].room == ABSENT) {
        fetch(w, stored);
        settle(w);
    }
    int64_t room = w->values[stored].room;
    if (cell.kind == CELL_CONSTANT) {
        cell.kind = CELL_TILE;
        room = rooms_take(&w->rooms, room_size(w, &cell));
        add_step(w, (struct launch_step){STEP_SPREAD, is_narrow(w, cell.wide), .settles = true,
                                         .constants = 1, .size = (uint8_t)size,
                                         .result = (uint16_t)room,
                                         .operands = {w->values[stored].room}});
        rooms_leave(&w->rooms, room);
    }
    add_move(w, STEP_STORE, room, (struct endpoint){ENDPOINT_STORE, index, size, cell.wide});
    settle(w);
    use(w, stored, ABSENT);
}

static bool stores_here(const struct step_writer *w, int index)
{
    return w->pass->kind != PASS_MERGING &&
           has_phase(w, schedule_store_phase(w->schedule, w->program->stores[index]));
}

static void write_pass(struct step_writer *w)
{
    const struct program *program = w->program;
    for (int i = 0; i < program->cell_count; i++)
        w->values[i].room = ABSENT;
    for (int i = 0; i < program->instruction_count; i++)
        for (int j = 0; j < reads_of(w, &program->instructions[i]); j++)
            w->values[program->instructions[i].operands[j]].uses++;
    for (int i = 0; i < program->store_count; i++)
        w->values[program->stores[i]].uses += stores_here(w, i);
    write_instructions(w);
    for (int i = 0; i < program->store_count; i++)
        if (stores_here(w, i))
            write_store(w, i);
}

bool steps_write(struct pass *pass, const struct schedule *schedule, struct arena *arena,
                 struct error *err)
{
    struct arena scratch = {.budget = arena->budget};
    size_t cells = (size_t)schedule->program->cell_count;
    struct step_writer w = {pass, schedule, schedule->program, arena, .err = err};
    w.values = arena_alloc(&scratch, cells, sizeof *w.values, err);
    w.rooms.taken = arena_alloc(&scratch, cells + WORKING_ROOMS, sizeof *w.rooms.taken, err);
    w.failed = !w.values || !w.rooms.taken;
    pass->step_count = pass->endpoint_count = 0;
    pass->word_pitch[0] = (uint32_t)in_packs(pass->tile_kept * pass->tile_reduced * WORD_SIZE);
    pass->word_pitch[1] = (uint32_t)in_packs(pass->tile_kept * WORD_SIZE);
    if (!w.failed)
        write_pass(&w);
    pass->arena_size = w.rooms.size;
    arena_release(&scratch);
    return !w.failed;
}
