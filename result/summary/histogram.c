#include "result/summary/histogram.h"

#include "base/array.h"

#include <math.h>
#include <string.h>

/* The bits of doubles of one sign are in the order of their sizes. */
static uint64_t key_of(double number, unsigned dropped_bits)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (number == 0 ? 0 : bits) >> dropped_bits;
}

/* Joins the neighbours that have the same key. */
static void join(struct histogram *histogram)
{
    size_t kept = 0;
    uint64_t last_key = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        struct histogram_bucket bucket = histogram->buckets[i];
        uint64_t key = key_of(bucket.low, histogram->dropped_bits);
        if (!kept || key != last_key) {
            histogram->buckets[kept++] = bucket;
            last_key = key;
            continue;
        }
        struct histogram_bucket *last = &histogram->buckets[kept - 1];
        last->high = bucket.high > last->high ? bucket.high : last->high;
        last->count += bucket.count;
    }
    histogram->count = kept;
}

int histogram_merge(struct histogram *histogram, const struct histogram *more)
{
    if (!more->count)
        return 0;
    struct histogram merged = {
        .buckets = malloc((histogram->count + more->count) * sizeof *merged.buckets),
        .dropped_bits = histogram->dropped_bits > more->dropped_bits ? histogram->dropped_bits
                                                                     : more->dropped_bits};
    if (!merged.buckets)
        return -1;
    for (size_t own = 0, other = 0; own < histogram->count || other < more->count;)
        if (other == more->count ||
            (own < histogram->count && histogram->buckets[own].low <= more->buckets[other].low))
            merged.buckets[merged.count++] = histogram->buckets[own++];
        else
            merged.buckets[merged.count++] = more->buckets[other++];
    for (join(&merged); merged.count > HISTOGRAM_BUCKETS; join(&merged))
        merged.dropped_bits++;
    free(histogram->buckets);
    *histogram = merged;
    return 0;
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

int histogram_add(struct histogram *histogram, double *numbers, size_t count)
{
    struct histogram more = {array_new(count, sizeof *more.buckets), count};
    if (!more.buckets)
        return -1;
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    for (size_t i = 0; i < count; i++)
        more.buckets[i] = (struct histogram_bucket){numbers[i], numbers[i], 1};
    int status = histogram_merge(histogram, &more);
    histogram_clear(&more);
    return status;
}

double histogram_element(const struct histogram *histogram, uint64_t position, double *error)
{
    const struct histogram_bucket *bucket = histogram->buckets, *end = bucket + histogram->count;
    *error = 0;
    for (; bucket < end && position >= bucket->count; bucket++)
        position -= bucket->count;
    if (bucket == end)
        return NAN;
    if (position == 0 || position == bucket->count - 1 || bucket->low == bucket->high)
        return position ? bucket->high : bucket->low;
    double width = bucket->high - bucket->low;
    double above = width * (double)position / (double)(bucket->count - 1);
    *error = fmax(above, width - above);
    return bucket->low + above;
}

void histogram_clear(struct histogram *histogram)
{
    free(histogram->buckets);
    *histogram = (struct histogram){0};
}
