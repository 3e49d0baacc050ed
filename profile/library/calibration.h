#ifndef PROFILE_LIBRARY_CALIBRATION_H
#define PROFILE_LIBRARY_CALIBRATION_H

/* Measures what a timed and an untimed call cost here, with these counters, for the metadata. */
void calibration_run(void);

#endif
