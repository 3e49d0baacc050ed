/*
 * A program built with AddressSanitizer would refuse to start behind any preloaded library. The
 * launcher says the same in ASAN_OPTIONS, which a script may overwrite.
 */
#include "pin/preload/interpose.h"

const char *__asan_default_options(void);
INTERPOSED __attribute__((no_sanitize("address"))) const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
