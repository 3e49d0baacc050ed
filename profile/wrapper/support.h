/* The little code that the wrappers add to a program: its selection, and help for the hooks. */
#ifndef PROFILE_WRAPPER_SUPPORT_H
#define PROFILE_WRAPPER_SUPPORT_H

#include "profile/select/selection.h"

struct support {
    const struct selection *selection;
    const char *source;     /* the only one that the selection applies to; NULL for all */
    bool reports_unwinding; /* link it with SUPPORT_UNWINDING_FLAG */
    bool reports_throws;    /* as well; link it with SUPPORT_THROWS_FLAG */
    bool has_frame_hooks;   /* GCC's, after inlining */
};

#define SUPPORT_UNWINDING_FLAG "-Wl,--wrap=__cxa_begin_catch,--wrap=__gxx_personality_v0"
#define SUPPORT_THROWS_FLAG "-Wl,--wrap=__cxa_throw"

/* A temporary file with the C code, to be closed. */
FILE *support_source(const struct support *support, struct error *err);

#endif
