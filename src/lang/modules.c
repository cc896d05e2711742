/* The table of prefixes, and finding and running a module's file, once. */
#include "lang/modules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "lang/variables.h"
#include "value/text.h"

enum { NUMPY, LINALG, FFT, RANDOM, MATH, FUNCTIONAL, RE, FNMATCH, TYPING };

static const struct module modules[] = {
    [NUMPY] = {"numpy", "np", true},
    [LINALG] = {"numpy.linalg", "linalg", true},
    [FFT] = {"numpy.fft", "fft", true},
    [RANDOM] = {"numpy.random", "random", true},
    [MATH] = {"math", "math",
              .floats = "sqrt cbrt exp exp2 expm1 log2 log10 log1p pow sin cos tan asin acos atan "
                        "atan2 sinh cosh tanh asinh acosh atanh degrees radians erf fmod copysign "
                        "nextafter isnan isinf isfinite"},
    [FUNCTIONAL] = {"torch.nn.functional", "F", true},
    [RE] = {"re", "re"},
    [FNMATCH] = {"fnmatch", "fnmatch"},

    /* Their names serve only annotations. */
    [TYPING] = {"typing"},
    {"numpy.typing"},
    {"collections.abc"},
    {"__future__"}};

#define MODULE(number)                           \
    {                                            \
        VALUE_MODULE, .module = &modules[number] \
    }
#define DTYPE(name)                        \
    {                                      \
        VALUE_DTYPE, .dtype = DTYPE_##name \
    }
#define INTEGER(number)                    \
    {                                      \
        VALUE_INTEGER, .integer = (number) \
    }

/* What is neither a function nor a constant of the language. NO_MODULE has the prefixes. */
enum { NO_MODULE = -1 };
static const struct {
    int module;
    const char *names;
    struct value value;
} members[] = {{NO_MODULE, "np", MODULE(NUMPY)},
               {NO_MODULE, "math", MODULE(MATH)},
               {NO_MODULE, "F", MODULE(FUNCTIONAL)},
               {NO_MODULE, "re", MODULE(RE)},
               {NUMPY, "lib stride_tricks", MODULE(NUMPY)},
               {NUMPY, "linalg", MODULE(LINALG)},
               {NUMPY, "fft", MODULE(FFT)},
               {NUMPY, "random", MODULE(RANDOM)},
               {NUMPY, "bool bool_", DTYPE(BOOL)},
               {NUMPY, "int_ intp long", DTYPE(I64)},
               {NUMPY, "intc", DTYPE(I32)},
               {NUMPY, "uint uintp", DTYPE(U64)},
               {NUMPY, "half", DTYPE(F16)},
               {NUMPY, "single", DTYPE(F32)},
               {NUMPY, "double", DTYPE(F64)},
               {NUMPY, "cdouble", DTYPE(C128)},
               {MATH, "tau", {VALUE_REAL, .number = {2 * M_PI, 0}}},
               {RE, "I IGNORECASE", INTEGER(2)},
               {RE, "M MULTILINE", INTEGER(8)},
               {RE, "S DOTALL", INTEGER(16)},
               {RE, "X VERBOSE", INTEGER(64)}};

static const char math_constants[] = "pi e inf nan";

/* NumPy's abstract types, which isinstance and issubdtype take by their names. */
static const char *const kinds[] = {"ndarray", "generic",       "number",
                                    "integer", "signedinteger", "unsignedinteger",
                                    "inexact", "floating",      "complexfloating"};

struct imported {
    const char *path;
    struct module module;
    bool is_ready;
    struct imported *next;
};

static bool find_member(int module, const char *name, struct value *value)
{
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (members[i].module == module && spelling_is_among(name, members[i].names)) {
            *value = members[i].value;
            return true;
        }
    }
    for (size_t i = 0; module == NUMPY && i < COUNT_OF(kinds); i++) {
        *value = value_string(kinds[i]);
        if (strcmp(name, kinds[i]) == 0)
            return true;
    }
    return false;
}

