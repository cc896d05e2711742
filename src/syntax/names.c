/* One walk collects the names that a function binds, and a second resolves what it uses. */
#include "syntax/names.h"

#include <string.h>

#include "base/sizes.h"
#include "base/spelling.h"

struct name_entry {
    const char *name;
    int slot;
    unsigned uses;
    bool is_bound; /* by the program, at its top level */
    const char **fields;
    size_t field_count;
};

/* A function or a comprehension. */
struct name_space {
    struct table names;
    const struct name_space *outer;
};

struct resolver {
    struct arena *arena;
    struct tree *tree;
    const struct name_space *space; /* NULL at the top level */
    struct error *err;
};

static bool has_name(const void *entry, const void *name)
{
    return strcmp(((const struct name_entry *)entry)->name, name) == 0;
}

static struct name_entry *find(const struct table *table, const char *name)
{
    return table_find(table, table_hash(0, name, strlen(name)), has_name, name);
}

/* NULL with the error set. */
static struct name_entry *enter(struct resolver *r, struct table *table, const char *name)
{
    struct name_entry *entry = find(table, name), model = {name, .slot = (int)table->count};
    if (entry || !(entry = arena_copy(r->arena, &model, sizeof model, r->err)))
        return entry;
    return table_add(table, r->arena, table_hash(0, name, strlen(name)), entry, r->err) ? entry
                                                                                        : NULL;
}

/* Enters the names that a target binds. */
static bool declare(struct resolver *r, struct table *table, const struct step *target,
                    bool is_bound)
{
    if (target->kind == STEP_NAME && !target->next) {
        struct name_entry *entry = enter(r, table, target->text);
        if (entry)
            entry->is_bound |= is_bound;
        return entry != NULL;
    }
    for (const struct item *item = target->kind == STEP_LIST ? target->items : NULL; item;
         item = item->next)
        if (!declare(r, table, item->steps, is_bound))
            return false;
    return true;
}

static bool has_targets(const struct statement *statement)
{
    return statement->kind != STATEMENT_ASSERT && statement->kind != STATEMENT_RAISE;
}

/* The statement that goes on from this one, as an `elif` does, or NULL. Such chains can be long. */
static struct statement *sequel_of(const struct statement *statement)
{
    return statement->otherwise && !statement->otherwise->next ? statement->otherwise : NULL;
}

static bool declare_all(struct resolver *r, struct table *table, const struct statement *block)
{
    for (; block; block = block->next) {
        for (const struct statement *each = block; each; each = sequel_of(each)) {
            for (const struct item *item = each->items; item && has_targets(each);
                 item = item->next)
                if (!declare(r, table, item->steps, false))
                    return false;
            if (!declare_all(r, table, each->body) ||
                (!sequel_of(each) && !declare_all(r, table, each->otherwise)))
                return false;
        }
    }
    return true;
}

/* Keeps a NULL after the last. */
static bool note_field(struct resolver *r, struct name_entry *entry, const char *field)
{
    for (size_t i = entry->field_count > 0; i < 2; i++)
        if (!(entry->fields = arena_grow(r->arena, entry->fields, entry->field_count + i,
                                         sizeof field, r->err)))
            return false;
    entry->fields[entry->field_count++] = field;
    entry->fields[entry->field_count] = NULL;
    return true;
}

/* Notes the fields that the step after a name picks. A table's attributes are of all its columns.
 */
static bool note_fields(struct resolver *r, struct name_entry *entry, const struct step *step)
{
    if (step && step->kind == STEP_ATTRIBUTE &&
        !spelling_is_among(step->text, "shape ndim size dtype T mT real imag"))
        return note_field(r, entry, step->text);
    const struct item *item =
        step && step->kind == STEP_INDEX && !step->is_tuple ? step->items : NULL;
    if (item && item->steps->kind == STEP_LIST && !item->steps->next)
        item = item->steps->items;
    entry->uses |= item ? 0 : USE_WHOLE;
    for (; item; item = item->next) {
        if (item->stars || item->steps->kind != STEP_STRING || item->steps->next)
            entry->uses |= USE_WHOLE;
        else if (!note_field(r, entry, item->steps->text))
            return false;
    }
    return true;
}

static bool resolve_name(struct resolver *r, struct step *step, unsigned uses)
{
    int hops = 0;
    for (const struct name_space *space = r->space; space; space = space->outer, hops++) {
        const struct name_entry *local = find(&space->names, step->text);
        if (local) {
            step->variable = (struct variable){true, hops, local->slot};
            return true;
        }
    }
    struct name_entry *entry = uses ? enter(r, &r->tree->uses, step->text) : NULL;
    if (!entry || entry->is_bound)
        return entry || !uses;
    entry->uses |= uses;
    return note_fields(r, entry, step->next);
}

static bool takes_list(const char *function)
{
    static const char *const takers[] = {"len", "concat", "concatenate", "stack"};
    for (size_t i = 0; i < COUNT_OF(takers); i++)
        if (strcmp(function, takers[i]) == 0)
            return true;
    return false;
}

/* Whether the step would suit a list as the value just before it. */
static bool applies_to_list(const struct step *step)
{
    if (step->kind == STEP_INDEX)
        return !step->is_tuple && step->items->steps->kind != STEP_SLICE;
    return step->kind == STEP_METHOD && takes_list(step->text);
}

