# CORESCOPE_SUMMARY(LABEL, VALUE): add a line to the summary that configure ends with.
AC_DEFUN([CORESCOPE_SUMMARY], [
corescope_summary="$corescope_summary
`printf '  %-28s %s' "$1" "$2"`"
])

AC_DEFUN([CORESCOPE_PRINT_SUMMARY], [
AS_ECHO(["
$PACKAGE_STRING for $host, to be installed in $prefix
$corescope_summary
"])
])

AC_DEFUN([CORESCOPE_REQUIRED_LIBRARIES], [
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.0])
AC_SUBST([HWLOC_RELEASE], [`$PKG_CONFIG --modversion hwloc`])
# Before glibc 2.34 these are libraries of their own. Only what calls them gets to depend on them.
AC_SEARCH_LIBS([pthread_once], [pthread])
AC_SEARCH_LIBS([dlsym], [dl])
AC_SEARCH_LIBS([shm_open], [rt])
PKG_CHECK_MODULES([CJSON], [libcjson >= 1.7.13])
PKG_CHECK_MODULES([ARCHIVE], [zlib expat])
# libpfm4 has no pkg-config file. It is loaded on demand, so programs link only the loader.
AC_CHECK_LIB([pfm], [pfm_get_os_event_encoding], [AC_SUBST([PFM_LIBS], [-ldl])],
    [AC_MSG_ERROR([libpfm4 is required (libpfm4-dev or libpfm-devel)])])
CORESCOPE_SUMMARY([Commands and marker library], [yes])
])

# An installed tree finds its parts relative to its own programs, so it can be moved.
AC_DEFUN([CORESCOPE_RELOCATION], [
corescope_expand() (
    test "x$prefix" = xNONE && prefix=$ac_default_prefix
    test "x$exec_prefix" = xNONE && exec_prefix=$prefix
    eval "directory=\"$[]1\"" && eval "directory=\"$directory\"" && AS_ECHO(["$directory"])
)
corescope_from_bindir() {
    realpath -ms --relative-to="`corescope_expand "$bindir"`" "`corescope_expand "$[]1"`"
}
AC_SUBST([BIN_TO_LIB], [`corescope_from_bindir "$libdir"`])
AC_SUBST([BIN_TO_DATA], [`corescope_from_bindir "$datadir"`])
AC_SUBST([BIN_TO_INCLUDE], [`corescope_from_bindir "$includedir"`])
corescope_bin=`corescope_expand "$bindir"`
corescope_lib=`corescope_expand "$libdir"`
AC_SUBST([LIB_TO_BIN], [`realpath -ms --relative-to="$corescope_lib" "$corescope_bin"`])
AC_DEFINE_UNQUOTED([BIN_TO_LIB], ["$BIN_TO_LIB"], [libdir, relative to bindir.])
AC_DEFINE_UNQUOTED([BIN_TO_DATA], ["$BIN_TO_DATA"], [datadir, relative to bindir.])
AC_DEFINE_UNQUOTED([BIN_TO_INCLUDE], ["$BIN_TO_INCLUDE"], [includedir, relative to bindir.])
AC_DEFINE_UNQUOTED([LIB_TO_BIN], ["$LIB_TO_BIN"], [bindir, relative to libdir.])
])

AC_DEFUN([CORESCOPE_MAN_PAGES], [
AS_IF([test "$cross_compiling" = yes], [have_man_pages="no (cross build)"], [have_man_pages=yes])
AM_CONDITIONAL([CAN_RUN_PROGRAMS], [test "$have_man_pages" = yes])
CORESCOPE_SUMMARY([Man pages], [$have_man_pages])
])

AC_DEFUN([CORESCOPE_TEST_TOOLS], [
PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes], [have_check="no (needs Check)"])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
CORESCOPE_SUMMARY([Unit tests], [$have_check])
AC_CHECK_PROG([have_bats], [bats], [yes], [no (needs bats)])
CORESCOPE_SUMMARY([Command tests], [$have_bats])
])
