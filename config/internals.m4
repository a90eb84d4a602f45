# NEWCOLL_OPEN_MPI_INTERNALS
# The flags of code that runs inside Open MPI: OMPI_CPPFLAGS and OMPI_LIBS.
AC_DEFUN([NEWCOLL_OPEN_MPI_INTERNALS], [
    AC_ARG_WITH([openmpi-source], [AS_HELP_STRING([--with-openmpi-source=DIR],
        [the unpacked source of the installed Open MPI, for the headers that it did not install])])
    AS_IF(["$OMPI_INFO" --parsable | grep -q '^option:dlopen:no'],
        [AC_MSG_ERROR([the Open MPI of $MPICC was configured with --disable-dlopen, and loads no plugins])])

    ompi_headers=
    for dir in $("$MPICC" --showme:incdirs); do
        AS_IF([test -f "$dir/openmpi/ompi/mca/coll/coll.h"], [ompi_headers=$dir])
    done
    AS_IF([test -n "$ompi_headers"], [NEWCOLL_INSTALLED_HEADERS], [NEWCOLL_GENERATED_HEADERS])
    dnl From Open MPI 6 on, libmpi holds only the bindings. A program for the standard ABI has others.
    AS_CASE([$OMPI_VERSION],
        [4.*], [OMPI_LIBS="$MPI_LIBS -lopen-rte -lopen-pal"],
        [5.*], [NEWCOLL_PMIX_LIBRARY
                OMPI_LIBS="$MPI_LIBS -lopen-pal $newcoll_pmix_libs"],
        [NEWCOLL_PMIX_LIBRARY
         OMPI_LIBS="$(echo "$MPI_LIBS " | sed 's/-lmpi //') -lopen_mpi -lopen-pal $newcoll_pmix_libs"])
    OMPI_CPPFLAGS="NEWCOLL_SYSTEM_INCLUDES([$newcoll_includes]) -idirafter shims"
    dnl Open MPI 4.1's atomics for Arm and POWER use typeof, which -std=c11 lacks.
    AS_CASE([$OMPI_VERSION], [4.*], [OMPI_CPPFLAGS="$OMPI_CPPFLAGS -Dtypeof=__typeof__"])
    AC_SUBST([OMPI_CPPFLAGS])
    AC_SUBST([OMPI_LIBS])
    AC_SUBST([OMPI_SOURCE])

    NEWCOLL_COMPARE_LAYOUTS
])

# NEWCOLL_INSTALLED_HEADERS
# These include the headers of the PMIx, hwloc and libevent that Open MPI was built with.
AC_DEFUN([NEWCOLL_INSTALLED_HEADERS], [
    export PKG_CONFIG_PATH="${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$OMPI_LIBDIR/pkgconfig"
    PKG_CHECK_MODULES([PMIX], [pmix], [],
        [AC_MSG_ERROR([found no PMIx: install the package libpmix-dev])])
    PKG_CHECK_MODULES([HWLOC], [hwloc], [],
        [AC_MSG_ERROR([found no hwloc: install the package libhwloc-dev])])
    PKG_CHECK_MODULES([LIBEVENT], [libevent_core], [],
        [AC_MSG_ERROR([found no libevent: install the package libevent-dev])])
    NEWCOLL_MISSING_HEADERS
    newcoll_includes="-I$ompi_headers/openmpi -I$ompi_headers/openshmem -I$ompi_headers"
    newcoll_includes="$newcoll_includes $PMIX_CFLAGS $HWLOC_CFLAGS $LIBEVENT_CFLAGS"
])

