/* How run files, and the page after them, spell the model's enumerations. */
#ifndef RESULT_RUNFILE_WORDS_H
#define RESULT_RUNFILE_WORDS_H

#include "result/result.h"

static const char *const REGION_KIND_WORDS[] = {
    [REGION_PROGRAM] = "program",
    [REGION_MARKER] = "marker",
    [REGION_FUNCTION] = "function",
    [REGION_SAMPLE] = "sample",
    NULL,
};

static const char *const NOTE_CODE_WORDS[] = {
    [NOTE_FREE_TEXT] = "text",    [NOTE_CUT_SHORT] = "cut short",
    [NOTE_ESTIMATE] = "estimate", [NOTE_ABSENCE] = "absence",
    [NOTE_RUN] = "run",           NULL,
};

static const char *const PLACE_KIND_WORDS[] = {
    [PLACE_CPU] = "cpu",
    [PLACE_THREAD] = "thread",
    [PLACE_PROCESS] = "process",
    NULL,
};

#endif
