/* A test's own helper gets past old-calls by this word as the third argument of pidfd_open(). */
#ifndef TESTS_LAB_OLD_CALLS_H
#define TESTS_LAB_OLD_CALLS_H

enum { OLD_CALLS_PASS = 0x70617373 };

#endif
