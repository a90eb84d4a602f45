AC_PREREQ([2.69])
AC_INIT([newcoll], [0.2.0])
AC_CONFIG_SRCDIR([core/algorithms/catalogue.def])
AC_CONFIG_AUX_DIR([config/aux])
AC_CONFIG_MACRO_DIRS([config/aux config])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects no-define nostdinc tar-ustar -Wall])
AM_SILENT_RULES([yes])

# Autoconf clears away core dumps with "rm -f core ...", which trips over our directory.
rm() {
    if test "$1 $2" = "-f core"; then shift 2 && set -- -f "$@"; fi
    command rm "$@"
}

NEWCOLL_OPEN_MPI
NEWCOLL_COMPONENT_DIRECTORY
NEWCOLL_MODULE_FILE

: "${CFLAGS=-O2 -g}"
AC_PROG_CC
PKG_PROG_PKG_CONFIG
NEWCOLL_OPEN_MPI_INTERNALS
NEWCOLL_OPENSHMEM
NEWCOLL_FORTRAN
NEWCOLL_COMPILER_OPTIONS

AM_PROG_AR
LT_INIT([disable-static])

# Only the newcoll command needs these. Nothing that is loaded into a user's program does.
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.10], [],
    [AC_MSG_ERROR([Jansson 2.10 or later is missing: install it (on Debian: libjansson-dev)])])
PKG_CHECK_MODULES([LIBDW], [libdw], [],
    [AC_MSG_ERROR([libdw of elfutils is missing: install it (on Debian: libdw-dev)])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

PKG_CHECK_MODULES([SIMGRID], [simgrid], [have_simgrid=yes], [have_simgrid=no])
AC_PATH_PROG([SMPICC], [smpicc])
AC_PATH_PROG([SMPIRUN], [smpirun])
AM_CONDITIONAL([HAVE_SIMGRID], [test "$have_simgrid" = yes])

AC_DEFINE([NEWCOLL_VERSION], ["AC_PACKAGE_VERSION"], [This release of newcoll.])
AC_CONFIG_HEADERS([newcoll_config.h])
AC_CONFIG_FILES([Makefile test/environment])
AC_CONFIG_FILES([with-newcoll:test/with-newcoll.in], [chmod +x with-newcoll])
AC_OUTPUT

AC_MSG_NOTICE([newcoll $PACKAGE_VERSION
  Open MPI              $OMPI_VERSION ($MPICC)
  components go to      $componentdir
  OpenSHMEM             $have_oshmem
  Fortran tests         $have_mpifort
  unit tests (cmocka)   $have_cmocka
  simulation (SimGrid)  $have_simgrid])
