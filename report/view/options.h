#ifndef REPORT_VIEW_OPTIONS_H
#define REPORT_VIEW_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Above this, a terminal's tables come from a summary. */
enum { VIEW_MANY_RANKS = 1024 };

enum view_format { VIEW_TEXT, VIEW_CSV, VIEW_JSON, VIEW_XML };

struct view_options {
    enum view_format format;
    bool statistics; /* STAT tables even for one column */
    bool tree;       /* regions as they nested, inclusive and exclusive */
    bool summary;    /* in text and CSV: no columns, but statistics and outliers */
    bool banners;    /* in text: the machine's banner before each group, as in a file */
    size_t widest;   /* in text: with more columns than this, statistics only; 0: no limit */
};

#endif
