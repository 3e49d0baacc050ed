#include "report/digest/traffic.h"

#include <stdlib.h>

static void halve(struct traffic *traffic)
{
    traffic->shift++;
    for (size_t from = 0; traffic->cells && from < TRAFFIC_MOST_BLOCKS; from++)
        for (size_t to = 0; to < TRAFFIC_MOST_BLOCKS; to++) {
            struct traffic_cell cell = traffic->cells[from][to];
            traffic->cells[from][to] = (struct traffic_cell){0};
            traffic->cells[from / 2][to / 2].messages += cell.messages;
            traffic->cells[from / 2][to / 2].bytes += cell.bytes;
        }
}

static void make_room(struct traffic *traffic, size_t rank)
{
    if (rank >= traffic->rank_count)
        traffic->rank_count = rank + 1;
    while (rank >> traffic->shift >= TRAFFIC_MOST_BLOCKS)
        halve(traffic);
}

int traffic_add(struct traffic *traffic, const struct result_rank *rank, struct error *err)
{
    if (rank->message_count && !traffic->cells &&
        !(traffic->cells = calloc(TRAFFIC_MOST_BLOCKS, sizeof *traffic->cells)))
        return error_no_memory(err);
    if (rank->message_count && keyset_add(&traffic->runs, &rank->repeat, sizeof rank->repeat) < 0)
        return error_no_memory(err);
    make_room(traffic, rank->rank);
    for (size_t i = 0; i < rank->message_count; i++) {
        const struct result_message *message = &rank->messages[i];
        make_room(traffic, message->peer);
        struct traffic_cell *cell =
            &traffic->cells[rank->rank >> traffic->shift][message->peer >> traffic->shift];
        cell->messages += (double)message->count;
        cell->bytes += (double)message->bytes;
    }
    return 0;
}

void traffic_clear(struct traffic *traffic)
{
    free(traffic->cells);
    keyset_clear(&traffic->runs);
    *traffic = (struct traffic){0};
}
