module smoothing
  implicit none
contains
  pure real function weight(x)
    real, intent(in) :: x
    weight = sqrt(x) / (1 + x)
  end function

  subroutine smooth(values)
    real, intent(inout) :: values(:)
    integer :: i
    !$omp parallel do
    do i = 1, size(values)
      values(i) = weight(values(i))
    end do
  end subroutine
end module

program inlined
  use smoothing
  real :: values(100)
  call random_number(values)
  call smooth(values)
  print *, sum(values)
end program
