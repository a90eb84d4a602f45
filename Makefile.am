## One Makefile for the whole tree. Each area adds its targets in its own local.mk.
ACLOCAL_AMFLAGS = -I config/aux -I config

AM_CPPFLAGS = -D_GNU_SOURCE -iquote $(top_srcdir) -iquote $(top_builddir)
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS) $(SANITIZER_FLAGS)
AM_LDFLAGS = $(LTO_OFF)

## For the code that is loaded into users' programs. With -z now, a library built for another
## Open MPI fails as it is loaded and not in the middle of a job.
PLUGIN_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden $(STACK_CFLAGS) $(LTO_CFLAGS)
PLUGIN_LINK = -avoid-version -Wl,-z,now -Wl,-z,defs $(STACK_LDFLAGS) $(LTO_LDFLAGS)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
check_SCRIPTS =
lib_LTLIBRARIES =
pkglib_LTLIBRARIES =
component_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
dist_doc_DATA =
dist_man_MANS = man/newcoll.1 man/mca_coll_newcoll.7
job_tests =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy .shellcheckrc CHANGELOG.md CONTRIBUTING.md LICENSE autogen.sh config/generate-headers \
    config/headers config/list-algorithms debian scripts

## CI runs the two halves apart: the tests that start MPI jobs want every core, and the others can
## use the time that those leave idle.
TESTS = $(standalone_tests) $(job_tests)
.PHONY: check-jobs check-standalone
check-jobs:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(job_tests)' TEST_SUITE_LOG=jobs-suite.log
check-standalone:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(standalone_tests)' TEST_SUITE_LOG=standalone-suite.log

## A program or a *.sh passes by its exit status (77 skips); a *.tap script prints TAP.
TEST_EXTENSIONS = .sh .tap
TAP_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/config/aux/tap-driver.sh
AM_TAP_LOG_DRIVER_FLAGS = --comments
AM_TESTS_ENVIRONMENT = . ./test/environment;

include core/local.mk
include ompi/local.mk
include oshmem/local.mk
include tools/local.mk
include tools/probe/local.mk
include examples/local.mk
include perf/local.mk
include docs/local.mk
include packaging/local.mk
include test/core/local.mk
include test/mpi/local.mk
include test/shmem/local.mk
include test/tools/local.mk
include test/install/local.mk

## libtool links these again as it installs them, against the installed engine. The variable keeps
## Automake from dropping its own rule.
install_components = install-componentLTLIBRARIES
$(install_components): install-pkglibLTLIBRARIES

## The directories are known in full only to make.
BUILT_SOURCES += newcoll_paths.h
CLEANFILES += newcoll_paths.h
newcoll_paths.h: Makefile
	$(AM_V_at)printf '#define %s "%s"\n' \
	    NEWCOLL_BIN_DIR '$(bindir)' NEWCOLL_COMPONENT_DIR '$(componentdir)' \
	    NEWCOLL_PROBE_DIR '$(pkglibexecdir)' OPEN_MPI_RELEASE '$(OMPI_VERSION)' \
	    OPEN_MPI_COMPONENT_DIR '$(OMPI_COMPONENT_DIR)' \
	    OPEN_MPI_MPIRUN '$(MPIRUN)' OPEN_MPI_OSHRUN '$(OSHRUN)' >$@.new
	$(AM_V_at)if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

all-local: test/environment with-newcoll

AM_DISTCHECK_CONFIGURE_FLAGS = MPICC='$(MPICC)' --with-openmpi-source='$(OMPI_SOURCE)'

## Every header ships, so that no list has to name them.
dist-hook:
	cd $(srcdir) && find core ompi oshmem tools examples perf test -name '*.h' \
	    -exec cp -pf --parents -t '$(abs_builddir)/$(distdir)' {} +

distclean-local:
	rm -rf shims

## For scripts/lint.
.PHONY: lint-flags
lint-flags: $(BUILT_SOURCES)
	@echo -std=c11 $(AM_CPPFLAGS) $(OMPI_CPPFLAGS) $(CMOCKA_CFLAGS) $(SIMGRID_CFLAGS) \
	    $(JANSSON_CFLAGS) $(LIBDW_CFLAGS) $(CPPFLAGS)
