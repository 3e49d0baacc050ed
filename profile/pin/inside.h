/* Where perf_event is closed, only code inside the program can take tau_pin's samples. */
#ifndef PROFILE_PIN_INSIDE_H
#define PROFILE_PIN_INSIDE_H

#include "launch/launch.h"
#include "sampling/probes/choice.h"

/* Makes the command sample itself and write its profile. `err` says why perf_event is closed. */
int pin_inside_prepare(struct launch *launch, const struct choice *choice,
                       const struct strlist *rules, struct strlist *notes, struct error *err);

#endif
