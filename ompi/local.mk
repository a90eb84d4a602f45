## The engine, which both components share. It stays mapped (-z nodelete) after Open MPI has closed
## them, and they find it by their run path.
pkglib_LTLIBRARIES += ompi/libmca_common_newcoll.la
ompi_libmca_common_newcoll_la_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
ompi_libmca_common_newcoll_la_CFLAGS = $(PLUGIN_CFLAGS)
ompi_libmca_common_newcoll_la_LDFLAGS = $(PLUGIN_LINK) -Wl,-z,nodelete
ompi_libmca_common_newcoll_la_LIBADD = core/libcore.la $(OMPI_LIBS)
ompi_libmca_common_newcoll_la_SOURCES = \
	ompi/mca/common/newcoll/data/arguments.c \
	ompi/mca/common/newcoll/data/callback.c \
	ompi/mca/common/newcoll/data/combine.c \
	ompi/mca/common/newcoll/data/input.c \
	ompi/mca/common/newcoll/data/local_reduction.c \
	ompi/mca/common/newcoll/data/pool.c \
	ompi/mca/common/newcoll/data/reducer.c \
	ompi/mca/common/newcoll/data/spaces.c \
	ompi/mca/common/newcoll/data/view.c \
	ompi/mca/common/newcoll/engine.c \
	ompi/mca/common/newcoll/exec/executor.c \
	ompi/mca/common/newcoll/exec/flow.c \
	ompi/mca/common/newcoll/exec/transport_pml.c \
	ompi/mca/common/newcoll/exec/transport_shm.c \
	ompi/mca/common/newcoll/exec/message.c \
	ompi/mca/common/newcoll/exec/run.c \
	ompi/mca/common/newcoll/exec/single_copy.c \
	ompi/mca/common/newcoll/exec/staging.c \
	ompi/mca/common/newcoll/openmpi/caller.c \
	ompi/mca/common/newcoll/openmpi/communicators.c \
	ompi/mca/common/newcoll/openmpi/early_allgather.c \
	ompi/mca/common/newcoll/openmpi/parameter_names.c \
	ompi/mca/common/newcoll/openmpi/pml.c \
	ompi/mca/common/newcoll/openmpi/predefined.c \
	ompi/mca/common/newcoll/openmpi/process.c \
	ompi/mca/common/newcoll/openmpi/references.c \
	ompi/mca/common/newcoll/openmpi/stock.c \
	ompi/mca/common/newcoll/openmpi/threads.c \
	ompi/mca/common/newcoll/openmpi/typemap.c \
	ompi/mca/common/newcoll/openmpi/waits.c \
	ompi/mca/common/newcoll/record/block_size.c \
	ompi/mca/common/newcoll/record/callers.c \
	ompi/mca/common/newcoll/record/meter.c \
	ompi/mca/common/newcoll/record/sites.c \
	ompi/mca/common/newcoll/record/writer.c \
	ompi/mca/common/newcoll/runtime/admission.c \
	ompi/mca/common/newcoll/runtime/agreement.c \
	ompi/mca/common/newcoll/runtime/binding.c \
	ompi/mca/common/newcoll/runtime/counters.c \
	ompi/mca/common/newcoll/runtime/device.c \
	ompi/mca/common/newcoll/runtime/directory.c \
	ompi/mca/common/newcoll/runtime/node.c \
	ompi/mca/common/newcoll/runtime/report.c \
	ompi/mca/common/newcoll/runtime/say.c \
	ompi/mca/common/newcoll/runtime/settings.c \
	ompi/mca/common/newcoll/runtime/spelling.c \
	ompi/mca/common/newcoll/runtime/variables.c \
	ompi/mca/common/newcoll/task/argument_check.c \
	ompi/mca/common/newcoll/task/blocking.c \
	ompi/mca/common/newcoll/task/choice.c \
	ompi/mca/common/newcoll/task/entry.c \
	ompi/mca/common/newcoll/task/execution.c \
	ompi/mca/common/newcoll/task/link_speed.c \
	ompi/mca/common/newcoll/task/progress.c \
	ompi/mca/common/newcoll/task/progress_thread.c \
	ompi/mca/common/newcoll/task/recorded.c \
	ompi/mca/common/newcoll/task/request.c \
	ompi/mca/common/newcoll/task/stall.c \
	ompi/mca/common/newcoll/task/task.c \
	ompi/mca/common/newcoll/task/waiting.c \
	ompi/mca/common/newcoll/team/cache.c \
	ompi/mca/common/newcoll/team/detached.c \
	ompi/mca/common/newcoll/team/lanes.c \
	ompi/mca/common/newcoll/team/metering.c \
	ompi/mca/common/newcoll/team/neighbours.c \
	ompi/mca/common/newcoll/team/override.c \
	ompi/mca/common/newcoll/team/tags.c \
	ompi/mca/common/newcoll/team/team.c

## Components are linked in components/, so that Open MPI can load them from the build tree.
component_LTLIBRARIES += components/mca_coll_newcoll.la
components_mca_coll_newcoll_la_CPPFLAGS = $(AM_CPPFLAGS) $(OMPI_CPPFLAGS)
components_mca_coll_newcoll_la_CFLAGS = $(PLUGIN_CFLAGS)
components_mca_coll_newcoll_la_LDFLAGS = $(PLUGIN_LINK) -module
components_mca_coll_newcoll_la_LIBADD = ompi/libmca_common_newcoll.la $(OMPI_LIBS)
components_mca_coll_newcoll_la_SOURCES = \
	ompi/mca/coll/newcoll/component.c \
	ompi/mca/coll/newcoll/forwarding.c \
	ompi/mca/coll/newcoll/module.c \
	ompi/mca/coll/newcoll/operations.c \
	ompi/mca/coll/newcoll/taker.c
