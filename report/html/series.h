/*
 * The long runs of numbers in a page, packed as text; page/model/series.js unpacks them.
 *
 * A series is [digits, base, width, "codes"]. A number is first made an ordinal: itself if `digits`
 * is 0, or else its position among the decimal numbers with that many significant digits. Its code
 * is the ordinal's distance from `base`, plus SERIES_FIRST_NUMBER, in `width` characters of the
 * alphabet. If all values are the same, only one is stored. Equal series are stored once.
 */
#ifndef REPORT_HTML_SERIES_H
#define REPORT_HTML_SERIES_H

#include "base/json.h"
#include "result/result.h"

enum { SERIES_ABSENT, SERIES_ELSEWHERE, SERIES_ZERO, SERIES_FIRST_NUMBER };

/* For `digits`: whole numbers, kept as they are. */
enum { SERIES_EXACT = 0 };

/* Starts zeroed. */
struct series_store {
    struct keyset texts;
    size_t size; /* of all the texts */
    bool failed; /* memory ran short */
};

/*
 * Packs values[0], values[stride]... and returns the number of the series. Returns -1 instead if
 * it is new, not all the same, and would bring the store's size above `limit`.
 */
long series_add(struct series_store *store, const struct value *values, size_t count, size_t stride,
                int digits, size_t limit);

/* Writes the members "alphabet" and "series". */
int series_write(const struct series_store *store, struct json *json, struct error *err);

void series_clear(struct series_store *store);

#endif
