/* Pairing files by their paths below the two folders. */
#include "cli/check/folders.h"

#include <errno.h>
#include <unistd.h>

#include "io/folder.h"
#include "io/format.h"

/* Whether --only could pick a key within the file. */
static bool may_have_members(const char *name)
{
    const struct format *format = format_by_path(name);
    return format && format->read && !format->stacks &&
           (!format->begin || format_path_ends_in(name, ".onnx"));
}

struct key folders_key(const struct matcher *matcher, const char *name)
{
    struct key key = selection_root(&matcher->selection);
    key.name = name;
    selection_apply(&matcher->selection, &key);
    key.in_file = strlen(key.name) + strlen("#");
    return key;
}

/* One of the files may be NULL. */
static bool compare_file(struct check *check, const struct input_request *const requests[SIDES],
                         const struct folder_file *const files[SIDES], const char *name)
{
    struct matcher *matcher = &check->matcher;
    struct key key = folders_key(matcher, name);
    enum side first = files[ACTUAL] ? ACTUAL : EXPECTED;
    if (key.excluded || (!key.selected && !may_have_members(key.name)))
        return true;
    if (key.selected && !(files[ACTUAL] && files[EXPECTED]))
        return match_lone(matcher, key, first);
    struct value values[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        struct input_request request = *requests[side];
        request.path = files[side] ? files[side]->path : NULL;
        if (request.path &&
            !(folder_file_check(files[side], check->c->cx.err) &&
              calculation_read(check->c, check->c->inputs, &request, &values[side])))
            return match_error(matcher, key);
    }
    return match_values(matcher, key, files[ACTUAL] ? &values[ACTUAL] : NULL,
                        files[EXPECTED] ? &values[EXPECTED] : NULL);
}

bool folders_compare(struct check *check, const struct input_request *actual,
                     struct failed_files *failed)
{
    struct context *cx = &check->c->cx;
    const struct input_request *requests[SIDES] = {actual, &check->golden};
    struct matcher *matcher = &check->matcher;
    struct folder a, e = {0};
    if (!folder_list(cx->arena, actual->path, &a, cx->err) ||
        ((access(check->golden.path, F_OK) == 0 || errno != ENOENT) &&
         !folder_list(cx->arena, check->golden.path, &e, cx->err)))
        return false;
    *failed = (struct failed_files){
        arena_alloc(cx->arena, a.count, sizeof(struct folder_file *), cx->err)};
    if (!failed->files)
        return false;
    for (size_t i = 0, j = 0; i < a.count || j < e.count;) {
        int order = i == a.count ? 1 : j == e.count ? -1 : strcmp(a.files[i].name, e.files[j].name);
        const char *name = order <= 0 ? a.files[i].name : e.files[j].name;
        const struct folder_file *files[SIDES] = {order <= 0 ? &a.files[i++] : NULL,
                                                  order >= 0 ? &e.files[j++] : NULL};
        size_t first = matcher->count;
        bool fails = false;
        if (!compare_file(check, requests, files, name))
            return false;
        for (size_t k = first; k < matcher->count; k++) {
            matcher->findings[k]->file = name;
            fails |= matcher->findings[k]->outcome != OUTCOME_EQUAL;
        }
        if (fails && files[ACTUAL])
            failed->files[failed->count++] = files[ACTUAL];
    }
    return true;
}
