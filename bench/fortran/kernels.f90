! Loops as Fortran programmers write them, with no marks.
module kernels
  implicit none
contains
  subroutine array_axpy(n, out, a, b)
    integer, intent(in) :: n
    real, intent(out) :: out(n)
    real, intent(in) :: a(n), b(n)
    out = 1.5 * a + b
  end subroutine

  subroutine array_stencil(n, out, a, b)
    integer, intent(in) :: n
    real, intent(out) :: out(n)
    real, intent(in) :: a(n), b(n)
    out(2:n - 1) = (a(:n - 2) + a(3:)) * 0.25 + a(2:n - 1) * b(2:n - 1)
  end subroutine

  subroutine array_merge(n, out, a, b)
    integer, intent(in) :: n
    real, intent(out) :: out(n)
    real, intent(in) :: a(n), b(n)
    out = merge(a * b, abs(a - b), a > b)
  end subroutine

  subroutine concurrent_polynomial(n, out, a, b)
    integer, intent(in) :: n
    real, intent(out) :: out(n)
    real, intent(in) :: a(n), b(n)
    integer :: i
    do concurrent(i=1:n)
      out(i) = (((0.03 * a(i) + 0.2) * a(i) - 0.5) * a(i) + 1.1) * a(i) + b(i)
    end do
  end subroutine

  subroutine concurrent_grid(n, out, a, b)
    integer, intent(in) :: n
    real, intent(out) :: out(n / 8, 8)
    real, intent(in) :: a(n / 8, 8), b(n / 8, 8)
    integer :: i, j
    do concurrent(j=2:7, i=2:n / 8 - 1)
      out(i, j) = 0.25 * (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1)) - b(i, j)
    end do
  end subroutine

  subroutine shape_axpy(out, a, b)
    real, intent(out) :: out(:)
    real, intent(in) :: a(:), b(:)
    out = 1.5 * a + b
  end subroutine

  subroutine shape_loop(out, a, b)
    real, intent(out) :: out(:)
    real, intent(in) :: a(:), b(:)
    integer :: i
    do i = 1, size(out)
      out(i) = real(int(a(i)) * int(b(i)))
    end do
  end subroutine

  subroutine shape_contiguous(out, a, b)
    real, contiguous, intent(out) :: out(:)
    real, contiguous, intent(in) :: a(:), b(:)
    out = a * a + b * b - a * b
  end subroutine
end module
