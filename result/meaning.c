#include "result/meaning.h"

#include "base/array.h"

#include <fnmatch.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* In the order of the enumerations. */
static const char *const *const WORDS[ASPECT_COUNT] = {
    (const char *const[]){"less", "more", "neither", NULL},
    (const char *const[]){"",
                          "flops",
                          "bandwidth",
                          "volume",
                          "slots",
                          "power",
                          "fault-rate",
                          "instructions",
                          "cycles",
                          "branches",
                          "branch-rate",
                          "instructions-per-branch",
                          "loads-per-store",
                          "ipc",
                          "cpi",
                          "cycles-per-uop",
                          "clock",
                          "utilisation",
                          "branch-misses",
                          "cache-misses",
                          NULL},
    (const char *const[]){"", "L1", "L2", "L3", "Memory", "local", "remote", "link", "link-data",
                          "package", "uncore", "declared", "frontend", "speculation", "retiring",
                          "backend", NULL},
    (const char *const[]){"", "in", "out", "accesses", NULL},
    (const char *const[]){"", "DP", "SP", "HP", "BF16", NULL},
    (const char *const[]){"", "fixed", "256", "512", NULL},
};

/* Returns the aspect as a bit, or 0 for an unknown word. */
static unsigned set_aspect(struct meaning *meaning, const char *word, size_t length)
{
    for (size_t aspect = 0; aspect < ASPECT_COUNT; aspect++)
        for (uint8_t i = 0; WORDS[aspect][i]; i++)
            if (strncasecmp(WORDS[aspect][i], word, length) == 0 && !WORDS[aspect][i][length]) {
                meaning->aspects[aspect] = i;
                return 1U << aspect;
            }
    return 0;
}

/* `text` starts with its bracket. Returns its length with both, or 0 if it is no unit. */
static size_t set_unit(struct meaning *meaning, const char *text)
{
    size_t length = strcspn(text, "]");
    if (!text[length] || length > sizeof meaning->unit)
        return 0;
    snprintf(meaning->unit, sizeof meaning->unit, "%.*s", (int)length - 1, text + 1);
    return length + 1;
}

int meaning_parse(struct meaning *meaning, const char *words, struct error *err)
{
    int status = 0;
    for (unsigned seen = 0, aspect; *(words += strspn(words, " \t")); seen |= aspect) {
        size_t unit = *words == '[' ? set_unit(meaning, words) : 0, length = strcspn(words, " \t");
        aspect = unit ? 1U << ASPECT_COUNT : set_aspect(meaning, words, length);
        if (!aspect || (seen & aspect))
            status = error_set(err, "'%.*s' %s; a meaning looks like 'more bandwidth L2 in [MB/s]'",
                               (int)(length < 80 ? length : 80), words,
                               aspect ? "is a second word of its kind"
                                      : "is no direction, role or [unit]");
        words += unit ? unit : length;
    }
    return status;
}

const char *meaning_word(const struct meaning *meaning, enum meaning_aspect aspect)
{
    return WORDS[aspect][meaning->aspects[aspect]];
}

double meaning_scale(const struct meaning *meaning)
{
    static const char PREFIXES[] = "kKmMgGtT";
    const char *unit = meaning->unit, *prefix = *unit ? strchr(PREFIXES, *unit) : NULL;
    bool is_work = meaning->role >= ROLE_FLOP_RATE && meaning->role <= ROLE_VOLUME;
    if (!prefix || !(is_work || meaning->role == ROLE_CLOCK))
        return *unit == '%' ? 0.01 : 1;
    long power = 1 + (prefix - PREFIXES) / 2;
    return pow(unit[1] == 'i' ? 1024 : 1000, (double)power);
}

/* ---- Meanings that nobody stated ---- */

static const char *const SIGNS_OF_MORE[] = {
    "FLOP/s",      "UOPS/s",      "bandwidth",        "IPC",       "intensity", "Vectorization",
    "utilisation", "utilization", "Retired",          "ratio SVE", "Flops per", "Retiring",
    "hit rat",     "Clock [MHz",  "Instructions per", "SVE ratio"};

#define BYTES " @(bandwidth|@(data |)volume) ?[MG]Byte*"
#define FLOPS " ?MFLOP/s?"

enum { EVENT_RULES = 5 };