bool module_find_prefix(const char *name, struct value *module)
{
    return find_member(NO_MODULE, name, module);
}

static bool library_member(struct machine *m, const struct module *module, const char *name,
                           struct value *member)
{
    struct context *cx = m->cx;
    struct entry *entry = NULL;
    bool takes_floats = module->floats && spelling_is_among(name, module->floats);
    *member = (struct value){VALUE_NONE};
    if (!module->prefix || find_member((int)(module - modules), name, member) ||
        ((module->has_library || (module->floats && spelling_is_among(name, math_constants))) &&
         constant_find(name, member)))
        return true;
    if (!entry_find(cx, module->prefix, name, &entry) ||
        (!entry && *name != '_' && (module->has_library || takes_floats) &&
         !entry_find(cx, NULL, name, &entry)))
        return false;
    if (entry)
        return value_of_entry(cx, entry,
                              takes_floats                                  ? MANNER_FLOATS
                              : module->has_library && machine_is_script(m) ? MANNER_STRONG
                                                                            : MANNER_PLAIN,
                              member);
    if (module->has_library)
        return function_refuse_name(name, cx->err);
    error_set(cx->err, "tensq has no %s.%s", module->name, name);
    return error_hint(cx->err, "`tensq help` lists the functions");
}

bool module_member(struct machine *m, const struct module *module, const char *name,
                   struct value *member)
{
    if (!module->scope)
        return library_member(m, module, name, member);
    if ((*member = scope_look_up(module->scope, name)).kind != VALUE_UNSET)
        return alias_check(m->cx, member->alias, name);
    struct spelling spelling = {.word = name};
    for (const struct binding *binding = module->scope->bindings; binding; binding = binding->next)
        if (binding->field.value.kind != VALUE_UNSET)
            spelling_offer(&spelling, binding->field.key);
    return error_set(m->cx->err, "the module %s has no '%s'", module->name, name) ||
           spelling_hint(&spelling, m->cx->err);
}

/* Leaves the path NULL if the folder, which is that many bytes, has no such file. */
static bool try_folder(struct context *cx, const char *folder, size_t length, const char *name,
                       const char **path)
{
    struct text_builder text = {cx};
    struct value joined;
    text_add_bytes(&text, folder, length);
    text_add(&text, length > 0 && folder[length - 1] != '/' ? "/" : "");
    for (; *name; name++)
        text_add_bytes(&text, *name == '.' ? "/" : name, 1);
    text_add(&text, ".tq");
    if (!text_finish(&text, &joined))
        return false;
    *path = access(joined.string, F_OK) == 0 ? joined.string : NULL;
    return true;
}

/* An empty part of $TENSQ_PATH is no folder. NULL with the error set. */
static const char *find_file(struct machine *m, const char *name)
{
    struct context *cx = m->cx;
    const char *own = m->unit->text.file ? m->unit->text.file : "", *slash = strrchr(own, '/'),
               *path;
    if (!try_folder(cx, own, slash ? (size_t)(slash - own) + 1 : 0, name, &path))
        return NULL;
    for (const char *at = getenv("TENSQ_PATH"); !path && at && *at;
         at += strcspn(at, ":"), at += *at == ':')
        if (*at != ':' && !try_folder(cx, at, strcspn(at, ":"), name, &path))
            return NULL;
    if (!path) {
        error_set(cx->err,
                  "cannot import %s: there is no %s.tq in the program's folder or in $TENSQ_PATH",
                  name, name);
        error_hint(
            cx->err,
            "of Python's modules there are numpy, math, re, fnmatch and torch.nn.functional");
    }
    return path;
}

static bool run_file(struct machine *m, struct imported *file, size_t place)
{
    struct context *cx = m->cx;
    struct program_text text;
    const struct unit *unit = program_read(cx->arena, file->path, &text, cx->err)
                                  ? unit_parse(cx, text, file->module.scope)
                                  : NULL;
    struct activation activation = {{file->module.name, &m->unit->text, place}, m->activation};
    m->activation = &activation;
    file->is_ready = unit && machine_check_stack(m) && execute_unit(m, unit, NULL);
    m->activation = activation.outer;
    return file->is_ready;
}