/* `as_list` says what is done with the value of the whole expression, which may be NULL. */
static bool resolve_steps(struct resolver *r, struct step *step, bool as_list);
static bool resolve_block(struct resolver *r, struct statement *block, bool is_top);

/* An update gives all of what it has changed. */
static bool resolve_changed(struct resolver *r, struct step *target)
{
    return resolve_steps(r, target, false) &&
           (target->kind != STEP_NAME || resolve_name(r, target, USE_WHOLE));
}

static bool resolve_target(struct resolver *r, struct step *target)
{
    if (target->kind != STEP_LIST)
        return target->next ? resolve_changed(r, target) : resolve_name(r, target, 0);
    for (struct item *item = target->items; item; item = item->next)
        if (!resolve_target(r, item->steps))
            return false;
    return true;
}

static bool resolve_comprehension(struct resolver *r, struct comprehension *c)
{
    struct name_space space = {.outer = r->space};
    bool sound = resolve_steps(r, c->clauses->steps, true);
    for (int i = 0; sound && i < c->clause_count; i++)
        sound = !c->clauses[i].target || declare(r, &space.names, c->clauses[i].target, false);
    c->slot_count = (int)space.names.count;
    r->space = &space;
    for (int i = 0; sound && i < c->clause_count; i++)
        sound = (!c->clauses[i].target || resolve_target(r, c->clauses[i].target)) &&
                (i == 0 || resolve_steps(r, c->clauses[i].steps, c->clauses[i].target != NULL));
    sound = sound && resolve_steps(r, c->key, false) && resolve_steps(r, c->value, false);
    r->space = space.outer;
    return sound;
}

static bool resolve_definition(struct resolver *r, struct definition *definition)
{
    struct name_space space = {.outer = r->space};
    for (struct item *item = definition->parameters; item; item = item->next)
        if (!resolve_steps(r, item->steps, false) || !enter(r, &space.names, item->name))
            return false;
    if (!declare_all(r, &space.names, definition->body))
        return false;
    definition->slot_count = (int)space.names.count;
    r->space = &space;
    bool sound = resolve_block(r, definition->body, false);
    r->space = space.outer;
    return sound;
}

/* A bare key is a use only where it has Python's meaning. */
static bool resolve_items(struct resolver *r, const struct step *step)
{
    for (struct item *item = step->items; item; item = item->next) {
        bool as_list = item->stars == 1 ||
                       (item == step->items && step->kind == STEP_CALL && takes_list(step->text));
        bool is_bare = item->key && item->name && !r->tree->imports_numpy;
        if (!(is_bare ? resolve_name(r, item->key, 0) : resolve_steps(r, item->key, false)) ||
            !resolve_steps(r, item->steps, as_list))
            return false;
    }
    return true;
}

static bool resolve_step(struct resolver *r, struct step *step, bool as_list)
{
    switch (step->kind) {
    case STEP_NAME:
        as_list = step->next ? applies_to_list(step->next) : as_list;
        return resolve_name(r, step, as_list ? USE_ANY | USE_AS_LIST : USE_ANY);
    case STEP_COMPREHENSION:
        return resolve_comprehension(r, step->comprehension);
    case STEP_FUNCTION:
        return resolve_definition(r, step->definition);
    case STEP_CALL:
    case STEP_METHOD:
        return resolve_name(r, step, 0) && resolve_items(r, step);
    case STEP_NUMBER:
    case STEP_UNARY:
    case STEP_BINARY:
        return true;
    default:
        return resolve_items(r, step);
    }
}

static bool resolve_steps(struct resolver *r, struct step *step, bool as_list)
{
    for (; step; step = step->next)
        if (!resolve_step(r, step, as_list))
            return false;
    return true;
}

static bool resolve_statement(struct resolver *r, struct statement *statement)
{
    bool unpacks = statement->kind == STATEMENT_FOR || (statement->kind == STATEMENT_ASSIGN &&
                                                        statement->items->steps->kind == STEP_LIST);
    if (statement->kind != STATEMENT_PASS && !resolve_steps(r, statement->steps, unpacks))
        return false;
    for (struct item *item = statement->items; item; item = item->next)
        if (statement->kind == STATEMENT_AUGMENT ? !resolve_changed(r, item->steps)
            : !has_targets(statement)            ? !resolve_steps(r, item->steps, false)
                                                 : !resolve_target(r, item->steps))
            return false;
    return resolve_block(r, statement->body, false) &&
           (sequel_of(statement) || resolve_block(r, statement->otherwise, false));
}

static bool resolve_block(struct resolver *r, struct statement *block, bool is_top)
{
    for (; block; block = block->next) {
        for (struct statement *each = block; each; each = sequel_of(each))
            if (!resolve_statement(r, each))
                return false;
        for (struct item *item = block->items; item && is_top && block->kind == STATEMENT_ASSIGN;
             item = item->next)
            if (!declare(r, &r->tree->uses, item->steps, true))
                return false;
    }
    return true;
}

bool names_resolve(struct arena *arena, struct tree *tree, struct error *err)
{
    return resolve_block(&(struct resolver){arena, tree, .err = err}, tree->statements, true);
}

unsigned names_uses(const struct tree *tree, const char *name)
{
    const struct name_entry *entry = find(&tree->uses, name);
    return entry ? entry->uses : 0;
}

const char *const *names_fields(const struct tree *tree, const char *name)
{
    const struct name_entry *entry = find(&tree->uses, name);
    return entry && !(entry->uses & USE_WHOLE) ? entry->fields : NULL;
}
