/* The parameters that each operation has in Open MPI's table of collectives, in all three forms.
 *
 * SIGNATURE_bcast(DECLARED) declares them, and SIGNATURE_bcast(PASSED) passes them on.
 */
#ifndef NEWCOLL_COLL_SIGNATURES_H
#define NEWCOLL_COLL_SIGNATURES_H

#include "ompi/mca/common/newcoll/openmpi/counts.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare parameters */
#define DECLARED(type, name) type name
#define PASSED(type, name) name

/* MPI's ways to describe a buffer. */
#define EQUAL(P, access, side)                                                                     \
    P(access void *, side), P(native_count_t, side##_count), P(ompi_datatype_t *, side##_type)
#define LISTED(P, access, side)                                                                    \
    P(access void *, side), P(native_counts_t, side##_counts),                                     \
        P(native_displacements_t, side##_places), P(ompi_datatype_t *, side##_type)
#define TYPED(P, access, side, places_t)                                                           \
    P(access void *, side), P(native_counts_t, side##_counts), P(places_t, side##_places),         \
        P(ompi_datatype_t *const *, side##_types)
/* NOLINTEND(bugprone-macro-parentheses) */
#define VECTORS(P, count_t, count)                                                                 \
    P(const void *, send), P(void *, receive), P(count_t, count), P(ompi_datatype_t *, type),      \
        P(ompi_op_t *, op)
#define COMM(P) P(ompi_communicator_t *, comm)
#define ROOTED(P) P(int, root), COMM(P)
#define ALL_TYPED(P, places_t) TYPED(P, const, send, places_t), TYPED(P, , receive, places_t)

#define SIGNATURE_barrier(P) COMM(P)
#define SIGNATURE_bcast(P) EQUAL(P, , receive), ROOTED(P)
#define SIGNATURE_gather(P) EQUAL(P, const, send), EQUAL(P, , receive), ROOTED(P)
#define SIGNATURE_gatherv(P) EQUAL(P, const, send), LISTED(P, , receive), ROOTED(P)
#define SIGNATURE_scatter SIGNATURE_gather
#define SIGNATURE_scatterv(P) LISTED(P, const, send), EQUAL(P, , receive), ROOTED(P)
#define SIGNATURE_allgather(P) EQUAL(P, const, send), EQUAL(P, , receive), COMM(P)
#define SIGNATURE_allgatherv(P) EQUAL(P, const, send), LISTED(P, , receive), COMM(P)
#define SIGNATURE_alltoall SIGNATURE_allgather
#define SIGNATURE_alltoallv(P) LISTED(P, const, send), LISTED(P, , receive), COMM(P)
#define SIGNATURE_alltoallw(P) ALL_TYPED(P, native_displacements_t), COMM(P)
#define SIGNATURE_neighbor_allgather SIGNATURE_allgather
#define SIGNATURE_neighbor_allgatherv SIGNATURE_allgatherv
#define SIGNATURE_neighbor_alltoall SIGNATURE_alltoall
#define SIGNATURE_neighbor_alltoallv SIGNATURE_alltoallv
#define SIGNATURE_neighbor_alltoallw(P) ALL_TYPED(P, native_offsets_t), COMM(P)
#define SIGNATURE_reduce(P) VECTORS(P, native_count_t, count), ROOTED(P)
#define SIGNATURE_allreduce(P) VECTORS(P, native_count_t, count), COMM(P)
#define SIGNATURE_reduce_scatter(P) VECTORS(P, native_counts_t, counts), COMM(P)
#define SIGNATURE_reduce_scatter_block SIGNATURE_allreduce
#define SIGNATURE_scan SIGNATURE_allreduce
#define SIGNATURE_exscan SIGNATURE_allreduce

#endif
