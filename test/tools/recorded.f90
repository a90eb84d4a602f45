! For record.tap: the report must look past Open MPI's Fortran bindings for the caller.
subroutine exchange_sums(total)
    use mpi_f08
    implicit none
    double precision, intent(inout) :: total

    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
end subroutine

subroutine synchronise()
    use mpi
    implicit none
    integer :: error

    call MPI_Barrier(MPI_COMM_WORLD, error)
end subroutine

program recorded
    use mpi_f08
    implicit none
    double precision :: total = 1

    call MPI_Init()
    call exchange_sums(total)
    call synchronise()
    call MPI_Finalize()
end program
