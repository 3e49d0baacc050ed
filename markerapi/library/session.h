/*
 * What the library needs to know of the markers' INIT and CLOSE. The markers keep the groups and
 * CPUs that a round has started with, whatever the program sets later.
 */
#ifndef MARKERAPI_LIBRARY_SESSION_H
#define MARKERAPI_LIBRARY_SESSION_H

/* For a process that is measured. The first warns if the variables have changed. */
void session_open(void);
void session_close(void);

/* 0 unless the markers are closed; then a number that differs for each CLOSE. */
unsigned session_closing(void);

/* LIKWID_EVENTS and LIKWID_THREADS of the round, or under a launcher of the first INIT or CLOSE;
 * else NULL. */
const char *session_groups(void);
const char *session_cpus(void);

#endif
