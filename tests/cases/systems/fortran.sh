#!/bin/sh
# tailor-fc clones, keeps the bits at every level, takes the two floating-point flags, and serves the build systems.
set -e
cat >kernels.f90 <<'F'
module kernels
contains
  subroutine Blend(a, x, y)
    real, intent(in) :: a
    real, contiguous, intent(in) :: x(:)
    real, contiguous, intent(inout) :: y(:)
    y = y * x + a * x
  end subroutine
  function total(x) result(s)
    real(8), contiguous, intent(in) :: x(:)
    real(8) :: s
    s = 0
    do i = 1, size(x)
      s = s + sin(x(i))
    end do
  end function
end module
subroutine Step(n)
  n = n + 1
end subroutine
F
cat >main.f90 <<'F'
use kernels
real :: x(999), y(999)
x = [(1.0 / i, i = 1, 999)]
y = 0.3
call blend(0.7, x, y)
print '(z8, 1x, z16)', iparity(transfer(y, [0])), total(dble(x))
end
F
cat >order.c <<'C'
#include <math.h>
#include <stdio.h>
int main(void) {
  double s = 0;
  for (int i = 1; i <= 999; i++) s += sin(1.0f / i);
  printf("%llX\n", __builtin_bit_cast(unsigned long long, s));
}
C
each_level() { for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./a.out; done; }

flang -O2 kernels.f90 main.f90
./a.out >expected
tailor-fc -O2 -Werror -Rpass=tailor -fhotspot=STEP kernels.f90 main.f90 2>said
grep -q "kernels.f90:7:.* 'kernels::blend' is cloned for x86-64-v3" said
tailor inspect a.out | grep -q '^step_: cloned because -fhotspot'
each_level | uniq | cmp expected -

tailor-cc -O2 -fvector-sums -fcorrect-libm order.c -lm
./a.out >expected
for level in -O0 -O3; do
  tailor-fc $level -fvector-sums -fcorrect-libm kernels.f90 main.f90
  { each_level; qemu-x86_64 -cpu qemu64 ./a.out; } | cut -c10- | uniq | cmp expected -
done
tailor-fc -O2 -Werror=unknown-warning-option -c kernels.f90
tailor inspect --check kernels.o

printf 'cmake_minimum_required(VERSION 3.20)\nproject(p Fortran)\nadd_executable(app main.f90 kernels.f90)\n' >CMakeLists.txt
FC=tailor-fc FFLAGS=-O2 cmake -G Ninja -B built
cmake --build built
tailor inspect built/app | grep -q '^kernels::blend: cloned'

printf 'use ieee_exceptions\n#ifdef __TAILOR__\ncall ieee_set_halting_mode(ieee_invalid, .true.)\n#endif\nend\n' >halts.F90
tailor-fc -O2 -c halts.F90 2>said
grep -q 'warning: .*with halting on, a clone may trap' said
tailor-fc -O2 -fno-clone -c halts.F90 2>said
test ! -s said

mkdir -p bare/bin bare/lib/clang/22
TAILOR_LLVM_PREFIX=$PWD/bare tailor-fc -c kernels.f90 2>said && exit 1
grep -q 'apt-get install flang-22' said
