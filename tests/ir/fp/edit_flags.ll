; RUN: tailor opt -S -passes='tailor-fast-math<nsz;no-nnan>' %s | FileCheck %s
; RUN: tailor opt -S -passes='tailor-fast-math<fast;function=g>' %s | FileCheck %s --check-prefix=ONE
; RUN: not tailor opt -S -passes='tailor-fast-math<nonan>' %s 2>&1 | grep 'unknown fast-math flag `nonan`'
; RUN: not tailor opt -S -passes='tailor-fast-math<nsz;function=h>' %s 2>&1 | grep 'no function `h`'

define float @f(float %x) {
; CHECK: fadd ninf nsz float
; ONE: fadd nnan ninf float
  %r = fadd nnan ninf float %x, %x
  ret float %r
}

define i1 @g(float %x) {
; CHECK: fcmp nsz olt {{.*}} fpenv(strict_snan: true)
; ONE: fcmp fast olt
  %r = fcmp nnan olt float %x, 1.0 fpenv(strict_snan: true)
  ret i1 %r
}
