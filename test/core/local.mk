## Tests of the core, which need no mpirun.
standalone_tests = test/core/explain.tap

## These build what they test, or run it in a simulator, so sanitizers add nothing to them.
self_built_tests = test/core/fuzz.tap test/core/races.tap test/core/simulation.tap \
    test/model/ring.tap
if !SANITIZERS
standalone_tests += $(self_built_tests)
endif
EXTRA_DIST += test/core/explain.tap $(self_built_tests) test/core/fuzz_rules.c test/model/poller.pml \
    test/model/ring.pml test/model/sleep.pml
EXTRA_DIST += test/core/emulated_copy.c

if HAVE_CMOCKA
check_LTLIBRARIES += test/core/libsupport.la
test_core_libsupport_la_SOURCES = test/core/harness.c test/core/sample.c
test_core_libsupport_la_LIBADD = core/libcore.la $(CMOCKA_LIBS)

core_tests = test/core/kernels \
    test/core/algorithms test/core/channel test/core/checker test/core/copies \
    test/core/costs test/core/copy_tuner test/core/store_tuner test/core/rules \
    test/core/levels test/core/large test/core/lowering
check_PROGRAMS += $(core_tests)
standalone_tests += $(core_tests)
quick_core_tests = test/core/checker test/core/kernels test/core/rules
test_core_algorithms_LDADD = test/core/libsupport.la
test_core_channel_SOURCES = test/core/channel.c test/core/one_address.c
test_core_channel_LDFLAGS = $(AM_LDFLAGS) \
    -Wl,--wrap=mapping_create,--wrap=mapping_attach,--wrap=mapping_release
test_core_channel_LDADD = test/core/libsupport.la -lpthread
test_core_checker_LDADD = test/core/libsupport.la
test_core_lowering_LDADD = test/core/libsupport.la
test_core_levels_LDADD = test/core/libsupport.la
test_core_copies_LDADD = test/core/libsupport.la
test_core_costs_LDADD = test/core/libsupport.la
test_core_kernels_LDADD = test/core/libsupport.la -lm
test_core_large_LDADD = test/core/libsupport.la
test_core_copy_tuner_LDADD = test/core/libsupport.la
test_core_store_tuner_LDADD = test/core/libsupport.la
test_core_rules_LDADD = test/core/libsupport.la

check-large: test/core/large$(EXEEXT)
	test/core/large '*'

## These build nothing that needs Open MPI, so they also work with a cross-compiler.
core-test-programs: $(core_tests)
check-core:
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS check_PROGRAMS= check_LTLIBRARIES= check_SCRIPTS= \
	    TESTS='$(core_tests)' TEST_SUITE_LOG=core-suite.log
endif
.PHONY: check-large core-test-programs check-core
