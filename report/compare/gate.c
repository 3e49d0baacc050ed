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
    for (size_t i = 0; i < comparison->count; i++)
        if (gate_selects(gate->metric, &comparison->changes[i]) &&
            !isnan(change_percent(&comparison->changes[i])))
            return 0;
    SCOPED(strlist_clear) struct strlist names = {0};
    for (size_t i = 0; i < comparison->count && names.count < MOST_NAMES; i++)
        if (!isnan(change_percent(&comparison->changes[i])))
            strlist_add_once(&names, "'%s'", comparison->changes[i].quantity);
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
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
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
    return failures->failed ? error_no_memory(err) : 0;
}
