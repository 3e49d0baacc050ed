/* The processor's temperatures from hwmon, in thousandths of a degree Celsius. */
#ifndef TUNING_TEMPERATURE_H
#define TUNING_TEMPERATURE_H

#include "base/error.h"

#include <stdbool.h>

/* Intel's driver has a sensor for each core. */
bool temperature_of_core(int cpu, long long *reading);

/* AMD's has one for each socket, and knows no cores. */
bool temperature_of_socket(int socket, long long *reading);

/* Yields -1, with the error for a machine that has neither. */
int temperature_missing(struct error *err);

#endif
