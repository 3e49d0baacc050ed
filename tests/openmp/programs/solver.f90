module physics
contains
  subroutine accumulate(total)
    use omp_lib
    integer :: total, i
    integer(omp_lock_kind) :: lock
    call omp_init_lock(lock)
    !$omp parallel do num_threads(2)
    do i = 1, 99
      call omp_set_lock(lock)
      total = total + i
      call omp_unset_lock(lock)
    end do
  end subroutine
end module

program solver
  use physics
  integer :: total = 0
  call accumulate(total)
  !$omp parallel num_threads(2)
  !$omp atomic
  total = total + 25
  !$omp end parallel
  print '(I0)', total
end program
