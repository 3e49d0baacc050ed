#include "report/compare/gate.h"

#include <string.h>

bool gate_selects(const char *metric, const struct change *change)
{
    size_t length = strlen(metric);
    if (strncasecmp(change->quantity, metric, length) != 0)
        return false;
    return !change->quantity[length] || strncmp(&change->quantity[length], " [", 2) == 0;
}

int gate_find_metric(const struct gate *gate, const struct comparison *comparison,
                     struct error *err)
{
    enum { MOST_NAMES = 25 };
    SCOPED(comparison_walk_clear) struct comparison_walk walk = {comparison};
    SCOPED(strlist_clear) struct strlist names = {0};
    for (const struct change *change; (change = comparison_next(&walk));) {
        if (isnan(change_percent(change)))
            continue;
        if (gate_selects(gate->metric, change))
            return 0;
        if (names.count < MOST_NAMES)
            strlist_add_once(&names, "'%s'", change->quantity);
    }
    if (walk.failed)
        return error_no_memory(err);
    SCOPED_FREE char *list = names.count ? strlist_join(&names, ", ") : NULL;
    return error_set(err, "no region has '%s' measured in both inputs; they have in common: %s",
                     gate->metric, list ? list : "nothing");
}

int gate_check(const struct gate *gate, const struct comparison *comparison,
               struct strlist *failures, struct error *err)
{
    /* A change of exactly the limit passes, whatever the rounding of its arithmetic. */
    static const double ROUNDING = 1e-9;
    if (*comparison->failures[NEW])
        strlist_add(failures, "the gate does not pass, because the new run failed");
    SCOPED(comparison_walk_clear) struct comparison_walk walk = {comparison};
    for (const struct change *change; (change = comparison_next(&walk));) {
        if (!gate_selects(gate->metric, change))
            continue;
        double percent = change_percent(change);
        const char *with = change->size ? " with " : "", *size = change->size ? change->size : "";
        bool higher_is_better = gate->higher_is_better ||
                                (!gate->lower_is_better && change->direction == MORE_IS_BETTER);
        if ((higher_is_better ? -percent : percent) > gate->limit + ROUNDING)
            strlist_addf(failures, "%s%s%s: %s %s by %.4g%%, which is more than %g%%%s",
                         change->region->name, with, size, change->quantity,
                         percent > 0 ? "rose" : "fell", fabs(percent), gate->limit,
                         fabs(percent) <= change_noise_percent(change) ? ", though within the noise"
                                                                       : "");
        else if (change->sides[OLD].runs && change->sides[NEW].present && !change->sides[NEW].runs)
            strlist_addf(failures, "%s%s%s: %s was not measured in %s", change->region->name, with,
                         size, change->quantity, comparison->names[NEW]);
    }
    return failures->failed || walk.failed ? error_no_memory(err) : 0;
}
