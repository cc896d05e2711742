/* Choosing the passes and their tiles: the largest whose values fit a block's shared memory. */
#include "gpu/schedule.h"

#include "base/sizes.h"
#include "gpu/direct.h"
#include "gpu/steps.h"

enum {
    TILE_POINTS_MAX = 16384,
    TILE_POINTS_USEFUL = 1024, /* below this a tile does not shrink just to make more of them */
    TILES_WANTED = 256,
    ARENA_SIZE_WANTED = 28 << 10, /* leaves room for several blocks on a multiprocessor */
    COLUMNS_WANTED = 64,          /* neighbouring kept points that a tile reads from each row */
    COLUMNS_LEAST = 16,           /* and that whole rows may be cut down to */
    SCRATCH_ALIGNMENT = 256
};

struct schedule_builder {
    struct schedule *schedule;
    struct arena *arena;
    int64_t kept, reduced;
    bool kept_across;
    struct pass fold; /* phase 1, if its kernel is the direct one */
    struct error *err;
};

static int64_t ceiling_power_of_two(int64_t x)
{
    return size_floor_power_of_two(2 * x - 1);
}

/* Tiles that start at multiples of a pack can be moved in packs. */
static int64_t kept_points(int64_t room, int64_t kept)
{
    return room >= kept ? kept : room < PACK_SIZE ? size_max(room, 1) : room - room % PACK_SIZE;
}

/* The reduced points of a tile are all of them, or a power of two and so a subtree. */
static void shape_tile(struct pass *pass, int64_t points, int64_t kept, int64_t reduced)
{
    int64_t columns = size_min(size_min(kept, COLUMNS_WANTED), size_max(points / FOLD_FAN, 1));
    pass->tile_reduced =
        size_min(reduced, pass->kept_across ? size_floor_power_of_two(points / columns) : points);
    pass->tile_kept = kept_points(points / pass->tile_reduced, kept);
}

static int64_t first_tile_points(int64_t points)
{
    return size_min(ceiling_power_of_two(points),
                    size_clamp(ceiling_power_of_two(size_divide_up(points, TILES_WANTED)),
                               TILE_POINTS_USEFUL, TILE_POINTS_MAX));
}

static bool add_pass(struct schedule_builder *b, struct pass pass, int64_t reduced)
{
    for (int64_t points = first_tile_points(b->kept * reduced);; points /= 2) {
        shape_tile(&pass, size_max(points, pass.kind == PASS_MERGING ? FOLD_FAN : 1), b->kept,
                   reduced);
        if (!steps_write(&pass, b->schedule, b->arena, b->err))
            return false;
        if (pass.arena_size <= ARENA_SIZE_WANTED || points == 1)
            break;
    }
    if (pass.arena_size > ARENA_SIZE_MAX)
        return error_set(b->err, "the program holds too many values at once for the GPU");
    if (pass.step_count > 0)
        b->schedule->passes[b->schedule->pass_count++] = pass;
    return true;
}

/* Adds one pass for all phases, unless whole rows are too much for a tile. */
static bool try_whole_rows(struct schedule_builder *b, int last_phase)
{
    struct pass pass = {PASS_WIDE, 0, last_phase, b->kept_across, .tile_reduced = b->reduced};
    int64_t least = b->kept_across ? size_min(b->kept, COLUMNS_LEAST) : 1;
    if (b->reduced > TILE_POINTS_MAX / least)
        return true;
    for (int64_t points = first_tile_points(b->kept * b->reduced);; points /= 2) {
        pass.tile_kept = size_max(least, kept_points(points / b->reduced, b->kept));
        if (!steps_write(&pass, b->schedule, b->arena, b->err))
            return false;
        if (pass.arena_size <= ARENA_SIZE_WANTED || pass.tile_kept == least)
            break;
    }
    if (pass.arena_size <= ARENA_SIZE_MAX)
        b->schedule->passes[b->schedule->pass_count++] = pass;
    return true;
}

static int64_t reserve_scratch(struct schedule *schedule, int64_t size)
{
    int64_t offset = size_divide_up(schedule->scratch_size, SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
    schedule->scratch_size = offset + size;
    return offset;
}

static void note_use(struct schedule_builder *b, int cell, int phase)
{
    const struct cell *used = &b->schedule->program->cells[cell];
    struct cell_home *home = &b->schedule->homes[cell];
    if (home->phase >= 0 && home->phase != phase && home->scratch < 0)
        home->scratch = reserve_scratch(b->schedule, b->kept * (used->wide ? b->reduced : 1) *
                                                         (int64_t)dtype_size(used->dtype));
}

static void place_in_scratch(struct schedule_builder *b)
{
    const struct program *program = b->schedule->program;
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *instruction = &program->instructions[i];
        for (int j = 0; j < instruction_operand_count(instruction); j++)
            note_use(b, instruction->operands[j],
                     instruction->phase - (instruction->kind == INSTRUCTION_REDUCE));
    }
    for (int i = 0; i < program->store_count; i++)
        note_use(b, program->stores[i], schedule_store_phase(b->schedule, program->stores[i]));
}

