## The part that needs no Open MPI. Headers need no mention, here or in any local.mk.
noinst_LTLIBRARIES += core/libcore.la
core_libcore_la_CFLAGS = $(PLUGIN_CFLAGS)
core_libcore_la_LIBADD = -lm
core_libcore_la_SOURCES = \
    core/algorithms/algorithm.c \
    core/algorithms/catalogue.def \
    core/base/copy.c \
    core/base/memory.c \
    core/base/poller.c \
    core/base/quantity.c \
    core/base/queues.c \
    core/base/region.c \
    core/verify/arrivals.c \
    core/verify/checker.c \
    core/verify/contents.c \
    core/verify/expected.c \
    core/verify/graph.c \
    core/verify/listing.c \
    core/verify/lowered_set.c \
    core/verify/machine.c \
    core/verify/node_shape.c \
    core/verify/plan_set.c \
    core/verify/player.c \
    core/verify/scenario.c \
    core/verify/script.c \
    core/verify/simulation.c \
    core/verify/tally.c \
    core/verify/terms.c \
    core/verify/verdict.c \
    core/patterns/bundles.c \
    core/patterns/circulant.c \
    core/patterns/direct.c \
    core/patterns/edges.c \
    core/patterns/elements.c \
    core/patterns/fold.c \
    core/patterns/gateways.c \
    core/patterns/halving.c \
    core/patterns/partition.c \
    core/patterns/phases.c \
    core/patterns/portions.c \
    core/patterns/relay.c \
    core/patterns/rooted.c \
    core/patterns/rooted_tree.c \
    core/patterns/signals.c \
    core/patterns/ring_reduce.c \
    core/patterns/slices.c \
    core/patterns/segments.c \
    core/patterns/tree.c \
    core/op/operation.c \
    core/op/operations.def \
    core/topology/group.c \
    core/topology/layout.c \
    core/topology/leaders.c \
    core/topology/levels.c \
    core/plan/lowering.c \
    core/plan/copy.c \
    core/plan/part.c \
    core/plan/plan.c \
    core/record/call_name.c \
    core/reduce/kernels.c \
    core/reduce/scalar.c \
    core/rules/builtin.c \
    core/rules/parse.c \
    core/rules/policy.c \
    core/rules/rules.c \
    core/rules/stock.c \
    core/shm/arena.c \
    core/shm/inbox.c \
    core/shm/outbox.c \
    core/shm/copy_tuner.c \
    core/shm/offer.c \
    core/shm/store_tuner.c \
    core/shm/receive.c \
    core/shm/mapping.c \
    core/shm/sleep.c \
    core/shm/send.c

include core/algorithms/sources.mk

$(srcdir)/core/algorithms/sources.mk: $(srcdir)/core/algorithms/catalogue.def
	$(AM_V_GEN)$(srcdir)/config/list-algorithms $(srcdir)/core/algorithms/catalogue.def >$@
