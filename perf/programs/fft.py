"""3-D FFTs with mpi4py-fft, which transposes by MPI_Alltoallw with subarray types.

    fft.py ROUND_TRIPS
"""

import hashlib
import sys

import numpy as np
from mpi4py import MPI
from mpi4py_fft import PFFT, newDistArray

SHAPE: tuple[int, ...] = (32, 32, 32)


def main() -> int:
    comm = MPI.COMM_WORLD
    # A measured plan would differ from run to run, and so would the last digits.
    fft = PFFT(comm, SHAPE, dtype=complex, planner_effort="FFTW_ESTIMATE")
    start = newDistArray(fft, False)
    start[:] = np.random.default_rng(comm.rank).random(start.shape)

    field = start
    for _ in range(int(sys.argv[1])):
        field = fft.backward(fft.forward(field))

    error = comm.allreduce(float(abs(field - start).max()), MPI.MAX)
    digests = comm.gather(hashlib.sha256(field.tobytes()).hexdigest()[:8])
    right = error < 1e-10
    if comm.rank == 0:
        print(f"{'Right' if right else 'Wrong'}, within {error:.2e}:", *digests)
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
