/* Pickle's stack machine. */
#include "io/pt/pickle.h"

#include <inttypes.h>
#include <limits.h>

#include "io/pt/opcodes.h"
#include "scalar/bits.h"

enum { PROTOCOL_MAX = 5, NAME_SIZE_MAX = 1024 };

struct unpickler {
    struct cursor *cursor;
    struct arena *arena;
    struct error *err;
    struct buffer stack; /* of objects, with NULL for a mark */
    struct buffer memo;  /* of objects */
    struct pickled *last_persistent;
};

static bool fail(const struct unpickler *u, const char *problem)
{
    return error_set(u->err, "%s: corrupt: before byte %" PRId64 " the pickle %s",
                     u->cursor->medium.name, u->cursor->at, problem);
}

static struct pickled **objects_in(const struct buffer *buffer, size_t *count)
{
    *count = buffer->size / sizeof(struct pickled *);
    return (struct pickled **)buffer->bytes;
}

static bool push(struct unpickler *u, struct pickled *object)
{
    return buffer_append(&u->stack, &object, sizeof object, u->err);
}

static bool push_new(struct unpickler *u, struct pickled model)
{
    struct pickled *object = arena_alloc(u->arena, 1, sizeof *object, u->err);
    if (!object)
        return false;
    *object = model;
    u->last_persistent = model.kind == PICKLED_PERSISTENT ? object : u->last_persistent;
    return push(u, object);
}

/* The objects stay valid until the next push. NULL with the error set. */
static struct pickled **peek(struct unpickler *u, size_t count)
{
    size_t depth, found = 0;
    struct pickled **stack = objects_in(&u->stack, &depth);
    while (found < count && found < depth && stack[depth - 1 - found])
        found++;
    if (found == count)
        return stack + depth - count;
    fail(u, "takes more from its stack than it has put there");
    return NULL;
}

static struct pickled **pop(struct unpickler *u, size_t count)
{
    struct pickled **objects = peek(u, count);
    u->stack.size -= objects ? count * sizeof *objects : 0;
    return objects;
}

/* In place of a count: those after the last mark, which goes too. */
#define TO_MARK SIZE_MAX

static struct pickled **pop_some(struct unpickler *u, size_t *count)
{
    if (*count != TO_MARK)
        return pop(u, *count);
    size_t depth, first;
    struct pickled **stack = objects_in(&u->stack, &depth);
    for (first = depth; first > 0 && stack[first - 1];)
        first--;
    if (first == 0) {
        fail(u, "lacks a mark");
        return NULL;
    }
    *count = depth - first;
    u->stack.size = (first - 1) * sizeof *stack;
    return stack + first;
}

static bool add_items(struct unpickler *u, struct pickled *to, struct pickled **items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(to->items = arena_grow(u->arena, to->items, to->count, sizeof *items, u->err)))
            return false;
        to->items[to->count++] = items[i];
    }
    return true;
}

static bool collect(struct unpickler *u, struct pickled whole, size_t count)
{
    struct pickled **items = pop_some(u, &count);
    return items &&
           (whole.kind != PICKLED_DICT || count % 2 == 0 || fail(u, "has a key without a value")) &&
           add_items(u, &whole, items, count) && push_new(u, whole);
}

/* `kind` is that of the plain container that takes such items. */
static bool extend(struct unpickler *u, enum pickled_kind kind, size_t count)
{
    struct pickled **items = pop_some(u, &count), **to = items ? peek(u, 1) : NULL;
    if (!to)
        return false;
    if (((*to)->kind != kind && (*to)->kind != PICKLED_CALL) ||
        (kind == PICKLED_DICT && count % 2 != 0))
        return fail(u, "adds items to something that cannot hold them");
    return add_items(u, *to, items, count);
}

static bool take_number(struct unpickler *u, size_t size, uint64_t *number)
{
    return cursor_little(u->cursor, size, number, u->err);
}

static bool push_other(struct unpickler *u, const char *what)
{
    return push_new(u, (struct pickled){PICKLED_OTHER, .text = what});
}

static bool read_integer(struct unpickler *u, uint64_t size, bool is_signed)
{
    uint64_t bits, high = 0;
    if (size > sizeof bits + 1)
        return cursor_skip(u->cursor, size, u->err) && push_other(u, "an integer beyond 64 bits");
    if (!take_number(u, size < sizeof bits ? size : sizeof bits, &bits) ||
        (size > sizeof bits && !take_number(u, 1, &high)))
        return false;
    if (is_signed && size > 0 && size < sizeof bits && bits >> (size * CHAR_BIT - 1))
        bits |= UINT64_MAX << size * CHAR_BIT;
    if (size > sizeof bits && high != 0 && (high != UINT8_MAX || bits <= INT64_MAX))
        return push_other(u, "an integer beyond 64 bits");
    bool is_unsigned = size > sizeof bits && high == 0 && bits > INT64_MAX;
    return push_new(u, (struct pickled){is_unsigned ? PICKLED_UNSIGNED : PICKLED_INTEGER,
                                        .integer = (int64_t)bits});
}