/* A module that has failed is forgotten, so that the prompt can try it again. */
static const struct module *load_file(struct machine *m, const char *name, size_t place)
{
    struct context *cx = m->cx;
    const char *path = find_file(m, name);
    struct imported *file = m->imported;
    while (path && file && strcmp(file->path, path) != 0)
        file = file->next;
    if (path && file && !file->is_ready)
        error_set(cx->err, "the module %s imports itself, by way of this line", name);
    if (!path || file)
        return path && file->is_ready ? &file->module : NULL;
    struct scope *scope =
        arena_copy(cx->arena, &(struct scope){.module = name}, sizeof *scope, cx->err);
    struct imported model = {path, {name, .scope = scope}, .next = m->imported};
    if (!scope || !alias_allow_effect(cx, 0) ||
        !(file = arena_copy(cx->arena, &model, sizeof model, cx->err)))
        return NULL;
    m->imported = file;
    if (run_file(m, file, place))
        return &file->module;
    file->path = "";
    return NULL;
}

static const struct module *load(struct machine *m, const char *name, size_t place)
{
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (strcmp(name, modules[i].name) == 0)
            return &modules[i];
    return spelling_is_among(name, "numpy.lib numpy.lib.stride_tricks") ? &modules[NUMPY]
                                                                        : load_file(m, name, place);
}

static bool bind_names(struct machine *m, const struct module *module, const char *names,
                       size_t skipped)
{
    struct function_name each;
    while (function_next_name(&names, &each)) {
        struct value member;
        const char *name =
            arena_copy(m->cx->arena, each.text + skipped, strlen(each.text + skipped), m->cx->err);
        if (!name || !module_member(m, module, name, &member) ||
            !scope_bind(m->cx, m->unit->scope, name, member))
            return false;
        if (skipped > 0)
            break;
    }
    return true;
}

/* The library's own names need no binding. */
static bool import_all(struct machine *m, const struct module *module)
{
    for (const struct binding *each = module->scope ? module->scope->bindings : NULL; each;
         each = each->next)
        if (each->field.value.kind != VALUE_UNSET && *each->field.key != '_' &&
            !scope_bind(m->cx, m->unit->scope, each->field.key, each->field.value))
            return false;
    m->unit->scope->has_all_numpy |= module == &modules[NUMPY];
    size_t length = module->prefix ? strlen(module->prefix) : 0;
    const struct function_group *group;
    for (size_t i = 0; length > 0 && (group = function_group_at(i)); i++)
        for (const struct function *each = group->functions; each < group->functions + group->count;
             each++)
            if (strncmp(each->names, module->prefix, length) == 0 && each->names[length] == '.' &&
                !bind_names(m, module, each->names, length + 1))
                return false;
    return !module->floats ||
           (bind_names(m, module, module->floats, 0) && bind_names(m, module, "tau", 0));
}

bool module_import(struct machine *m, const struct statement *import)
{
    const struct module *module = load(m, import->text, import->place);
    if (!module || !import->items)
        return module && import_all(m, module);
    for (const struct item *item = import->items; item; item = item->next) {
        struct value value = {VALUE_MODULE, .module = module};
        if (item->stars && strchr(import->text, '.') && strcmp(item->steps->text, "numpy") != 0)
            return error_set(m->cx->err, "a module with a dot needs a name") ||
                   error_hint(m->cx->err, "write import %s as NAME", import->text);
        if (item->stars && strchr(import->text, '.'))
            value.module = &modules[NUMPY];
        if ((item->name && !module_member(m, module, item->name, &value)) ||
            !variable_set(m, item->steps, &value))
            return machine_place(m, item->place);
    }
    return true;
}
