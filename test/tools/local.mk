## Tests of the `newcoll` command itself, and of its measuring.
tools_tests = test/tools/bench.tap test/tools/compare.tap test/tools/record.tap \
	test/tools/report.tap test/tools/tune.tap test/tools/usage.tap
job_tests += $(tools_tests)
EXTRA_DIST += $(tools_tests) test/tools/format-1.record.xz test/tools/recorded.f90

check_PROGRAMS += test/tools/recorded
test_tools_recorded_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
test_tools_recorded_LDADD = $(MPI_LIBS) -lpthread

check_PROGRAMS += test/tools/made_up_record

check_PROGRAMS += test/tools/faulty_bench
test_tools_faulty_bench_SOURCES = perf/any_mpi.c test/tools/faulty_mpi.c
test_tools_faulty_bench_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
test_tools_faulty_bench_LDADD = $(bench_libraries)

if HAVE_CMOCKA
check_PROGRAMS += test/tools/measure
job_tests += test/tools/measure
test_tools_measure_SOURCES = test/tools/measure.c tools/commands/tune/eligibility.c \
	tools/commands/tune/finding.c tools/commands/tune/targets.c
test_tools_measure_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
test_tools_measure_LDADD = $(bench_libraries) $(CMOCKA_LIBS)
endif
