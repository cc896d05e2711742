/* Pouring a tensor into libcrypto, which is loaded only for this. */
#include "cli/digest.h"

/* Its newer interface allocates thousands of times, and crashes if one of them fails. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <stdio.h>

#include "array/vector.h"
#include "base/shared_library.h"
#include "base/sizes.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/ragged.h"
#include "value/text_tensor.h"

_Static_assert(sizeof LIBCRYPTO_SONAME > 1,
               "libcrypto.so was not found: install it, or set LIBCRYPTO_SONAME");

#define EACH_CALL(X) X(SHA256_Init) X(SHA256_Update) X(SHA256_Final)

struct libcrypto {
    EACH_CALL(SHARED_FIELD)
};

struct hasher {
    struct sink sink;
    struct libcrypto calls;
    SHA256_CTX state;
    const char **words; /* while codes are poured; otherwise NULL */
};

static bool fail(struct error *err)
{
    return error_set(err, "libcrypto cannot compute a SHA-256");
}

static bool add_bytes(struct hasher *h, const void *bytes, size_t size, struct error *err)
{
    return h->calls.SHA256_Update(&h->state, bytes, size) || fail(err);
}

static bool add_run(struct sink *sink, int64_t first, const void *bytes, size_t size,
                    struct error *err)
{
    (void)first;
    struct hasher *h = (struct hasher *)sink;
    if (!h->words)
        return add_bytes(h, bytes, size, err);
    for (size_t i = 0; i < size / sizeof(int32_t); i++) {
        const char *word = h->words[((const int32_t *)bytes)[i]];
        if (!add_bytes(h, word, strlen(word) + 1, err))
            return false;
    }
    return true;
}

static bool add_tensor(struct hasher *h, struct context *cx, struct node *x)
{
    return x && (x->count == 0 || vector_pour(cx, x, &h->sink));
}

static bool add_heading(struct hasher *h, const char *type, const char *shape, struct error *err)
{
    char line[2 * sizeof(struct shape_text)];
    return add_bytes(h, line, (size_t)snprintf(line, sizeof line, "%s %s\n", type, shape), err);
}

/* For each axis the offsets of its lists, and whether each entry is there. Leaves the values that
 * are. */
static bool add_structure(struct hasher *h, struct context *cx, const struct ragged *r,
                          struct node **values)
{
    struct graph *g = cx->graph;
    for (int axis = 0; axis < r->rank; axis++) {
        const struct level *level = &r->levels[axis];
        struct node *offsets = level->offsets
                                   ? level->offsets
                                   : offsets_evenly(cx, ragged_lists(r, axis),
                                                    axis > 0 ? level->length : level->count);
        struct node *present = level->present ? level->present
                                              : graph_broadcast(g, graph_number(g, DTYPE_BOOL, 1),
                                                                &(struct shape){1, {level->count}});
        if (!add_tensor(h, cx, offsets) || !add_tensor(h, cx, present))
            return false;
    }
    struct node *present = r->levels[r->rank - 1].present;
    return (*values = present ? vector_filter(cx, r->values, present) : r->values) != NULL;
}

static bool add_value(struct hasher *h, struct context *cx, struct value value)
{
    struct text_tensor text = {0};
    bool is_text = value.kind == VALUE_TEXT || value.kind == VALUE_STRING;
    if (is_text ? !text_tensor_from(cx, value, &text) : !convert_to_array(cx, &value))
        return false;
    value = is_text ? text.codes : value;
    bool is_ragged = value.kind == VALUE_RAGGED;
    struct node *values = is_ragged ? value.ragged->values : value.node;
    if (!add_heading(h, is_text ? "text" : dtype_name(values->dtype),
                     is_ragged ? "ragged" : shape_text(values->shape).text, cx->err) ||
        (is_ragged && !add_structure(h, cx, value.ragged, &values)))
        return false;
    h->words = is_text ? text.dictionary->words : NULL;
    return add_tensor(h, cx, values);
}

bool digest_compute(struct context *cx, struct value value, struct digest *digest)
{
#define SYMBOL(name) {#name, offsetof(struct libcrypto, name)},
    static const struct shared_symbol symbols[] = {EACH_CALL(SYMBOL)};
    struct hasher h = {{"the digest", .ordered = true, .write = add_run}};
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    if (!shared_library_load(LIBCRYPTO_SONAME, "libcrypto, which --digest needs", symbols,
                             COUNT_OF(symbols), &h.calls, cx->err))
        return false;
    bool done = (h.calls.SHA256_Init(&h.state) || fail(cx->err)) && add_value(&h, cx, value) &&
                (h.calls.SHA256_Final(bytes, &h.state) || fail(cx->err));
    for (size_t i = 0; done && i < sizeof digest->text / 2; i++)
        sprintf(digest->text + 2 * i, "%02x", bytes[i]);
    return done;
}
