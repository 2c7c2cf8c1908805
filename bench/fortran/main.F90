! Times each kernel on arrays that fit in the first-level cache.
#define TIME(name, statement) \
  out = 0; best = huge(best); \
  do batch = 1, 30; call system_clock(start, rate); \
  do run = 1, 200; statement; end do; \
  call system_clock(finish); best = min(best, finish - start); end do; \
  print '(a, f16.4, z9)', name, best * 1d9 / rate / 200, iparity(transfer(out, [0]))

program main
  use kernels
  implicit none
  integer, parameter :: n = 2048
  real, target :: store(3 * n + 16)
  real, pointer, contiguous :: out(:), a(:), b(:)
  integer :: i, first, batch, run
  integer(8) :: start, finish, rate, best

  ! Each array starts a cache line.
  first = int(modulo(-loc(store), 64_8)) / 4
  out => store(first + 1:first + n)
  a => store(first + n + 1:first + 2 * n)
  b => store(first + 2 * n + 1:first + 3 * n)
  a = [(real(mod(i * 7919, 20001) - 10000) / 97, i = 1, n)]
  b = [(real(mod(i * 6007, 20001) - 10000) / 97, i = 1, n)]
  TIME('array_axpy', call array_axpy(n, out, a, b))
  TIME('array_stencil', call array_stencil(n, out, a, b))
  TIME('array_merge', call array_merge(n, out, a, b))
  TIME('concurrent_polynomial', call concurrent_polynomial(n, out, a, b))
  TIME('concurrent_grid', call concurrent_grid(n, out, a, b))
  TIME('shape_axpy', call shape_axpy(out, a, b))
  TIME('shape_loop', call shape_loop(out, a, b))
  TIME('shape_contiguous', call shape_contiguous(out, a, b))
end program