/* These begin with a length of that many bytes. */
static bool read_long(struct unpickler *u, size_t length_size)
{
    uint64_t size;
    return take_number(u, length_size, &size) && read_integer(u, size, true);
}

static bool read_string(struct unpickler *u, size_t length_size)
{
    uint64_t size;
    const char *text =
        take_number(u, length_size, &size) ? cursor_copy(u->cursor, u->arena, size, u->err) : NULL;
    return text && push_new(u, (struct pickled){PICKLED_STRING, .text = text, .size = size});
}

static bool skip_bytes(struct unpickler *u, size_t length_size)
{
    uint64_t size;
    return take_number(u, length_size, &size) && cursor_skip(u->cursor, size, u->err) &&
           push_other(u, "a Python bytes object");
}

static bool read_line(struct unpickler *u, char line[NAME_SIZE_MAX])
{
    for (size_t i = 0; i < NAME_SIZE_MAX; i++) {
        if (!cursor_take(u->cursor, &line[i], 1, u->err))
            return false;
        if (line[i] == '\n') {
            line[i] = '\0';
            return true;
        }
    }
    return fail(u, "has a name that is too long");
}

static bool push_global(struct unpickler *u, const char *module, const char *name)
{
    const char *text =
        arena_print(u->arena, u->err, "%.*s.%.*s", NAME_SIZE_MAX, module, NAME_SIZE_MAX, name);
    return text && push_new(u, (struct pickled){PICKLED_GLOBAL, .text = text});
}

static bool read_global(struct unpickler *u)
{
    char module[NAME_SIZE_MAX], name[NAME_SIZE_MAX];
    return read_line(u, module) && read_line(u, name) && push_global(u, module, name);
}

static bool join_global(struct unpickler *u)
{
    struct pickled **names = pop(u, 2);
    return names && (names[0]->kind == PICKLED_STRING && names[1]->kind == PICKLED_STRING
                         ? push_global(u, names[0]->text, names[1]->text)
                         : fail(u, "has a name that is no string"));
}

/* Any operand after the first two is left out. */
static bool push_call(struct unpickler *u, size_t count)
{
    struct pickled **x = pop(u, count);
    return x && push_new(u, (struct pickled){PICKLED_CALL, .callee = x[0], .arguments = x[1]});
}

/* Picklers number the objects as they come, and optimisers only leave some out. */
static bool remember(struct unpickler *u, size_t index_size)
{
    struct pickled **top = peek(u, 1), *none = NULL;
    uint64_t index = u->memo.size / sizeof none;
    if (!top || (index_size > 0 && !take_number(u, index_size, &index)))
        return false;
    if (index > (uint64_t)u->cursor->at)
        return fail(u, "numbers more objects than it has");
    while (u->memo.size <= index * sizeof none)
        if (!buffer_append(&u->memo, &none, sizeof none, u->err))
            return false;
    objects_in(&u->memo, &(size_t){0})[index] = *top;
    return true;
}

static bool recall(struct unpickler *u, size_t index_size)
{
    uint64_t index;
    size_t count;
    struct pickled **memo = objects_in(&u->memo, &count);
    return take_number(u, index_size, &index) &&
           (index < count && memo[index] ? push(u, memo[index])
                                         : fail(u, "refers to an object that it lacks"));
}

