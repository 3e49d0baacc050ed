! Rank 1 is late for a receive, and for a collective. The comments mark the lines for the test.
program late
#if BINDING == 2008
  use mpi_f08
#elif BINDING == 90
  use mpi
#endif
  implicit none
#if BINDING == 77
  include 'mpif.h'
#endif
  integer :: rank, error, round, sent = 1, got

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  do round = 1, 3
    call MPI_Barrier(MPI_COMM_WORLD, error) ! first
    call MPI_Barrier(MPI_COMM_WORLD, error) ! second
  end do
  if (rank == 0) then
    call MPI_Recv(got, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error) ! waits
  else
    call sleep(1)
    call MPI_Send(sent, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, error) ! late
  end if
  call MPI_Finalize(error)
end program
