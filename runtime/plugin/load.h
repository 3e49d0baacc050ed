/* liblikwid links the C library alone. What needs more is in plug-ins under lib/corescope. */
#ifndef RUNTIME_PLUGIN_LOAD_H
#define RUNTIME_PLUGIN_LOAD_H

#include "base/error.h"

/* The address of a symbol of that plug-in, which stays loaded. */
void *plugin_load(const char *file, const char *symbol, struct error *err);

#endif
