/* The keys of a record's metadata that say how its profile is to be written. */
#ifndef RESULT_LIVE_KEYS_H
#define RESULT_LIVE_KEYS_H

#define KEY_METRICS "TAU_METRICS"
#define KEY_CALLPATH "TAU_CALLPATH" /* "on" or "off" */
#define KEY_CALLPATH_DEPTH "TAU_CALLPATH_DEPTH"
#define KEY_FORMAT "TAU_PROFILE_FORMAT"
#define KEY_CONTEXT "TAU Context" /* the C of profile.N.C.T */
#define KEY_EXECUTABLE "Executable"
#define KEY_STARTED "Starting Timestamp"
#define KEY_TIMED_COST "Cost of a Timed Call (ns)"
#define KEY_UNTIMED_COST "Cost of an Untimed Call (ns)"
#define KEY_COST "Cost of Measuring (us)" /* in a profile file: of its process */
#define KEY_COST_PERCENT "Cost of Measuring (%)"
#define KEY_SIGNAL "SIGNAL"           /* in a record, its number */
#define KEY_BACKTRACE "BACKTRACE(1) " /* and a number; in a record, "ADDRESS:BUILD FILE" */

#endif
