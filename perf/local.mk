## Stand-alone benchmarks.

EXTRA_DIST += perf/shmem-compare
if HAVE_OSHMEM
noinst_PROGRAMS += perf/shmem_collectives
perf_shmem_collectives_SOURCES = perf/shmem/calls.c perf/shmem/components.c perf/shmem/main.c
perf_shmem_collectives_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
perf_shmem_collectives_LDADD = $(SHMEM_LIBS) $(bench_libraries) $(OMPI_LIBS)
endif

EXTRA_DIST += perf/compare.sh perf/overhead-compare perf/programs perf/programs-compare
noinst_PROGRAMS += perf/overhead
perf_overhead_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
perf_overhead_LDADD = tools/liboracle.la $(bench_libraries)

noinst_PROGRAMS += perf/limits
perf_limits_CPPFLAGS = $(perf_overhead_CPPFLAGS)
perf_limits_LDADD = $(bench_libraries)

noinst_PROGRAMS += perf/waiting
perf_waiting_CPPFLAGS = $(perf_overhead_CPPFLAGS)
perf_waiting_LDADD = $(bench_libraries)

## Only on request: make perf/other-mpi OTHER_MPICC=mpicc.mpich
other_mpi_sources = perf/any_mpi.c $(tools_libbench_la_SOURCES)
EXTRA_DIST += perf/any_mpi.c
CLEANFILES += perf/other-mpi
perf/other-mpi: $(other_mpi_sources) core/libcore.la
	$(AM_V_CCLD)$(LIBTOOL) --quiet --tag=CC --mode=link $${OTHER_MPICC:?name its mpicc} -std=c11 \
	    $(AM_CPPFLAGS) $(CFLAGS) -o $@ $(other_mpi_sources:%=$(srcdir)/%) core/libcore.la

noinst_PROGRAMS += perf/plans
perf_plans_LDADD = $(bench_libraries)

## SMPI loads its programs as shared objects; -rpath makes libtool build one that is not installed.
EXTRA_DIST += perf/simulate
if HAVE_SIMGRID
noinst_LTLIBRARIES += perf/simulation/call.la
perf_simulation_call_la_SOURCES = perf/simulation/call.c perf/simulation/runner.c \
	tools/measure/workload.c
perf_simulation_call_la_CPPFLAGS = $(AM_CPPFLAGS) $(SIMGRID_CFLAGS)
perf_simulation_call_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath $(abs_builddir)
perf_simulation_call_la_LIBADD = core/libcore.la $(SIMGRID_LIBS)

noinst_LTLIBRARIES += perf/simulation/find_nodes.la
perf_simulation_find_nodes_la_CPPFLAGS = $(perf_simulation_call_la_CPPFLAGS)
perf_simulation_find_nodes_la_LDFLAGS = $(perf_simulation_call_la_LDFLAGS)
perf_simulation_find_nodes_la_LIBADD = $(SIMGRID_LIBS)
endif
