AC_DEFUN([CORESCOPE_SYMBOLS], [
AC_ARG_WITH([libdw], [AS_HELP_STRING([--without-libdw], [do not read names and source lines])])
have_libdw="no (needs libdw)"
AS_IF([test "x$with_libdw" != xno],
    [PKG_CHECK_MODULES([LIBDW], [libdw >= 0.171 libelf], [have_libdw=yes], [:])])
AS_IF([test "x$with_libdw" = xyes && test "$have_libdw" != yes],
    [AC_MSG_ERROR([libdw was not found (libdw-dev or elfutils-devel)])])
AM_CONDITIONAL([HAVE_LIBDW], [test "$have_libdw" = yes])
CORESCOPE_SUMMARY([Names and source lines], [$have_libdw])

have_libiberty="no (needs libiberty)"
AC_CHECK_LIB([iberty], [rust_demangle],
    [have_libiberty=yes
     LIBIBERTY_CFLAGS=-DHAVE_LIBIBERTY
     LIBIBERTY_LIBS=-liberty])
AC_SUBST([LIBIBERTY_CFLAGS])
AC_SUBST([LIBIBERTY_LIBS])
CORESCOPE_SUMMARY([Names in Rust], [$have_libiberty])

dnl Only the header is needed here: the library is loaded at first use.
AC_ARG_WITH([zydis], [AS_HELP_STRING([--without-zydis], [do not decode x86-64 machine code])])
have_zydis="no (needs Zydis 4)"
AS_IF([test "x$with_zydis" != xno],
    [AC_COMPILE_IFELSE(
        [AC_LANG_PROGRAM([[#include <Zydis/Zydis.h>]], [[(void)ZydisDecoderDecodeFull;]])],
        [have_zydis=yes])])
AS_IF([test "x$with_zydis" = xyes && test "$have_zydis" != yes],
    [AC_MSG_ERROR([Zydis 4 was not found (libzydis-dev or zydis-devel)])])
AM_CONDITIONAL([HAVE_ZYDIS], [test "$have_zydis" = yes])
CORESCOPE_SUMMARY([Loops, calls and probes in x86-64 code], [$have_zydis])
])
