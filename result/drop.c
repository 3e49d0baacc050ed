/* Frees the measurements of a result, and leaves its definitions. */
#include "result/result.h"

#include <stdlib.h>

void result_drop_intervals(struct result_rank *rank)
{
    for (size_t i = 0; i < rank->interval_count; i++)
        free(rank->intervals[i].values);
    free(rank->intervals);
    rank->intervals = NULL;
    rank->interval_count = 0;
}

void result_drop_last_rank(struct result *result)
{
    struct result_rank *rank = &result->ranks[--result->rank_count];
    for (size_t i = 0; i < rank->place_count; i++) {
        struct result_place *place = &rank->places[i];
        for (size_t row = 0; row < place->row_count; row++)
            free(place->rows[row].values);
        free(place->rows);
        free(place->user_events);
        for (size_t at = 0; at < place->parameter_count; at++)
            free(place->parameters[at].values);
        free(place->parameters);
        free(place->corrections);
    }
    result_drop_intervals(rank);
    strlist_clear(&rank->metadata);
    free(rank->places);
    free(rank->messages);
}

void result_drop_ranks(struct result *result)
{
    while (result->rank_count)
        result_drop_last_rank(result);
    free(result->ranks);
    result->ranks = NULL;
}

void result_drop_notes(struct result *result, size_t kept)
{
    struct strlist *notes = &result->notes;
    while (notes->count > kept) {
        free(notes->items[--notes->count]);
        notes->items[notes->count] = NULL;
    }
    if (result->note_code_count > kept)
        result->note_code_count = kept;
}
