! Loops of known work: array syntax, an OpenMP nest and a recurrence.
subroutine whole(n, a, b)
  integer :: n
  real(8) :: a(n), b(n)
  a = a + 2.5d0 * b ! whole
end subroutine

subroutine sweep(n, a, b)
  integer :: n, i, j
  real(8) :: a(n, n), b(n, n)
  !$omp parallel do private(i)
  do j = 2, n - 1
    do i = 1, n ! sweep
      a(i, j) = b(i, j - 1) + b(i, j + 1)
    end do
  end do
end subroutine

subroutine chain(n, a, b)
  integer :: n, i
  real(8) :: a(n), b(n)
  do i = 2, n ! chain
    a(i) = a(i - 1) / b(i)
  end do
end subroutine

program kernels
  real(8) :: a(40000) = 1, b(40000) = 1, start, now
  integer :: kernel, i
  do kernel = 1, 3
    call cpu_time(start)
    now = start
    do while (now - start < 0.05)
      do i = 1, 10
        if (kernel == 1) call whole(40000, a, b)
        if (kernel == 2) call sweep(200, a, b)
        if (kernel == 3) call chain(40000, a, b)
      end do
      call cpu_time(now)
    end do
  end do
  print *, a(7)
end program
