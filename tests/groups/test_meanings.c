#include "tests/events/resolve.h"
#include "tests/support/unit.h"

#include <string.h>

/* Between them, these have all metric names. */
static const char *const ARCHITECTURES[] = {"generic", "broadwellEP",  "CLX",  "ICX",  "SPR",
                                            "zen2",    "zen3",         "zen4", "zen5", "arm8_n1",
                                            "arm8_v1", "nvidia_grace", "GNR",  "SRF",  "arm8_n3",
                                            "arm64fx", "kunpeng920"};

/* So a result that an earlier release stored means the same as a new one. */
START_TEST(each_shipped_metric_states_what_its_name_would_give)
{
    for (size_t i = 0; i < sizeof ARCHITECTURES / sizeof *ARCHITECTURES; i++) {
        struct event_target target = target_of(ARCHITECTURES[i], true);
        struct strlist names = {0};
        struct error err;
        ck_assert(event_set_list_groups(&target, &names, &err) == 0 && names.count > 0);
        for (size_t group = 0; group < names.count; group++) {
            struct event_set *set = resolve_on_paper(ARCHITECTURES[i], names.items[group]);
            for (size_t metric = 0; metric < set->metric_count; metric++) {
                const char *name = set->metrics[metric].name, *words = set->metrics[metric].words;
                struct meaning stated = meaning_of_metric(name, words);
                struct meaning named = meaning_of_metric(name, NULL);
                ck_assert_msg(words && memcmp(stated.aspects, named.aspects, ASPECT_COUNT) == 0 &&
                                  strcmp(stated.unit, named.unit) == 0,
                              "%s of %s on %s", name, set->name, ARCHITECTURES[i]);
            }
            event_set_free(set);
        }
        strlist_clear(&names);
    }
}
END_TEST

UNIT_SUITE("meanings", each_shipped_metric_states_what_its_name_would_give)
