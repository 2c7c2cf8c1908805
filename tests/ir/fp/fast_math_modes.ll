; Where the environment forbids an identity that the flags allow.
; RUN: tailor opt -S -O2 %s | FileCheck %s

; CHECK-LABEL: @cancels_to_minus_zero(
; CHECK-NEXT: ret float -0.0
define float @cancels_to_minus_zero(float %x) {
  %r = fsub nnan ninf float %x, %x fpenv(rounding_mode: downward)
  ret float %r
}

; CHECK-LABEL: @cancels_to_either_zero(
; CHECK-NEXT: fsub
define float @cancels_to_either_zero(float %x) {
  %r = fsub nnan ninf float %x, %x fpenv(dynamic_rounding_mode: unknown)
  ret float %r
}

; CHECK-LABEL: @upward_is_not_symmetric(
; CHECK-NEXT: fsub nsz float %x, %y
define float @upward_is_not_symmetric(float %x, float %y) {
  %d = fsub nsz float %x, %y fpenv(rounding_mode: upward)
  %r = fsub nsz float 0.0, %d fpenv(rounding_mode: upward)
  ret float %r
}

; CHECK-LABEL: @different_modes(
; CHECK-COUNT-2: fadd
define float @different_modes(float %x) {
  %s = fadd fast float %x, 1.0 fpenv(rounding_mode: upward)
  %r = fadd fast float %s, 2.0 fpenv(rounding_mode: downward)
  ret float %r
}

; CHECK-LABEL: @mode_may_change(
; CHECK-COUNT-2: fadd
define float @mode_may_change(float %x, ptr %f) fixed_fpenv() {
  %s = fadd fast float %x, 1.0 fpenv(dynamic_rounding_mode: unknown)
  call void %f()
  %r = fadd fast float %s, 2.0 fpenv(dynamic_rounding_mode: unknown)
  ret float %r
}

; CHECK-LABEL: @mode_cannot_change(
; CHECK: fadd fast float %x, 3.0
define float @mode_cannot_change(float %x) fixed_fpenv() {
  %s = fadd fast float %x, 1.0 fpenv(dynamic_rounding_mode: unknown)
  %r = fadd fast float %s, 2.0 fpenv(dynamic_rounding_mode: unknown)
  ret float %r
}

; CHECK-LABEL: @flags_are_read(
; CHECK-COUNT-2: fadd
define float @flags_are_read(float %x) fpstatus_read {
  %s = fadd fast float %x, 1.0
  %r = fadd fast float %s, 2.0
  ret float %r
}
