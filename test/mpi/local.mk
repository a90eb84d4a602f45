## Tests of coll/newcoll. The scripts start the jobs; the programs are their ranks.
mpi_tests = \
	test/mpi/cluster.tap \
	test/mpi/faults.tap \
	test/mpi/habits.tap \
	test/mpi/limits.tap \
	test/mpi/neighbours.tap \
	test/mpi/nested.tap \
	test/mpi/overlap.tap \
	test/mpi/random.tap \
	test/mpi/reductions.tap \
	test/mpi/semantics.tap \
	test/mpi/settings.tap \
	test/mpi/sites.tap \
	test/mpi/stock.tap
job_tests += $(mpi_tests)
EXTRA_DIST += $(mpi_tests) test/harness.sh test/mpi/common.sh test/mpi/fortran.F90 \
    test/mpi/count_look_ups.c test/mpi/standard_abi.c

## For everyday work: the rules, the kernels, every algorithm through MPI, and the settings.
quick_tests = test/mpi/random.tap test/mpi/settings.tap $(quick_core_tests)
.PHONY: check-quick
check-quick:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(quick_tests)' TEST_SUITE_LOG=quick-suite.log

## The jobs that reach most of newcoll's own code, for a second pass under sanitizers.
engine_tests = test/mpi/cluster.tap test/mpi/faults.tap test/mpi/nested.tap \
    test/mpi/habits.tap test/mpi/overlap.tap test/mpi/random.tap test/mpi/reductions.tap \
    test/mpi/semantics.tap test/mpi/stock.tap $(shmem_engine_tests) \
    test/tools/bench.tap test/tools/record.tap test/tools/tune.tap
.PHONY: check-engine
check-engine:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(engine_tests)' TEST_SUITE_LOG=engine-suite.log

## For another release of Open MPI: the engine's tests that start jobs, and an installed copy.
port_tests = test/mpi/cluster.tap test/mpi/nested.tap test/mpi/overlap.tap test/mpi/random.tap \
    test/mpi/reductions.tap test/mpi/semantics.tap test/mpi/settings.tap test/mpi/sites.tap \
    test/mpi/stock.tap $(shmem_engine_tests) test/install/declining.tap
.PHONY: check-port
check-port:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(port_tests)' TEST_SUITE_LOG=port-suite.log
	NEWCOLL_TESTS=env_serves_two_hosts_and_outlives_the_prefix $(MAKE) $(AM_MAKEFLAGS) check-TESTS \
	    TESTS=test/install/copies.tap TEST_SUITE_LOG=install-suite.log

mpi_test_cppflags = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
mpi_test_libraries = test/mpi/libsupport.la core/libcore.la $(MPI_LIBS)

check_LTLIBRARIES += test/mpi/libsupport.la
test_mpi_libsupport_la_SOURCES = \
	test/mpi/confine.c \
	test/mpi/support.c \
	tools/util/counters.c \
	tools/util/errors.c \
	tools/util/invoke.c \
	tools/util/options.c
test_mpi_libsupport_la_CPPFLAGS = $(mpi_test_cppflags)
test_mpi_libsupport_la_LIBADD = tools/liboracle.la

check_PROGRAMS += test/mpi/allocations
test_mpi_allocations_SOURCES = \
	test/mpi/cases/allocations.c \
	test/mpi/cases/heap.c \
	test/mpi/cases/main.c
test_mpi_allocations_CPPFLAGS = $(mpi_test_cppflags)
test_mpi_allocations_LDADD = $(mpi_test_libraries) -lpthread -ldl

check_PROGRAMS += test/mpi/directed
test_mpi_directed_SOURCES = \
	test/mpi/cases/arguments.c \
	test/mpi/cases/callers.c \
	test/mpi/cases/communicators.c \
	test/mpi/cases/contract.c \
	test/mpi/cases/device.c \
	test/mpi/cases/empty_blocks.c \
	test/mpi/cases/faults.c \
	test/mpi/cases/huge.c \
	test/mpi/cases/large_counts.c \
	test/mpi/cases/main.c \
	test/mpi/cases/memory.c \
	test/mpi/cases/overlap.c \
	test/mpi/cases/repeats.c \
	test/mpi/cases/requests.c \
	test/mpi/cases/settings.c \
	test/mpi/cases/stock.c \
	test/mpi/cases/tags.c \
	test/mpi/cases/types.c
