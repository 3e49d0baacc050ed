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
])
