/* Very many small blocks of memory that are allocated and freed. */
#include "findings/rules/rules.h"

#include "base/text.h"

/* The entries of the allocators, and the routines of the C library's that they call. */
static bool allocates(const char *routine)
{
    return text_starts_with(routine, "operator new") ||
           text_starts_with(routine, "operator delete") ||
           text_has_word(
               "malloc calloc realloc free cfree __libc_malloc __libc_calloc __libc_realloc "
               "__libc_free __GI___libc_malloc __GI___libc_free __GI___libc_realloc "
               "_int_malloc _int_free _int_realloc malloc_consolidate unlink_chunk",
               " ", routine);
}

void rule_allocations(struct inquiry *inquiry)
{
    const struct spots *spots = &inquiry->survey->spots;
    const struct spotted_line *longest = NULL;
    double seconds = 0, most = 0;
    for (const struct spotted_line *it = spots->lines; it < spots->lines + spots->line_count;
         it++) {
        double own = it->seconds[SPOT_WORK] - it->seconds[SPOT_KERNEL];
        if (!allocates(*it->callee ? it->callee : it->spot.routine))
            continue;
        seconds += own;
        longest = own > most ? it : longest;
        most = fmax(most, own);
    }
    struct finding *finding =
        longest ? rule_report(inquiry, FINDING_ALLOCATIONS, seconds / inquiry->total) : NULL;
    if (!finding)
        return;
    if (*longest->callee)
        finding->spot = longest->spot;
    SAY(finding->evidence, "Allocating and freeing memory took %s, which is %.0f%% of the time.",
        SECONDS(seconds), 100 * seconds / inquiry->total);
    SAY(finding->advice, "Create arrays, vectors and strings once, outside the loop, and use them "
                         "again. Reserve room for those that grow.");
    rule_say_profiling(inquiry, finding, "-memory", "pprof");
}
