## Small programs to learn from.

EXTRA_DIST += examples/shmem_pi.f90
if HAVE_OSHMEM
noinst_PROGRAMS += examples/shmem_primes
examples_shmem_primes_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
examples_shmem_primes_LDADD = $(SHMEM_LIBS)
noinst_PROGRAMS += examples/shmem_teams
examples_shmem_teams_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
examples_shmem_teams_LDADD = $(SHMEM_LIBS)
endif

noinst_PROGRAMS += examples/collectives
examples_collectives_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
examples_collectives_LDADD = $(MPI_LIBS)

noinst_PROGRAMS += examples/gradient_sums
examples_gradient_sums_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
examples_gradient_sums_LDADD = $(MPI_LIBS)
