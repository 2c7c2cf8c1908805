; Each identity fires with its flags and not without them: on plain operations, and with an environment.
; RUN: sed 's/ENV$//' %s | tailor opt -S -passes=instcombine | FileCheck %s
; RUN: sed 's/ENV$//' %s | tailor opt -S -O2 | FileCheck %s
; RUN: sed 's/ENV$/fpenv(rounding_mode: towardzero)/' %s | tailor opt -S -passes=instcombine | FileCheck %s

; CHECK-LABEL: @equal_to_itself(
; CHECK-NEXT: ret i1 true
define i1 @equal_to_itself(float %x, float %y) {
  %r = fcmp nnan oeq float %x, %x ENV
  ret i1 %r
}

; CHECK-LABEL: @not_equal_to_itself(
; CHECK-NEXT: fcmp
define i1 @not_equal_to_itself(float %x, float %y) {
  %r = fcmp ninf nsz oeq float %x, %x ENV
  ret i1 %r
}

; CHECK-LABEL: @minus_zero(
; CHECK-NEXT: ret float %x
define float @minus_zero(float %x, float %y) {
  %r = fsub nsz float %x, -0.0 ENV
  ret float %r
}

; CHECK-LABEL: @not_minus_zero(
; CHECK-NEXT: {{fadd|fsub}}
define float @not_minus_zero(float %x, float %y) {
  %r = fsub nnan ninf float %x, -0.0 ENV
  ret float %r
}

; CHECK-LABEL: @swapped(
; CHECK-NEXT: fsub nsz float %y, %x
; CHECK-NEXT: ret
define float @swapped(float %x, float %y) {
  %d = fsub nsz nnan float %x, %y ENV
  %r = fsub nsz ninf float 0.0, %d ENV
  ret float %r
}

; CHECK-LABEL: @not_swapped(
; CHECK-NEXT: fsub
; CHECK-NEXT: {{fadd|fsub}}
define float @not_swapped(float %x, float %y) {
  %d = fsub float %x, %y ENV
  %r = fsub float 0.0, %d ENV
  ret float %r
}

; CHECK-LABEL: @times_zero(
; CHECK-NEXT: ret float 0.0
define float @times_zero(float %x, float %y) {
  %r = fmul nnan ninf nsz float %x, 0.0 ENV
  ret float %r
}

; CHECK-LABEL: @not_times_zero(
; CHECK-NEXT: fmul
define float @not_times_zero(float %x, float %y) {
  %r = fmul ninf nsz float %x, 0.0 ENV
  ret float %r
}

; CHECK-LABEL: @minus_itself(
; CHECK-NEXT: ret float 0.0
define float @minus_itself(float %x, float %y) {
  %r = fsub nnan ninf float %x, %x ENV
  ret float %r
}

; CHECK-LABEL: @not_minus_itself(
; CHECK-NEXT: fsub
define float @not_minus_itself(float %x, float %y) {
  %r = fsub ninf nsz float %x, %x ENV
  ret float %r
}

; CHECK-LABEL: @constants(
; CHECK-NEXT: fadd reassoc arcp float %x, 3.0
; CHECK-NEXT: ret
define float @constants(float %x, float %y) {
  %s = fadd reassoc arcp float %x, 1.0 ENV
  %r = fadd reassoc arcp float %s, 2.0 ENV
  ret float %r
}

; CHECK-LABEL: @shared_flags(
; CHECK-NEXT: fadd reassoc nsz float %x, 3.0
; CHECK-NEXT: ret
define float @shared_flags(float %x, float %y) {
  %s = fadd reassoc nsz float %x, 1.0 ENV
  %r = fadd fast float %s, 2.0 ENV
  ret float %r
}

; CHECK-LABEL: @not_constants(
; CHECK-NEXT: fadd float %x, 1.0
; CHECK-NEXT: fadd fast
define float @not_constants(float %x, float %y) {
  %s = fadd float %x, 1.0 ENV
  %r = fadd fast float %s, 2.0 ENV
  ret float %r
}

; CHECK-LABEL: @regrouped(
; CHECK-NEXT: %t = fadd reassoc arcp float %y, 5.0
; CHECK-NEXT: fadd reassoc arcp float {{%x, %t|%t, %x}}
; CHECK-NEXT: fdiv
define float @regrouped(float %x, float %y) {
  %t = fadd reassoc arcp float %y, 5.0 ENV
  %s = fadd reassoc arcp float %x, %y ENV
  %u = fadd reassoc arcp float %s, 5.0 ENV
  %r = fdiv float %u, %t ENV
  ret float %r
}

; CHECK-LABEL: @once_more(
; CHECK-NEXT: fmul reassoc arcp float %x, 4.0
; CHECK-NEXT: ret
define float @once_more(float %x, float %y) {
  %m = fmul reassoc arcp float %x, 3.0 ENV
  %r = fadd reassoc arcp float %m, %x ENV
  ret float %r
}

; CHECK-LABEL: @not_once_more(
; CHECK-NEXT: fmul float %x, 3.0
; CHECK-NEXT: fadd fast
define float @not_once_more(float %x, float %y) {
  %m = fmul float %x, 3.0 ENV
  %r = fadd fast float %m, %x ENV
  ret float %r
}

; CHECK-LABEL: @twice_more(
; CHECK-NEXT: fmul reassoc arcp float %x, 5.0
; CHECK-NEXT: ret
define float @twice_more(float %x, float %y) {
  %m = fmul reassoc arcp float %x, 3.0 ENV
  %t = fadd reassoc arcp float %x, %x ENV
  %r = fadd reassoc arcp float %m, %t ENV
  ret float %r
}

; CHECK-LABEL: @not_twice_more(
; CHECK-NEXT: fmul
; CHECK-NEXT: fadd
; CHECK-NEXT: fadd
define float @not_twice_more(float %x, float %y) {
  %m = fmul nsz float %x, 3.0 ENV
  %t = fadd nsz float %x, %x ENV
  %r = fadd nsz float %m, %t ENV
  ret float %r
}

; CHECK-LABEL: @reciprocal(
; CHECK-NEXT: fmul reassoc arcp float %x, 0x3FD55555
define float @reciprocal(float %x, float %y) {
  %r = fdiv reassoc arcp float %x, 3.0 ENV
  ret float %r
}

; CHECK-LABEL: @not_reciprocal(
; CHECK-NEXT: fdiv
define float @not_reciprocal(float %x, float %y) {
  %r = fdiv nnan ninf nsz float %x, 3.0 ENV
  ret float %r
}

; CHECK-LABEL: @not_subnormal_reciprocal(
; CHECK-NEXT: fdiv
define float @not_subnormal_reciprocal(float %x, float %y) {
  %r = fdiv reassoc arcp float %x, 0x47E8000000000000 ENV
  ret float %r
}
