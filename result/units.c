#include "result/units.h"

#include "base/keyed.h"
#include "result/flat.h"

#include <stdlib.h>

#define NO_PART "a socket-wide count needs all of the socket's threads to leave the region"

/* One event of one unit in one region. */
struct account {
    const struct result_place *place; /* the first that ran the region */
    struct value *first;              /* there */
    struct value sum;
};

struct adder {
    struct result *result;
    size_t first_rank;
    struct keyset keys, paths; /* number the accounts, and `values` by account and path */
    struct account *accounts;
    struct value **values; /* of the accounts' first places */
    size_t account_count, value_count;
};

struct spot {
    const struct result_rank *rank;
    const struct result_place *place;
    const struct result_row *row;
    size_t event;
};

typedef int visitor(struct adder *adder, struct account *account, const struct spot *spot);

static struct value *value_at(const struct spot *spot)
{
    return &spot->row->values[ROW_EVENTS + spot->event];
}

static struct account *account_of(struct adder *adder, const struct spot *spot)
{
    struct value *value = value_at(spot);
    int32_t key[] = {
        spot->rank->host, spot->rank->repeat,   adder->result->paths[spot->row->path].region,
        spot->row->group, (int32_t)spot->event, value->unit};
    struct account *account =
        KEYED_ELEMENT(&adder->keys, key, adder->accounts, adder->account_count);
    if (account && adder->keys.added)
        *account = (struct account){spot->place, value, value_elsewhere(value->unit)};
    return account;
}

static int visit_row(struct adder *adder, struct spot spot, visitor *visit)
{
    const struct result_group *group = &adder->result->groups[spot.row->group];
    if (spot.row->values[ROW_TIME].state == VALUE_ABSENT)
        return 0;
    for (; spot.event < group->event_count; spot.event++) {
        if (!group->events[spot.event].shared)
            continue;
        struct account *account = account_of(adder, &spot);
        if (!account || visit(adder, account, &spot) < 0)
            return -1;
    }
    return 0;
}

static int visit_all(struct adder *adder, visitor *visit)
{
    const struct result *result = adder->result;
    for (struct spot spot = {result->ranks + adder->first_rank};
         spot.rank < result->ranks + result->rank_count; spot.rank++) {
        for (size_t place = 0; place < spot.rank->place_count; place++) {
            spot.place = &spot.rank->places[place];
            for (size_t row = 0; row < spot.place->row_count; row++) {
                spot.row = &spot.place->rows[row];
                if (visit_row(adder, spot, visit) < 0)
                    return -1;
            }
        }
    }
    return 0;
}

/* A part goes to the same path in the first place, or else to the region's first path there. */
static int move_part(struct adder *adder, struct account *account, const struct spot *spot)
{
    struct value *value = value_at(spot);
    long key[] = {account - adder->accounts, spot->row->path};
    value_add(&account->sum, *value);
    if (spot->place == account->place) {
        struct value **kept = KEYED_ELEMENT(&adder->paths, key, adder->values, adder->value_count);
        if (kept)
            *kept = value;
        return kept ? 0 : -1;
    }
    /* A reading without a span, such as a temperature, is no part of a sum. */
    if (value->state == VALUE_MEASURED && value->span > 0) {
        long same_path = keyset_find(&adder->paths, key, sizeof key);
        value_add(same_path < 0 ? account->first : adder->values[same_path], *value);
        *value = value_elsewhere(value->unit);
    }
    return 0;
}

static int share_gap(struct adder *adder, struct account *account, const struct spot *spot)
{
    struct value *value = value_at(spot);
    if (account->sum.state == VALUE_ELSEWHERE) {
        account->sum = value_absent(result_reason(adder->result, NO_PART));
        if (result_note_absence(adder->result, "some values are absent", NO_PART) < 0)
            return -1;
    }
    if (account->sum.state == VALUE_ABSENT && value->state != VALUE_ABSENT)
        *value = account->sum;
    return 0;
}

static bool has_gap(const struct adder *adder)
{
    for (size_t i = 0; i < adder->account_count; i++)
        if (adder->accounts[i].sum.state != VALUE_MEASURED)
            return true;
    return false;
}

int units_add_up(struct result *result, size_t first_rank, struct error *err)
{
    struct adder adder = {result, first_rank};
    bool failed =
        visit_all(&adder, move_part) < 0 || (has_gap(&adder) && visit_all(&adder, share_gap) < 0);
    keyset_clear(&adder.keys);
    keyset_clear(&adder.paths);
    free(adder.accounts);
    free(adder.values);
    return failed ? error_no_memory(err) : 0;
}
