# NEWCOLL_SIBLING(VARIABLE, name)
# The program of that name from the same Open MPI as MPICC, or nothing. Debian adds ".openmpi" to
# the names that it shares with MPICH.
AC_DEFUN([NEWCOLL_SIBLING], [
    AC_ARG_VAR([$1], [Open MPI's $2, if it is not beside MPICC])
    AC_PATH_PROGS([$1], [$2.openmpi $2], [], [$(dirname "$MPICC")])
])

# NEWCOLL_SYSTEM_INCLUDES(flags)
# The flags with -isystem for -I, so that our warnings do not apply to others' headers.
AC_DEFUN([NEWCOLL_SYSTEM_INCLUDES], [$(echo " $1" | sed 's/ -I/ -isystem /g')])

# NEWCOLL_OPEN_MPI_PATH(name)
AC_DEFUN([NEWCOLL_OPEN_MPI_PATH], [$("$OMPI_INFO" --path $1 --parsable | sed -n 's/^path:$1://p')])

# NEWCOLL_OPEN_MPI
# Finds Open MPI, and the flags of an ordinary MPI program: MPI_CPPFLAGS and MPI_LIBS.
AC_DEFUN([NEWCOLL_OPEN_MPI], [
    AC_ARG_VAR([MPICC], [the mpicc of the Open MPI to build for])
    newcoll_wanted=${MPICC:-mpicc.openmpi mpicc}
    AC_PATH_PROGS([MPICC], [$newcoll_wanted])
    AS_IF([test ! -x "$MPICC"],
        [AC_MSG_ERROR([found no $newcoll_wanted: install the package libopenmpi-dev, or set MPICC])])

    AC_MSG_CHECKING([for Open MPI's version])
    OMPI_VERSION=$("$MPICC" --showme:version 2>&1 | sed -n 's/.*: Open MPI \([[0-9]][[^ ]]*\) .*/\1/p')
    AC_MSG_RESULT([${OMPI_VERSION:-none}])
    AS_CASE([$OMPI_VERSION],
        [4.1.*|5.0.*|6.0.*], [],
        [""], [AC_MSG_ERROR([$MPICC is not Open MPI's: install the package libopenmpi-dev, or set MPICC])],
        [AC_MSG_ERROR([$MPICC belongs to Open MPI $OMPI_VERSION; newcoll needs 4.1, 5.0 or 6.0])])
    AC_SUBST([OMPI_VERSION])
    AM_CONDITIONAL([SHMEM_HAS_TEAMS], [test "${OMPI_VERSION%%.*}" -ge 5])

    NEWCOLL_SIBLING([MPIRUN], [mpirun])
    NEWCOLL_SIBLING([OMPI_INFO], [ompi_info])
    AS_IF([test -z "$MPIRUN" || test -z "$OMPI_INFO"],
        [AC_MSG_ERROR([found no mpirun or ompi_info beside $MPICC: install the package openmpi-bin])])

    AC_SUBST([MPI_CPPFLAGS], ["NEWCOLL_SYSTEM_INCLUDES([$("$MPICC" --showme:compile)])"])
    AC_SUBST([MPI_LIBS], [$("$MPICC" --showme:link)])
    AC_SUBST([OMPI_COMPONENT_DIR], [NEWCOLL_OPEN_MPI_PATH([pkglibdir])])
    OMPI_LIBDIR=NEWCOLL_OPEN_MPI_PATH([libdir])
])

# NEWCOLL_OPENSHMEM
# OpenSHMEM is optional. Sets SHMEM_LIBS, OSHCC, OSHRUN and the conditional HAVE_OSHMEM.
AC_DEFUN([NEWCOLL_OPENSHMEM], [
    NEWCOLL_SIBLING([OSHCC], [oshcc])
    NEWCOLL_SIBLING([OSHRUN], [oshrun])
    NEWCOLL_SIBLING([OSHMEM_INFO], [oshmem_info])
    have_oshmem=no
    AS_IF([test -n "$OSHCC" && test -n "$OSHRUN"], [
        SHMEM_LIBS=$("$OSHCC" --showme:link)
        NEWCOLL_TRY_LINK([for OpenSHMEM's internal headers], [$OMPI_CPPFLAGS], [$SHMEM_LIBS],
            [#include "oshmem_config.h"
             #include "oshmem/mca/scoll/scoll.h"], [shmem_init()], [have_oshmem=yes])])
    AS_IF([test "$have_oshmem" = yes],
        [AC_DEFINE([NEWCOLL_HAVE_OSHMEM], [1], [Whether scoll/newscoll is built.])],
        [OSHCC= OSHRUN=])
    AC_SUBST([SHMEM_LIBS])
    AM_CONDITIONAL([HAVE_OSHMEM], [test "$have_oshmem" = yes])

    have_oshmem_fortran=no
    AS_IF([test "$have_oshmem" = yes],
        [NEWCOLL_TRY_LINK([for Fortran bindings in liboshmem], [], [$SHMEM_LIBS],
            [void shmem_init_(void);], [shmem_init_()], [have_oshmem_fortran=yes])])
    AM_CONDITIONAL([OSHMEM_LACKS_FORTRAN], [test "$have_oshmem$have_oshmem_fortran" = yesno])
])

# NEWCOLL_FORTRAN
# Only tests and examples are in Fortran. The wrappers may be installed without their compiler.
AC_DEFUN([NEWCOLL_FORTRAN], [
    NEWCOLL_SIBLING([MPIFORT], [mpifort])
    NEWCOLL_SIBLING([OSHFORT], [oshfort])
    AS_IF(["$MPIFORT" --version >/dev/null 2>&1], [have_mpifort=yes], [have_mpifort=no MPIFORT=])
    AS_IF([test "$have_mpifort$have_oshmem" != yesyes], [OSHFORT=])
    AM_CONDITIONAL([HAVE_MPIFORT], [test -n "$MPIFORT"])
    AM_CONDITIONAL([HAVE_OSHFORT], [test -n "$OSHFORT"])
])

# NEWCOLL_TRY_LINK(question, cppflags, libraries, prologue, statement, if-yes, if-no,
#                  what to do with the program)
AC_DEFUN([NEWCOLL_TRY_LINK], [
    AC_MSG_CHECKING([$1])
    newcoll_saved_CPPFLAGS=$CPPFLAGS newcoll_saved_LIBS=$LIBS
    CPPFLAGS="$2 $CPPFLAGS" LIBS="$3 $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([$4], [$5])], [newcoll_links=yes
        $8], [newcoll_links=no])
    CPPFLAGS=$newcoll_saved_CPPFLAGS LIBS=$newcoll_saved_LIBS
    AC_MSG_RESULT([$newcoll_links])
    AS_IF([test "$newcoll_links" = yes], [$6], [$7])
])
