/* likwid.cfg, in which a site names its own folder of groups: docs/install.md. */
#ifndef BASE_SITE_H
#define BASE_SITE_H

#include "base/error.h"

#include <limits.h>

enum { SITE_FILE_SIZE_LIMIT = 1 << 16 };

struct site {
    char file[PATH_MAX];   /* the one that was read; "" if there is none */
    char groups[PATH_MAX]; /* groupPath, absolute; "" if there is none, or it is the shipped one */
};

/*
 * Reads the file that LIKWID_CFG_FILE names, or else the first readable likwid.cfg of PREFIX/etc
 * and /etc. It is no error if there is none.
 */
int site_load(struct site *site, struct error *err);

/* Reads that file. An error names the line. */
int site_read(struct site *site, const char *path, struct error *err);

/* Where the file `name` would be in PREFIX/etc. Neither needs to exist. */
int site_path(char path[static PATH_MAX], const char *name, struct error *err);

#endif