/* Raises `rows` to the rows of states that the phase needs. */
static bool add_wide_phase(struct schedule_builder *b, int phase, int64_t *rows)
{
    struct schedule *schedule = b->schedule;
    int before = schedule->pass_count;
    if (phase == 1 && b->fold.kernel == KERNEL_FOLD)
        schedule->passes[schedule->pass_count++] = b->fold;
    else if (!add_pass(b, (struct pass){PASS_WIDE, phase, phase, .kept_across = b->kept_across},
                       b->reduced))
        return false;
    if (schedule->pass_count == before || !schedule->passes[before].leaves_states)
        return true;
    int64_t left = size_divide_up(b->reduced, schedule->passes[before].tile_reduced), used = 1;
    if (left > 1 &&
        !add_pass(b, (struct pass){PASS_MERGING, phase, phase, .kept_across = true}, left))
        return false;
    for (; left > 1; left = size_divide_up(left, schedule->passes[before + 1].tile_reduced))
        used += left;
    *rows = size_max(*rows, used);
    return true;
}

static bool add_phases(struct schedule_builder *b, int last_phase)
{
    int64_t rows = 0;
    place_in_scratch(b);
    for (int phase = 0; phase <= last_phase; phase++)
        if (!(phase % 2 == 1
                  ? add_wide_phase(b, phase, &rows)
                  : add_pass(b, (struct pass){PASS_NARROW, phase, .last_phase = phase}, 1)))
            return false;
    b->schedule->states = reserve_scratch(b->schedule, rows * b->schedule->state_words * b->kept *
                                                           (int64_t)sizeof(uint64_t));
    return true;
}

static bool add_folding(struct schedule_builder *b, const struct workload *workload, int last_phase)
{
    struct pass direct = {PASS_WIDE, .kept_across = b->kept_across};
    if (!(direct.endpoints =
              arena_alloc(b->arena, DIRECT_ENDPOINTS_MAX, sizeof *direct.endpoints, b->err)))
        return false;
    if (direct_find_fold(&direct, workload))
        b->fold = direct;
    else if (direct_find_softmax(&direct, workload))
        b->schedule->passes[b->schedule->pass_count++] = direct;
    else if (!workload->splits && !try_whole_rows(b, last_phase))
        return false;
    return b->schedule->pass_count > 0 || add_phases(b, last_phase);
}

static bool add_map(struct schedule_builder *b, int last_phase)
{
    struct half_chain *chain = arena_alloc(b->arena, 1, sizeof *chain, b->err);
    if (!chain || !add_phases(b, last_phase))
        return false;
    if (last_phase == 0 && direct_find_chain(chain, b->schedule->passes, b->schedule->program))
        b->schedule->passes->chain = chain;
    return true;
}

static int last_phase_of(const struct program *program)
{
    int count = program->instruction_count;
    return count > 0 ? program->instructions[count - 1].phase : 0;
}

/* Narrow stores wait for the last narrow phase, because a task that accumulates stores none. */
int schedule_store_phase(const struct schedule *schedule, int cell)
{
    if (!schedule->program->cells[cell].wide)
        return last_phase_of(schedule->program) & ~1;
    return schedule->homes[cell].phase < 0 ? 1 : schedule->homes[cell].phase;
}

bool schedule_build(struct schedule *schedule, struct arena *arena, const struct workload *workload,
                    struct error *err)
{
    const struct program *program = workload->program;
    const struct box *box = &workload->largest;
    int last_phase = last_phase_of(program) | (box->reduced != 0);
    *schedule = (struct schedule){program, .state_words = program_state_words(program)};
    schedule->passes = arena_alloc(arena, 2 * (size_t)last_phase + 1, sizeof(struct pass), err);
    schedule->homes =
        arena_alloc(arena, (size_t)program->cell_count, sizeof(struct cell_home), err);
    if (!schedule->passes || !schedule->homes)
        return false;
    for (int i = 0; i < program->cell_count; i++)
        schedule->homes[i] = (struct cell_home){-1, -1};
    for (int i = 0; i < program->instruction_count; i++)
        schedule->homes[program->instructions[i].result].phase = program->instructions[i].phase;
    struct schedule_builder b = {schedule, arena, box_count(box, false), box_count(box, true),
                                 .err = err};
    b.kept_across = workload->kept_inside && b.kept > 1;
    return box->reduced ? add_folding(&b, workload, last_phase) : add_map(&b, last_phase);
}