/* LIKWID's names. Each rule that matches adds its words. The first ones are also for events. */
static const struct naming_rule {
    const char *pattern, *words;
    const char *part; /* if set, all matches hold it: that is far quicker to rule out */
} RULES[] = {
    {"BRANCH[-_]MISSES", "branch-misses", "misses"},
    {"CACHE[-_]MISSES", "cache-misses", "misses"},
    {"@(INST?(R)_RETIRED?(_ANY|_ANY_P)|PAPI_TOT_INS|?(RETIRED[ _])INSTRUCTIONS?([ _]RETIRED))",
     "instructions", "ins"},
    {"@(CPU_CLK_UNHALTED_CORE|CPU_CLOCKS_UNHALTED|?(CPU_)CYCLES|PAPI_TOT_CYC)", "cycles"},
    {"@(BR_INST_RETIRED_ALL_BRANCHES|RETIRED_BRANCH_INSTR|BR_RETIRED|PAPI_BR_INS|"
     "?(RETIRED[ _])@(BRANCHES|BRANCH[ _]INSTRUCTIONS)?([ _]RETIRED))",
     "branches", "br"},
    {"Branch rate", "branch-rate"},
    {"Instructions per branch", "instructions-per-branch"},
    {"Load to store ratio", "neither loads-per-store"},
    {"@(Load|Store) ratio", "neither", " ratio"},
    {"Used cycles*", "more"},
    {"CPI", "cpi"},
    {"CPI (based on uops)", "cycles-per-uop"},
    {"IPC", "ipc"},
    {"Clock \\[*", "clock"},
    {"Uncore Clock*", "clock uncore"},
    {"CPU util*", "utilisation"},
    {"Page fault rate*", "fault-rate"},
    {"Power *W]", "power"},
    {"Power ?W]", "package"},
    {"Power DRAM ?W]", "Memory"},
    {"@(Front End ?%?|Frontend Bound)", "slots frontend", "front"},
    {"@(?(Bad )Speculation ?%?|Bad Speculation)", "slots speculation", "spec"},
    {"Retiring?( ?%?)", "slots retiring"},
    {"@(Back End ?%?|Backend Bound)", "slots backend", "back"},
    {"L2 @(Heavy Ops|Mispredicts|Fetch latency|Memory bound)", "[%]"},
    {"Vectorization ratio", "[%]"},
    {"SpecI2M ratio", "more [%]"},
    {"L2 hits", "more"},
    {"Light operations*", "more"},
    {"FL? active lanes*", "more"},
    {"@(Fetch bandwidth|Ports utilization) ?%?", "less", " [%"},
    {"FP rate" FLOPS, "flops"},
    {"Scalar/NEON FP rate" FLOPS, "flops fixed"},
    {"?(AVX |AVX512 )DP" FLOPS, "flops DP", "DP ["},
    {"?(AVX |AVX512 )SP" FLOPS, "flops SP", "SP ["},
    {"?(AVX |AVX512 )HP" FLOPS, "flops HP", "HP ["},
    {"BF16" FLOPS, "flops BF16"},
    {"AVX ?P" FLOPS, "256"},
    {"AVX512 ?P" FLOPS, "512"},
    {"Declared" FLOPS, "flops declared"},
    {"*bandwidth*Byte*/s]", "bandwidth"},
    {"*volume*Byte*]", "volume"},
    {"@(DDR|HBM) read" BYTES, "in", " read"},
    {"@(DDR|HBM) write" BYTES, "out", " write"},
    {"Declared" BYTES, "declared"},
    {"L1" BYTES, "L1"},
    {"@(L2|L1<->L2|L1 to/from L2)" BYTES, "L2", "L2"},
    {"@(L2|L2D|L1D<-L2|L2 to L1) load" BYTES, "L2 in", " load"},
    {"@(L2|L2D|L1D->L2|L1 to L2) evict" BYTES, "L2 out", " evict"},
    {"@(L3|L2<->L3|L2 to/from L3)" BYTES, "L3", "L3"},
    {"@(L3|L2D<-L3|L3 to L2) @(load|read)" BYTES, "L3 in", "L3"},
    {"@(L3|L2D->L3|L2 to L3) @(evict|write)" BYTES, "L3 out", "L3"},
    {"L3 access" BYTES, "L3 accesses"},
    {"Memory" BYTES, "Memory"},
    {"Memory @(read|load)" BYTES, "Memory in"},
    {"Memory @(write|evict)" BYTES, "Memory out"},
    {"Local DRAM" BYTES, "local"},
    {"Remote DRAM" BYTES, "remote"},
    {"QPI link" BYTES, "link"},
    {"QPI?( data)" BYTES, "link-data"},
};

static void apply_rules(struct meaning *meaning, const char *name, size_t count)
{
    enum { LONGEST_KNOWN_NAME = 80 }; /* longer ones would only make the patterns slow */
    struct error ignored;
    for (size_t i = 0; i < count && strnlen(name, LONGEST_KNOWN_NAME) < LONGEST_KNOWN_NAME; i++)
        if ((!RULES[i].part || strcasestr(name, RULES[i].part)) &&
            fnmatch(RULES[i].pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            meaning_parse(meaning, RULES[i].words, &ignored);
}

struct meaning meaning_of_metric(const char *name, const char *words)
{
    struct meaning meaning = {0};
    struct error ignored; /* a later release may have stored words that this one lacks */
    const char *unit = strrchr(name, '[');
    if (unit)
        set_unit(&meaning, unit);
    if (words && *words) {
        meaning_parse(&meaning, words, &ignored);
        return meaning;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(SIGNS_OF_MORE); i++)
        if (strcasestr(name, SIGNS_OF_MORE[i]))
            meaning.direction = MORE_IS_BETTER;
    apply_rules(&meaning, name, ARRAY_LENGTH(RULES));
    return meaning;
}

enum meaning_role meaning_of_event(const char *name)
{
    struct meaning meaning = {0};
    apply_rules(&meaning, name, EVENT_RULES);
    return meaning.role;
}
