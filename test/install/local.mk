## Tests of configure, installation, the scripts and `newcoll doctor`.
setup_tests = test/install/cluster.tap test/install/configure.tap test/install/declining.tap \
    test/install/doctor.tap
install_tests = test/install/copies.tap test/install/staging.tap
job_tests += $(setup_tests)
EXTRA_DIST += $(setup_tests) $(install_tests) test/install/another_release.c \
    test/install/conda.tap test/install/one-node-slurm test/install/site.tap

## Without sanitizers, since the shell of with-newcoll loads it too.
check_LTLIBRARIES += test/install/another_layout.la
test_install_another_layout_la_CFLAGS = -std=c11 $(WARNING_CFLAGS)
test_install_another_layout_la_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
test_install_another_layout_la_LDFLAGS = -module -avoid-version -shared -rpath $(abs_builddir)
test_install_another_layout_la_LIBADD = $(OMPI_LIBS)

## Apart from `make check`: these build newcoll anew, or relink components that other tests load.
.PHONY: check-install
check-install: all
	$(MAKE) $(AM_MAKEFLAGS) test/mpi/random$(EXEEXT)
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(install_tests)' TEST_SUITE_LOG=install-suite.log

## These need more than `make check` does: see `scripts/install-packages --help`.
.PHONY: check-conda check-site
check-conda check-site: all
	$(MAKE) $(AM_MAKEFLAGS) test/mpi/random$(EXEEXT)
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS=test/install/$(@:check-%=%).tap \
	    TEST_SUITE_LOG=$(@:check-%=%)-suite.log
