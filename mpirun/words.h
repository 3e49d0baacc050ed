/* Words on their way through a launcher's command line. */
#ifndef MPIRUN_WORDS_H
#define MPIRUN_WORDS_H

#include "base/strlist.h"

/*
 * Adds the text in a form that no launcher or remote shell changes or acts on. Blanks, quotes and
 * the like, and a leading dash or colon, become %XX; the empty word is "%".
 */
void words_add_encoded(struct strlist *words, const char *text);

/* Undoes that, in place. */
void words_decode(char *word);

#endif