test_mpi_directed_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
test_mpi_directed_LDADD = $(mpi_test_libraries) $(OMPI_LIBS) -lpthread -lm

check_PROGRAMS += test/mpi/random
test_mpi_random_SOURCES = \
	test/mpi/habits/ahead.c \
	test/mpi/habits/hasty.c \
	test/mpi/habits/mixed.c \
	test/mpi/habits/overlapping.c \
	test/mpi/habits/roomy.c \
	test/mpi/habits/run.c \
	test/mpi/random.c
test_mpi_random_CPPFLAGS = $(mpi_test_cppflags)
test_mpi_random_LDADD = $(mpi_test_libraries)

check_PROGRAMS += test/mpi/reducing
test_mpi_reducing_SOURCES = \
	test/mpi/cases/main.c \
	test/mpi/reductions/bits.c \
	test/mpi/reductions/creation.c \
	test/mpi/reductions/predefined.c \
	test/mpi/reductions/problem.c \
	test/mpi/reductions/sizes.c \
	test/mpi/reductions/user.c
test_mpi_reducing_CPPFLAGS = $(mpi_test_cppflags)
test_mpi_reducing_LDADD = $(mpi_test_libraries) -lpthread -lm

check_PROGRAMS += test/mpi/limits
test_mpi_limits_SOURCES = \
	test/mpi/cases/limits.c \
	test/mpi/cases/main.c \
	test/mpi/cases/objects.c
test_mpi_limits_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
test_mpi_limits_LDADD = $(mpi_test_libraries) $(OMPI_LIBS) -lpthread

check_PROGRAMS += test/mpi/nested_types
test_mpi_nested_types_SOURCES = \
	ompi/mca/common/newcoll/openmpi/typemap.c \
	test/mpi/nested/bytemap.c \
	test/mpi/nested/draw.c \
	test/mpi/nested/main.c
test_mpi_nested_types_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
test_mpi_nested_types_LDADD = $(mpi_test_libraries) $(OMPI_LIBS)

check_PROGRAMS += test/mpi/sabotaged
test_mpi_sabotaged_SOURCES = $(test_mpi_random_SOURCES) test/mpi/sabotage.c
test_mpi_sabotaged_CPPFLAGS = $(mpi_test_cppflags)
test_mpi_sabotaged_LDADD = $(mpi_test_libraries)

check_PROGRAMS += test/mpi/refuse
test_mpi_refuse_CPPFLAGS = $(mpi_test_cppflags)
test_mpi_refuse_LDADD = $(mpi_test_libraries)

check_PROGRAMS += test/mpi/late
test_mpi_late_CPPFLAGS = $(mpi_test_cppflags)
test_mpi_late_LDADD = $(MPI_LIBS)

check_PROGRAMS += test/mpi/plain
test_mpi_plain_CPPFLAGS = $(mpi_test_cppflags)
test_mpi_plain_LDADD = $(mpi_test_libraries)

if HAVE_MPIFORT
check_SCRIPTS += test/mpi/fortran_mpi test/mpi/fortran_f08
CLEANFILES += test/mpi/fortran_mpi test/mpi/fortran_f08

test/mpi/fortran_mpi: test/mpi/fortran.F90
	$(AM_V_GEN)$(MKDIR_P) test/mpi && $(MPIFORT) -o $@ $(srcdir)/test/mpi/fortran.F90
test/mpi/fortran_f08: test/mpi/fortran.F90
	$(AM_V_GEN)$(MKDIR_P) test/mpi && $(MPIFORT) -DF08 -o $@ $(srcdir)/test/mpi/fortran.F90
endif
