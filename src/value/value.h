/* The values of the language. They are small, passed by copy, and point into the graph's arena. */
#ifndef TENSQ_VALUE_VALUE_H
#define TENSQ_VALUE_VALUE_H

#include "array/context.h"
#include "tensor/data.h"

/* The range of weak integers. A tensor's are within 64 bits. */
__extension__ typedef __int128 wide_int __attribute__((aligned(8)));

enum value_kind {
    VALUE_NONE,
    /* Numbers are weak: they take the dtype of the tensor that they meet. */
    VALUE_BOOL,
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_COMPLEX,
    VALUE_TENSOR,
    VALUE_RAGGED, /* its lists vary in length, or something in it can be missing */
    VALUE_LIST,
    VALUE_RECORD,
    VALUE_STRING,
    VALUE_DTYPE,
    VALUE_SLICE,
    VALUE_ELLIPSIS,
    VALUE_FUNCTION,
    VALUE_MODULE,
    VALUE_ITERATOR,
    VALUE_UNSET,      /* in the slot of a name that is not bound */
    VALUE_SELECTIONS, /* only while a comprehension takes many pieces at once; see value/each.h */
    VALUE_TEXT,       /* a tensor of strings; see value/text_tensor.h */
    VALUE_UNUSABLE    /* a part of an input that is an error to use */
};

struct value {
    enum value_kind kind;
    bool is_stored_whole;         /* see value/lineage.h */
    const struct comparison *why; /* what made a truth, or NULL */
    union {
        wide_int integer;         /* VALUE_BOOL too */
        struct complex128 number; /* VALUE_REAL too */
        struct node *node;
        const struct ragged *ragged;
        const struct list *list;
        const struct record *record;
        const char *string;
        struct {
            enum dtype dtype;
            bool is_builtin; /* it was written as Python's bool, int, float or complex */
        };
        const struct callable *callable;
        const struct module *module;
        struct iterator *iterator;
        const struct value *slice; /* start, stop and step */
        const struct selections *selections;
        const struct text_tensor *text;
        const struct data *unusable;
    };
    const struct data *origin;    /* the part of an input that it stands for, or NULL */
    const struct record *columns; /* see value/lineage.h */
    struct alias *alias;          /* see value/alias.h */
};

/* A part of whatever holds other values. See value/hold.h. */
struct holder {
    enum holder_kind { HOLDER_LIST, HOLDER_RECORD, HOLDER_FRAME, HOLDER_ITERATOR } kind;
    int holds;
    bool holds_items, is_waiting;
    struct holder *next;
};

/* What a truth is about, so that a false check can be explained. */
struct comparison {
    struct value outcome; /* `test`, or all of it */
    struct value test, left, right;
    const char *relation; /* such as "<". Without one, any operands are truths joined by `and` */
    const struct ragged *ragged; /* the structure, if the tensors above are its flat values */
    const char *text;            /* in place of operands: the whole comparison, of two tuples */
};

static inline bool comparison_is_conjunction(const struct comparison *why)
{
    return why && !why->relation && why->left.kind != VALUE_NONE;
}

static inline struct value value_bool(bool truth)
{
    return (struct value){VALUE_BOOL, .integer = truth};
}

static inline struct value value_integer(wide_int integer)
{
    return (struct value){VALUE_INTEGER, .integer = integer};
}

static inline struct value value_real(double real)
{
    return (struct value){VALUE_REAL, .number = {real, 0}};
}

static inline bool value_is_number(struct value value)
{
    return value.kind >= VALUE_BOOL && value.kind <= VALUE_COMPLEX;
}

static inline struct value value_string(const char *string)
{
    return (struct value){VALUE_STRING, .string = string};
}

static inline struct value value_dtype(enum dtype dtype)
{
    return (struct value){VALUE_DTYPE, .dtype = dtype};
}

/* Wraps the outcome of a formula, which may have failed. */
static inline bool value_tensor(struct node *node, struct value *value)
{
    if (node)
        *value = (struct value){VALUE_TENSOR, .node = node};
    return node != NULL;
}

/* "a list", "a string" and so on, for messages. */
const char *value_kind_name(struct value value);

/* Sets the error for a value that is not what is `wanted`, or an unusable one's own. */
void value_write_refusal(struct context *cx, struct value value, const char *wanted);

static inline bool value_refuse(struct context *cx, struct value value, const char *wanted)
{
    value_write_refusal(cx, value, wanted);
    return false;
}

#endif
