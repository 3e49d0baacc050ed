/* The HTML report: one file that holds its style, its script and its data. */
#ifndef REPORT_HTML_PAGE_H
#define REPORT_HTML_PAGE_H

#include "findings/scaling.h"
#include "report/compare/comparison.h"
#include "report/html/program.h"

struct page {
    const char *title;
    const struct digest *digest; /* may have no ranks */
    const struct program *programs;
    size_t program_count;
    const struct comparison *comparison; /* or NULL */
    const struct scaling *study;         /* or NULL */
    const char *metric;                  /* what the comparison opens with (see gate.h), or NULL */
    bool with_source;
    const struct strlist *source_folders;
};

/* The caller checks the stream for write errors. */
int page_write(const struct page *page, FILE *out, struct strlist *notes, struct error *err);

#endif
