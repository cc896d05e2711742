/* One line, printed a tensor at a time. Every tensor has every key, with null where none applies.
 */
#include "cli/check/json.h"

#include <stdio.h>

#include "cli/object.h"
#include "tensor/dtypes.h"

static bool add_errors(cJSON *object, const struct finding *finding)
{
    const struct figures *figures = &finding->figures;
    const struct spot *worst = figures->worst;
    bool has = finding_has_figures(finding), integral = has && finding_is_integral(finding);
    double rel_l2 = figures_rel_l2(figures);
    int64_t infinities = figures->counts[COUNT_WILD] - figures->counts[COUNT_NAN];
    const struct {
        const char *key;
        enum dtype dtype;
        const void *value;
    } rows[] = {
        {"size", DTYPE_I64, &finding->size},
        {"mismatches", DTYPE_I64, &figures->counts[COUNT_MISMATCHES]},
        {"nan_mismatches", DTYPE_I64, &figures->counts[COUNT_NAN]},
        {"inf_mismatches", DTYPE_I64, &infinities},
        {"max_abs_error", integral ? DTYPE_U64 : DTYPE_F64,
         integral ? (const void *)&worst[WORST_STEPS].steps : &worst[WORST_GAP].error},
        {"max_rel_error", DTYPE_F64, &worst[WORST_RELATIVE].error},
        {"max_ulp_error", DTYPE_U64, &worst[WORST_STEPS].steps},
        {"rel_l2", DTYPE_F64, &rel_l2},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (!object_add_element(object, rows[i].key, rows[i].dtype, has ? rows[i].value : NULL))
            return false;
    return true;
}

static bool add_worst(cJSON *object, const struct finding *finding)
{
    static const char *const keys[SIDES][2] = {{"actual", "actual_dtype"},
                                               {"expected", "expected_dtype"}};
    const struct figures *figures = &finding->figures;
    enum worst which = figures->counts[COUNT_MISMATCHES] > 0 ? WORST_MISMATCH : WORST_GAP;
    bool has = finding_has_figures(finding);
    bool differs = has && (which == WORST_MISMATCH || figures->worst[which].error > 0);
    struct position where = differs ? finding_position(finding, which) : (struct position){0};
    bool added =
        object_add_integers(object, "worst_index", differs ? where.index : NULL, where.rank);
    for (enum side side = 0; added && side < SIDES; side++)
        added =
            object_add_element(object, keys[side][0],
                               differs ? finding->pair.sides[side]->dtype : DTYPE_BOOL,
                               differs ? figures->worst[which].values[side] : NULL) &&
            object_add_text(object, keys[side][1], has ? dtype_name(finding->dtypes[side]) : NULL);
    return added;
}

static bool print_finding(const struct finding *finding, struct error *err)
{
    cJSON *object = cJSON_CreateObject();
    return object_print(
        object,
        object_add_text(object, "name", finding->name) &&
            cJSON_AddBoolToObject(object, "equal", finding->outcome == OUTCOME_EQUAL) &&
            add_errors(object, finding) && add_worst(object, finding) &&
            object_add_text(object, "problem", finding->problem),
        err);
}

bool json_print_report(const struct check *check, const struct error *failure, struct error *err)
{
    const struct matcher *matcher = &check->matcher;
    printf("{\"equal\":%s,\"tensors\":[", !failure && match_all_equal(matcher) ? "true" : "false");
    for (size_t i = 0; i < matcher->count; i++) {
        fputs(i > 0 ? "," : "", stdout);
        if (!print_finding(matcher->findings[i], err))
            return false;
    }
    fputs(check->updated ? "],\"updated\":true" : "]", stdout);
    if (failure) {
        cJSON *message = object_create_text(failure->message);
        fputs(",\"error\":", stdout);
        if (!object_print(message, message != NULL, err))
            return false;
    }
    puts("}");
    return true;
}
