/* Linker symbols as their source spells them. Needs no libdw. */
#ifndef SYMBOLS_DEMANGLE_H
#define SYMBOLS_DEMANGLE_H

#include <stdbool.h>

/*
 * The name behind a C++ symbol ("ns::solve(int)"), a Rust symbol ("grid::Mesh<T>::relax") or a
 * Fortran module's ("module::solve"), else the symbol itself; in each case without a version or the
 * suffix of a compiler's copy, such as ".isra.0". To be freed; NULL if memory is short.
 */
char *demangle(const char *symbol);

/* The same for Go, where "main.cold" is a whole name and "yaml%2ev2" stands for "yaml.v2". */
char *demangle_go(const char *symbol);

/*
 * Cuts a C++ name down to "ns::Grid::at", from "int ns::Grid<double>::at<3>(long) const". It works
 * in place. Names of the other languages stay as they are.
 */
void demangle_shorten(char *name);

/* Whether the symbol is a piece that the compiler split off a routine, such as "solve.cold". */
bool demangle_is_fragment(const char *symbol);

#endif