# NEWCOLL_GENERATED_HEADERS
# They go to shims/openmpi in the build tree, after which the source is not needed.
AC_DEFUN([NEWCOLL_GENERATED_HEADERS], [
    AS_CASE([$with_openmpi_source], [""|yes|no],
        [AC_MSG_ERROR([the Open MPI of $MPICC has no internal headers: unpack its source, openmpi-$OMPI_VERSION.tar.bz2 from open-mpi.org, and name that directory with --with-openmpi-source=DIR])])
    NEWCOLL_USE_SOURCE([$with_openmpi_source], [ompi/mca/coll/coll.h])
    ompi_headers=shims/openmpi
    AC_MSG_NOTICE([generating Open MPI's internal headers in $ompi_headers])
    AS_IF([! CC=$CC CPPFLAGS=$CPPFLAGS LDFLAGS=$LDFLAGS "$srcdir/config/generate-headers" \
            "$OMPI_SOURCE" "$OMPI_INFO" $ompi_headers 2>&AS_MESSAGE_LOG_FD],
        [AC_MSG_FAILURE([cannot generate the headers of $MPICC from $OMPI_SOURCE])])
    newcoll_includes=
    for dir in . opal/include ompi/include orte/include oshmem/include; do
        newcoll_includes="$newcoll_includes -I$ompi_headers/$dir"
    done
    newcoll_includes="$newcoll_includes $MPI_CPPFLAGS"
])

# NEWCOLL_USE_SOURCE(directory, a file that it must hold)
# Sets OMPI_SOURCE, if the directory holds the installed release.
AC_DEFUN([NEWCOLL_USE_SOURCE], [
    AS_IF([test ! -f "$1/VERSION" || test ! -e "$1/$2"],
        [AC_MSG_ERROR([$1 is not the unpacked source of Open MPI $OMPI_VERSION: it has no VERSION or no $2])])
    newcoll_source_version=$(sed -n 's/^\(major\|minor\|release\)=//p' "$1/VERSION" | paste -sd .)
    AS_IF([test "$newcoll_source_version" != "${OMPI_VERSION%%[[a-z]]*}"],
        [AC_MSG_ERROR([$1 holds Open MPI $newcoll_source_version, but $MPICC belongs to $OMPI_VERSION])])
    OMPI_SOURCE=$(cd "$1" && pwd)
])

# NEWCOLL_PMIX_LIBRARY
# Code inside Open MPI 5 or 6 calls PMIx, and it must be the one that Open MPI loads. Where that has no
# headers, those from Open MPI's source are taken.
AC_DEFUN([NEWCOLL_PMIX_LIBRARY], [
    AC_MSG_CHECKING([for Open MPI's PMIx])
    newcoll_pmix=$(NEWCOLL_WITH_LIBDIR ldd "$OMPI_LIBDIR/libopen-pal.so" |
        sed -n 's/.*libpmix\.so.* => \(\/.*\) (.*/\1/p')
    AC_MSG_RESULT([${newcoll_pmix:-none}])
    AS_IF([test -z "$newcoll_pmix"],
        [AC_MSG_ERROR([$OMPI_LIBDIR/libopen-pal.so loads no libpmix: set LD_LIBRARY_PATH as for a job])])
    newcoll_pmix_dir=$(dirname "$(readlink -f "$newcoll_pmix")")
    newcoll_pmix_libs="-L$newcoll_pmix_dir -l:${newcoll_pmix##*/}"
    AS_IF([test "$ompi_headers" = shims/openmpi], [
        AS_IF([test -f "$newcoll_pmix_dir/../include/pmix.h"],
            [newcoll_includes="$newcoll_includes -I$newcoll_pmix_dir/../include"],
            [newcoll_includes="$newcoll_includes -I$ompi_headers/pmix"])])
])

# NEWCOLL_WITH_LIBDIR command
# Not every mpicc gives programs a run path, and the system may have another Open MPI.
AC_DEFUN([NEWCOLL_WITH_LIBDIR], [LD_LIBRARY_PATH=$OMPI_LIBDIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}])

# NEWCOLL_COMPARE_LAYOUTS
# Runs the comparison that the plugins repeat whenever they are loaded.
AC_DEFUN([NEWCOLL_COMPARE_LAYOUTS], [
    NEWCOLL_TRY_LINK([whether Open MPI's internal headers compile],
        [-D_GNU_SOURCE -iquote $srcdir $OMPI_CPPFLAGS], [$OMPI_LIBS],
        [#include "ompi/mca/common/newcoll/openmpi/library.h"], [puts(library_mismatch().text)],
        [], [AC_MSG_FAILURE([cannot build against the internal headers in $ompi_headers])],
        [newcoll_mismatch=$(NEWCOLL_WITH_LIBDIR ./conftest$EXEEXT 2>&1) ||
            newcoll_mismatch="unable to run: $newcoll_mismatch"])
    AC_MSG_CHECKING([whether they describe the library])
    AS_IF([test -z "$newcoll_mismatch"], [AC_MSG_RESULT([yes])], [
        AC_MSG_RESULT([no])
        AC_MSG_ERROR([the headers in $ompi_headers do not describe the library in $OMPI_LIBDIR: a test program was $newcoll_mismatch])])
])

# NEWCOLL_SHIM(path, line)
AC_DEFUN([NEWCOLL_SHIM], [
    AS_MKDIR_P([$(dirname "shims/$1")])
    echo '$2' >conftest.h
    cmp -s conftest.h "shims/$1" || cp conftest.h "shims/$1"
])

# NEWCOLL_MISSING_HEADERS
# Open MPI installs headers that include others which it does not install. Stand-ins go to shims/
# in the build tree, which is searched last.
AC_DEFUN([NEWCOLL_MISSING_HEADERS], [
    NEWCOLL_SHIM([ompi/include/mpi.h], [@%:@include <mpi.h>])
    NEWCOLL_SHIM([oshmem/include/shmem.h], [@%:@include <shmem.h>])
    NEWCOLL_SHIM([ompi/mpi/fortran/base/fint_2_int.h], [@%:@define OMPI_INT_2_FINT(a) ((MPI_Fint)(a))])

    newcoll_threads=shims/opal/mca/threads/pthreads
    AS_MKDIR_P([$newcoll_threads])
    cp -p "$srcdir"/config/headers/threads_pthreads_*.h $newcoll_threads
])