static bool perform(struct unpickler *u, enum pickle_opcode opcode)
{
    uint64_t number;
    struct pickled **top;
    switch (opcode) {
    case PICKLE_PROTO:
        return take_number(u, 1, &number) &&
               (number <= PROTOCOL_MAX || fail(u, "names an unknown protocol"));
    case PICKLE_FRAME:
        return take_number(u, sizeof(uint64_t), &number);
    case PICKLE_MARK:
        return push(u, NULL);
    case PICKLE_POP:
    case PICKLE_BUILD: /* its state is left out */
        return pop(u, 1) != NULL;
    case PICKLE_POP_MARK:
        return pop_some(u, &(size_t){TO_MARK}) != NULL;
    case PICKLE_DUP:
        return (top = peek(u, 1)) && push(u, *top);
    case PICKLE_NONE:
        return push_new(u, (struct pickled){.kind = PICKLED_NONE});
    case PICKLE_NEWTRUE:
    case PICKLE_NEWFALSE:
        return push_new(u, (struct pickled){PICKLED_BOOL, .integer = opcode == PICKLE_NEWTRUE});
    case PICKLE_BININT1:
        return read_integer(u, sizeof(uint8_t), false);
    case PICKLE_BININT2:
        return read_integer(u, sizeof(uint16_t), false);
    case PICKLE_BININT:
        return read_integer(u, sizeof(int32_t), true);
    case PICKLE_LONG1:
        return read_long(u, sizeof(uint8_t));
    case PICKLE_LONG4:
        return read_long(u, sizeof(uint32_t));
    case PICKLE_BINFLOAT:
        return cursor_big(u->cursor, sizeof(double), &number, u->err) &&
               push_new(u, (struct pickled){PICKLED_FLOAT, .real = f64_from_bits(number)});
    case PICKLE_SHORT_BINSTRING:
    case PICKLE_SHORT_BINUNICODE:
        return read_string(u, sizeof(uint8_t));
    case PICKLE_BINSTRING:
    case PICKLE_BINUNICODE:
        return read_string(u, sizeof(uint32_t));
    case PICKLE_BINUNICODE8:
        return read_string(u, sizeof(uint64_t));
    case PICKLE_SHORT_BINBYTES:
        return skip_bytes(u, sizeof(uint8_t));
    case PICKLE_BINBYTES:
        return skip_bytes(u, sizeof(uint32_t));
    case PICKLE_BINBYTES8:
    case PICKLE_BYTEARRAY8:
        return skip_bytes(u, sizeof(uint64_t));
    case PICKLE_EMPTY_TUPLE:
        return push_new(u, (struct pickled){.kind = PICKLED_TUPLE});
    case PICKLE_TUPLE1:
    case PICKLE_TUPLE2:
    case PICKLE_TUPLE3:
        return collect(u, (struct pickled){.kind = PICKLED_TUPLE}, 1 + opcode - PICKLE_TUPLE1);
    case PICKLE_TUPLE:
        return collect(u, (struct pickled){.kind = PICKLED_TUPLE}, TO_MARK);
    case PICKLE_EMPTY_LIST:
        return push_new(u, (struct pickled){.kind = PICKLED_LIST});
    case PICKLE_LIST:
        return collect(u, (struct pickled){.kind = PICKLED_LIST}, TO_MARK);
    case PICKLE_APPEND:
    case PICKLE_APPENDS:
        return extend(u, PICKLED_LIST, opcode == PICKLE_APPEND ? 1 : TO_MARK);
    case PICKLE_EMPTY_DICT:
        return push_new(u, (struct pickled){.kind = PICKLED_DICT});
    case PICKLE_DICT:
        return collect(u, (struct pickled){.kind = PICKLED_DICT}, TO_MARK);
    case PICKLE_SETITEM:
    case PICKLE_SETITEMS:
        return extend(u, PICKLED_DICT, opcode == PICKLE_SETITEM ? 2 : TO_MARK);
    case PICKLE_EMPTY_SET:
        return push_other(u, "a Python set");
    case PICKLE_ADDITEMS:
        return extend(u, PICKLED_OTHER, TO_MARK);
    case PICKLE_FROZENSET:
    case PICKLE_OBJ:
        return collect(u, (struct pickled){PICKLED_OTHER, .text = "a Python object"}, TO_MARK);
    case PICKLE_GLOBAL:
        return read_global(u);
    case PICKLE_STACK_GLOBAL:
        return join_global(u);
    case PICKLE_REDUCE:
    case PICKLE_NEWOBJ:
    case PICKLE_NEWOBJ_EX:
        return push_call(u, opcode == PICKLE_NEWOBJ_EX ? 3 : 2);
    case PICKLE_BINPERSID:
        return (top = pop(u, 1)) &&
               push_new(u, (struct pickled){PICKLED_PERSISTENT, .arguments = *top,
                                            .earlier = u->last_persistent});
    case PICKLE_MEMOIZE:
        return remember(u, 0);
    case PICKLE_BINPUT:
    case PICKLE_LONG_BINPUT:
        return remember(u, opcode == PICKLE_BINPUT ? sizeof(uint8_t) : sizeof(uint32_t));
    case PICKLE_BINGET:
    case PICKLE_LONG_BINGET:
        return recall(u, opcode == PICKLE_BINGET ? sizeof(uint8_t) : sizeof(uint32_t));
    default:
        return fail(u, "has an opcode that torch.save does not write, in protocols 2 to 5");
    }
}

static bool run(struct unpickler *u, struct pickle *pickle)
{
    uint64_t opcode;
    while (take_number(u, 1, &opcode)) {
        if (opcode == PICKLE_STOP) {
            struct pickled **top = peek(u, 1);
            *pickle = (struct pickle){top ? *top : NULL, u->last_persistent};
            return top != NULL;
        }
        if (!perform(u, (enum pickle_opcode)opcode))
            return false;
    }
    return false;
}

bool pickle_read(struct cursor *cursor, struct arena *arena, struct pickle *pickle,
                 struct error *err)
{
    struct unpickler u = {cursor, arena, err, {arena->budget}, .memo = {arena->budget}};
    bool is_read = run(&u, pickle);
    buffer_free(&u.stack);
    buffer_free(&u.memo);
    return is_read;
}
