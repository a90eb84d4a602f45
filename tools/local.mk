bin_PROGRAMS += tools/newcoll
tools_newcoll_SOURCES = \
	tools/main.c \
	tools/commands/compare/compare.c \
	tools/commands/compare/figures.c \
	tools/commands/compare/run.c \
	tools/commands/compare/verdict.c \
	tools/commands/doctor/diagnosis.c \
	tools/commands/doctor/doctor.c \
	tools/commands/env.c \
	tools/commands/explain/choice.c \
	tools/commands/explain/explain.c \
	tools/commands/explain/plans.c \
	tools/commands/explain/question.c \
	tools/commands/explain/table.c \
	tools/commands/list.c \
	tools/commands/report/json.c \
	tools/commands/report/plot.c \
	tools/commands/report/report.c \
	tools/commands/report/screen.c \
	tools/commands/report/summary.c \
	tools/commands/report/symbols.c \
	tools/commands/soak.c \
	tools/commands/tune/eligibility.c \
	tools/commands/tune/finding.c \
	tools/commands/tune/recorded.c \
	tools/commands/tune/search.c \
	tools/commands/tune/targets.c \
	tools/commands/tune/tune.c \
	tools/record/files.c \
	tools/record/record.c \
	tools/record/table.c \
	tools/record/waiting.c \
	tools/util/json.c \
	tools/util/launcher.c \
	tools/util/text.c
tools_newcoll_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS) $(JANSSON_CFLAGS) $(LIBDW_CFLAGS)
tools_newcoll_LDADD = tools/liboracle.la $(bench_libraries) $(JANSSON_LIBS) $(LIBDW_LIBS) -ldl
$(tools_newcoll_OBJECTS): newcoll_paths.h

## Random calls with their own oracle, which `newcoll soak` shares with the MPI tests.
noinst_LTLIBRARIES += tools/liboracle.la
tools_liboracle_la_SOURCES = \
	tools/oracle/arithmetic.c \
	tools/oracle/barrier.c \
	tools/oracle/batch.c \
	tools/oracle/buffer.c \
	tools/oracle/movement.c \
	tools/oracle/recipe.c \
	tools/oracle/reduction.c \
	tools/oracle/testbed.c \
	tools/oracle/topology.c \
	tools/oracle/trial.c \
	tools/oracle/typemap.c \
	tools/oracle/user_op.c \
	tools/util/footprint.c
tools_liboracle_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)

## `newcoll bench`, with the helpers that all commands share. It needs nothing but standard MPI.
noinst_LTLIBRARIES += tools/libbench.la
tools_libbench_la_SOURCES = \
	tools/commands/bench/bench.c \
	tools/commands/bench/options.c \
	tools/commands/bench/plot.c \
	tools/commands/bench/table.c \
	tools/measure/buffers.c \
	tools/measure/caller.c \
	tools/measure/candidate.c \
	tools/measure/choices.c \
	tools/measure/contents.c \
	tools/measure/job.c \
	tools/measure/link_load.c \
	tools/measure/progress.c \
	tools/measure/race.c \
	tools/measure/rounds.c \
	tools/measure/statistics.c \
	tools/measure/workload.c \
	tools/util/counters.c \
	tools/util/errors.c \
	tools/util/gnuplot.c \
	tools/util/invoke.c \
	tools/util/options.c \
	tools/util/safe_file.c
tools_libbench_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
bench_libraries = tools/libbench.la core/libcore.la $(MPI_LIBS)
