; What cannot be honoured is refused by name.
; RUN: not tailor-cc -w -c %s -o out.o 2>&1 | FileCheck %s
; RUN: test ! -e out.o

; CHECK: in function quad {{.*}} `fadd` cannot round tonearestaway: the type fp128
define fp128 @quad(fp128 %a) {
  %r = fadd fp128 %a, %a fpenv(rounding_mode: tonearestaway)
  ret fp128 %r
}

; CHECK: in function brain {{.*}} `fadd` cannot round upward on the type bfloat
define bfloat @brain(bfloat %a) {
  %r = fadd bfloat %a, %a fpenv(rounding_mode: upward)
  ret bfloat %r
}

; CHECK: in function sine {{.*}} `sin` cannot round tonearestaway
define float @sine(float %a) {
  %r = call float @llvm.sin.f32(float %a) fpenv(rounding_mode: tonearestaway)
  ret float %r
}
