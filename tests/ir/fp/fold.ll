; Constant folding, and the canonicalizations that may be left out.
; RUN: tailor opt -S -passes=instsimplify,dce %s | FileCheck %s

%unknown = fpenv(dynamic_rounding_mode: unknown)

; CHECK-LABEL: @each_mode(
define void @each_mode(ptr %p) fixed_fpenv() {
; CHECK-NEXT: float 0x3FF0000020000000
  %up = fadd float 1.0, 0x3E70000000000000 fpenv(rounding_mode: upward)
  store volatile float %up, ptr %p
; CHECK-NEXT: float 0xBFF0000020000000
  %down = fsub float -1.0, 0x3E70000000000000 fpenv(dynamic_rounding_mode: downward)
  store volatile float %down, ptr %p
; CHECK-NEXT: float 0x3FD5555540000000
  %zero = fdiv float 1.0, 3.0 fpenv(rounding_mode: towardzero)
  store volatile float %zero, ptr %p
; CHECK-NEXT: <2 x half> <half 0xH6801, half 0xHE801>
  %away = sitofp <2 x i32> <i32 2049, i32 -2049> to <2 x half> fpenv(rounding_mode: tonearestaway)
  store volatile <2 x half> %away, ptr %p
; CHECK-NEXT: half 0xH6800
  %even = sitofp i32 2049 to half fpenv(rounding_mode: tonearest, dynamic_rounding_mode: unknown)
  store volatile half %even, ptr %p
  ret void
}

; CHECK-LABEL: @exact(
; CHECK-NEXT: ret float 2.0
define float @exact() fixed_fpenv() fpstatus_read {
  %four = fadd float 2.0, 2.0 fpenv(dynamic_rounding_mode: unknown, strict_except: true)
  %r = call float @llvm.sqrt.f32(float %four) fpenv(dynamic_rounding_mode: unknown, strict_except: true)
  ret float %r
}

; CHECK-LABEL: @inexact(
; CHECK-NEXT: %r = fdiv float 1.0
define float @inexact() {
  %r = fdiv float 1.0, 3.0 fpenv(%unknown)
  ret float %r
}

; CHECK-LABEL: @sign_of_zero(
; CHECK-NEXT: %r = fsub float 2.0
define float @sign_of_zero() {
  %r = fsub float 2.0, 2.0 fpenv(%unknown)
  ret float %r
}

; CHECK-LABEL: @folded_but_raises(
; CHECK-NEXT: fdiv float 1.000000e+00, 0.0
; CHECK-NEXT: ret float 0x7FF0000000000000
define float @folded_but_raises() fpstatus_read {
  %r = fdiv float 1.0, 0.0 fpenv(strict_except: true)
  ret float %r
}

; CHECK-LABEL: @need_not_quiet(
; CHECK-NEXT: ret float %a
define float @need_not_quiet(float %a) {
  %b = fmul float 1.0, %a fpenv(%unknown)
  %c = fdiv float %b, 1.0 fpenv(%unknown)
  %d = fadd float %c, -0.0 fpenv(rounding_mode: upward)
  %e = fadd float %d, 0.0 fpenv(rounding_mode: downward)
  %f = fpext float %e to double fpenv(%unknown)
  %g = fptrunc double %f to float fpenv(%unknown)
  ret float %g
}

; CHECK-LABEL: @must_quiet(
; CHECK-NEXT: fmul
; CHECK-NEXT: fpext
; CHECK-NEXT: fptrunc
define float @must_quiet(float %a) {
  %b = fmul float %a, 1.0 fpenv(strict_snan: true)
  %c = fpext float %b to double fpenv(strict_snan: true)
  %d = fptrunc double %c to float fpenv(strict_snan: true)
  ret float %d
}

; CHECK-LABEL: @zero_is_not_neutral(
; CHECK-NEXT: fadd
; CHECK-NEXT: fadd
; CHECK-NEXT: fsub
define float @zero_is_not_neutral(float %a) {
  %b = fadd float %a, -0.0 fpenv(%unknown)
  %c = fadd float %b, 0.0 fpenv(rounding_mode: upward)
  %d = fsub float %c, 0.0 fpenv(rounding_mode: downward)
  ret float %d
}

; CHECK-LABEL: @reciprocal(
; CHECK-NEXT: fmul float %a, 2.5
; CHECK-NEXT: fdiv float %b, 3.0
define float @reciprocal(float %a) {
  %b = fdiv float %a, 4.0 fpenv(%unknown)
  %c = fdiv float %b, 3.0 fpenv(%unknown)
  ret float %c
}

; CHECK-LABEL: @exact_power(
; CHECK-NEXT: store volatile double 8.0
; CHECK-NEXT: call double @llvm.pow.f64(double 2.0
define void @exact_power(ptr %p) fixed_fpenv() {
  %exact = call double @llvm.pow.f64(double 4.0, double 1.5) fpenv(%unknown)
  store volatile double %exact, ptr %p
  %inexact = call double @llvm.pow.f64(double 2.0, double 1.5) fpenv(%unknown)
  store volatile double %inexact, ptr %p
  ret void
}
