/* How a library inside a user's process passes a value on to the programs that this one starts. */
#ifndef BASE_ENVIRON_H
#define BASE_ENVIRON_H

/*
 * Adds "NAME=VALUE", which must last, for a name that is not set. Unlike putenv(), it frees no list
 * that another thread may be reading. A library calls it once. Without memory it does nothing.
 */
void environ_extend(char *setting);

#endif
