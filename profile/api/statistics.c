/* TAU.h: a program reads and prints its user events. */
#include "base/keyed.h"
#include "base/number.h"
#include "profile/api/TAU.h"
#include "profile/library/writing.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/handles.h"

#include <limits.h>

/* The events of some threads, each name once. */
struct event_sums {
    struct keyset names;
    struct result_user_event *items;
    size_t count;
};

static void sums_clear(struct event_sums *sums)
{
    keyset_clear(&sums->names);
    free(sums->items);
}

static int add_up(struct event_sums *sums, const struct result *result,
                  const struct result_place *places, size_t place_count, struct error *err)
{
    for (size_t at = 0; at < place_count; at++)
        for (size_t i = 0; i < places[at].user_event_count; i++) {
            const struct result_user_event *part = &places[at].user_events[i];
            struct result_user_event *sum = KEYED_TEXT(
                &sums->names, result_string(result, part->name), sums->items, sums->count);
            if (!sum)
                return error_no_memory(err);
            sum->minimum = sum->count ? fmin(sum->minimum, part->minimum) : part->minimum;
            sum->maximum = sum->count ? fmax(sum->maximum, part->maximum) : part->maximum;
            sum->count += part->count;
            sum->sum += part->sum;
            sum->sum_of_squares += part->sum_of_squares;
        }
    return 0;
}

struct event_list {
    const char ***names;
    int *count;
};

static int list_events(struct profile *profile, const void *argument, struct error *err)
{
    const struct event_list *list = argument;
    SCOPED(sums_clear) struct event_sums sums = {0};
    if (add_up(&sums, profile->result, profile->rank->places, profile->rank->place_count, err) < 0)
        return -1;
    if (!(*list->names = calloc(sums.count + 1, sizeof **list->names)))
        return error_no_memory(err);
    for (size_t i = 0; i < sums.count; i++) {
        const char *name = keyset_key(&sums.names, i);
        (*list->names)[(*list->count)++] = handles_keep(name, strlen(name));
    }
    return 0;
}

void Tau_get_event_names(const char ***names, int *count)
{
    *names = NULL;
    *count = 0;
    writing_with_profile(list_events, &(struct event_list){names, count});
}

struct event_table {
    const char *const *names;
    size_t count;
    int *counts;
    double *maxima, *minima, *means, *squares;
};

static int fill_table(struct profile *profile, const void *argument, struct error *err)
{
    const struct event_table *table = argument;
    const struct result_place *place =
        corescope_thread ? profile_thread(profile, corescope_thread->number) : NULL;
    SCOPED(sums_clear) struct event_sums sums = {0};
    if (add_up(&sums, profile->result, place, place != NULL, err) < 0)
        return -1;
    for (size_t i = 0; i < table->count; i++) {
        const char *name = table->names[i];
        long found = name ? keyset_find(&sums.names, name, strlen(name)) : -1;
        if (found < 0 || !sums.items)
            continue;
        const struct result_user_event *event = &sums.items[found];
        table->counts[i] = event->count < INT_MAX ? (int)event->count : INT_MAX;
        table->maxima[i] = event->maximum;
        table->minima[i] = event->minimum;
        table->means[i] = event->sum / (double)event->count;
        table->squares[i] = event->sum_of_squares;
    }
    return 0;
}

static double *new_unknowns(size_t count)
{
    double *numbers = array_new(count, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = NAN;
    return numbers;
}

void Tau_get_event_values(const char *const *names, int count, int **counts, double **maxima,
                          double **minima, double **means, double **sums_of_squares)
{
    struct event_table table = {names, names && count > 0 ? (size_t)count : 0};
    *counts = table.counts = array_new(table.count, sizeof *table.counts);
    *maxima = table.maxima = new_unknowns(table.count);
    *minima = table.minima = new_unknowns(table.count);
    *means = table.means = new_unknowns(table.count);
    *sums_of_squares = table.squares = new_unknowns(table.count);
    if (*counts && *maxima && *minima && *means && *sums_of_squares)
        writing_with_profile(fill_table, &table);
}

static int print_events(const struct result *result, const struct result_place *places,
                        size_t place_count, struct error *err)
{
    SCOPED(sums_clear) struct event_sums sums = {0};
    if (add_up(&sums, result, places, place_count, err) < 0)
        return -1;
    for (size_t i = 0; i < sums.count; i++)
        printf("Event Name    : %s\nTotal Number  : %" PRIu64 "\nTotal Value   : %.16G\n"
               "Minimum Value : %.16G\nMaximum Value : %.16G\n\n",
               (const char *)keyset_key(&sums.names, i), sums.items[i].count, sums.items[i].sum,
               sums.items[i].minimum, sums.items[i].maximum);
    return 0;
}

static int report(struct profile *profile, const void *by_thread, struct error *err)
{
    const struct result_rank *rank = profile->rank;
    locale_t users_locale = uselocale(number_locale());
    puts("TAU Runtime Statistics\n");
    int status = print_events(profile->result, rank->places, rank->place_count, err);
    for (size_t i = 0; status == 0 && *(const int *)by_thread && i < rank->place_count; i++) {
        printf("n,c,t %d,%lld,%d\n\n", rank->rank, profile_number(profile, KEY_CONTEXT),
               rank->places[i].thread);
        status = print_events(profile->result, &rank->places[i], 1, err);
    }
    uselocale(users_locale);
    return status;
}

void Tau_report_statistics(int by_thread)
{
    writing_with_profile(report, &by_thread);
}
