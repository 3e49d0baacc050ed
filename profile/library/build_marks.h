/* A link tells libTAU what kind of build it is by defining these symbols, with any value. */
#ifndef PROFILE_LIBRARY_BUILD_MARKS_H
#define PROFILE_LIBRARY_BUILD_MARKS_H

#define MARK_PHASES "Tau_build_has_phases"
#define MARK_PARAMETERS "Tau_build_has_parameters"
#define MARK_DISABLED "Tau_build_is_disabled" /* Makefile.tau.in has it too */

#endif
