/* The keys that TAU puts in each profile, about the machine and the process. */
#ifndef RUNTIME_PROFILER_METADATA_H
#define RUNTIME_PROFILER_METADATA_H

void metadata_add_standard(void);
void metadata_add_ending(void);

void metadata_add_number(const char *key, long long number);

#endif
