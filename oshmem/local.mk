if HAVE_OSHMEM
component_LTLIBRARIES += components/mca_scoll_newscoll.la
components_mca_scoll_newscoll_la_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
components_mca_scoll_newscoll_la_CFLAGS = $(PLUGIN_CFLAGS)
components_mca_scoll_newscoll_la_LDFLAGS = $(PLUGIN_LINK) -module
components_mca_scoll_newscoll_la_LIBADD = ompi/libmca_common_newcoll.la $(SHMEM_LIBS) $(OMPI_LIBS)
components_mca_scoll_newscoll_la_SOURCES = \
	oshmem/mca/scoll/newscoll/component.c \
	oshmem/mca/scoll/newscoll/context.c \
	oshmem/mca/scoll/newscoll/domain.c \
	oshmem/mca/scoll/newscoll/group.c \
	oshmem/mca/scoll/newscoll/module.c \
	oshmem/mca/scoll/newscoll/team.c \
	oshmem/mca/scoll/newscoll/team_calls.c \
	oshmem/mca/scoll/newscoll/types.c
endif

## The last two variables are for the Fortran programs of the build tree.
if OSHMEM_LACKS_FORTRAN
lib_LTLIBRARIES += oshmem/libnewscoll_fortran.la
oshmem_libnewscoll_fortran_la_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
oshmem_libnewscoll_fortran_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0
oshmem_libnewscoll_fortran_la_LIBADD = $(SHMEM_LIBS)
oshmem_libnewscoll_fortran_la_SOURCES = oshmem/fortran/bindings.c oshmem/fortran/real16.c
SHMEM_FORTRAN_LIBRARY = oshmem/libnewscoll_fortran.la
SHMEM_FORTRAN_LIBS = -Loshmem/.libs -Wl,-rpath,'$(abs_builddir)/oshmem/.libs' -lnewscoll_fortran
endif
