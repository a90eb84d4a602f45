## Tests of scoll/newscoll.
EXTRA_DIST += test/shmem/calls.tap test/shmem/selection.tap test/shmem/teams.tap \
	test/shmem/fortran.tap test/shmem/fortran.f90

if HAVE_OSHMEM
shmem_engine_tests = test/shmem/calls.tap
if SHMEM_HAS_TEAMS
shmem_engine_tests += test/shmem/teams.tap
endif
job_tests += $(shmem_engine_tests) test/shmem/selection.tap
check_PROGRAMS += test/shmem/run
test_shmem_run_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
test_shmem_run_LDFLAGS = $(AM_LDFLAGS) -export-dynamic -pthread
test_shmem_run_LDADD = $(SHMEM_LIBS)
test_shmem_run_SOURCES = \
	test/shmem/company.c \
	test/shmem/contexts.c \
	test/shmem/internal.c \
	test/shmem/memory.c \
	test/shmem/misuse.c \
	test/shmem/random.c \
	test/shmem/reductions.c \
	test/shmem/run.c \
	test/shmem/team_refusals.c \
	test/shmem/team_types.c \
	test/shmem/teams.c \
	test/shmem/trial.c \
	tools/util/counters.c
endif

if HAVE_OSHFORT
job_tests += test/shmem/fortran.tap
check_SCRIPTS += test/shmem/fortran
CLEANFILES += test/shmem/fortran
test/shmem/fortran: test/shmem/fortran.f90 $(SHMEM_FORTRAN_LIBRARY)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(OSHFORT) -o $@ $(srcdir)/test/shmem/fortran.f90 $(SHMEM_FORTRAN_LIBS)
endif
