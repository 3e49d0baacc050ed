#include "perfctr/events/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_NAME = 80, MOST_SUGGESTIONS = 4, SHORTEST_PART = 4, FAR = LONGEST_NAME };

static bool alike(char left, char right)
{
    unsigned char a = left, b = right;
    return toupper(a) == toupper(b) || (ispunct(a) && ispunct(b));
}

/* The edits that turn one into the other, where swapping two neighbours is one. */
static int edit_distance(const char *from, const char *to)
{
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    size_t rows = strlen(from), columns = strlen(to);
    if (rows > LONGEST_NAME || columns > LONGEST_NAME)
        return FAR;
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int best = (int)(i + j);
            if (i && j)
                best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                           cost[i - 1][j - 1] + !alike(from[i - 1], to[j - 1]));
            if (i > 1 && j > 1 && alike(from[i - 1], to[j - 2]) && alike(from[i - 2], to[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

/* Lower is nearer. A name that merely contains the word ranks after all misspellings. */
static int remoteness(const char *wanted, const char *name)
{
    int tolerance = MIN(1 + (int)strlen(wanted) / 4, 5);
    bool within_reach = abs((int)strlen(wanted) - (int)strlen(name)) <= tolerance;
    int distance = within_reach ? edit_distance(wanted, name) : FAR;
    if (distance <= tolerance)
        return distance;
    return strlen(wanted) >= SHORTEST_PART && strcasestr(name, wanted) ? tolerance + 1 : FAR;
}

bool suggest_names(struct error *err, const char *wanted, const struct strlist *names)
{
    SCOPED(strlist_clear) struct strlist near = {0};
    int best = FAR;
    for (size_t i = 0; i < names->count; i++)
        best = MIN(best, remoteness(wanted, names->items[i]));
    for (int level = best; level <= best + 1 && level < FAR; level++)
        for (size_t i = 0; i < names->count && near.count < MOST_SUGGESTIONS; i++)
            if (remoteness(wanted, names->items[i]) == level)
                strlist_add_once(&near, "%s", names->items[i]);

    for (size_t i = 0; i < near.count; i++) {
        size_t used = strlen(err->message);
        bool last = i + 1 == near.count;
        snprintf(err->message + used, sizeof err->message - used, "%s%s%s",
                 i == 0 ? "; did you mean "
                 : last ? " or "
                        : ", ",
                 near.items[i], last ? "?" : "");
    }
    return best < FAR;
}
