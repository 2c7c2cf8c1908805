; Inlining updates the attributes, inference fixes the modes, and callers see what a function reads.
; RUN: tailor opt -S -passes=inline %s | FileCheck %s --check-prefix=INLINE
; RUN: tailor opt -S -passes='cgscc(inline,function(gvn,sink))' %s | FileCheck %s --check-prefix=INLINE
; RUN: tailor opt -S -passes=function-attrs %s | FileCheck %s --check-prefix=INFER
; RUN: tailor opt -S -O2 %s | FileCheck %s --check-prefixes=INLINE,INFER,OPT

declare void @opaque()
declare void @reads_mode() memory(fpenv: read)

; INFER: define {{.*}}@changes({{.*}} fixed_fpenv() fpstatus_read
define float @changes(float %a) fixed_fpenv() fpstatus_read {
  call void @opaque()
  %r = fmul float %a, %a fpenv(dynamic_rounding_mode: unknown)
  call void @opaque()
  ret float %r
}

; The caller's own division must stay out of the stretch where the mode is changed.
; INLINE: define {{.*}}@takes_on_changes({{.*}} fixed_fpenv() fpstatus_read
; INLINE-NEXT: fdiv
define float @takes_on_changes(float %a) {
  %q = fdiv float 1.0, %a
  %r = call float @changes(float %q)
  ret float %r
}

; INFER: define {{.*}}@keeps({{.*}} fixed_fpenv(dynamic_rounding_mode: unknown, except_mode: unknown)
define float @keeps(float %a) fixed_fpenv() noinline {
  call void @reads_mode()
  %r = fmul float %a, %a fpenv(dynamic_rounding_mode: unknown)
  ret float %r
}

; INFER: define {{.*}}@keeps_too({{.*}} fixed_fpenv(dynamic_rounding_mode: unknown, except_mode: unknown)
define float @keeps_too(float %a) fixed_fpenv() {
  %r = call float @keeps(float %a)
  ret float %r
}

define float @fixed(float %a) fixed_fpenv(dynamic_rounding_mode: unknown, except_mode: masked) {
  %r = fmul float %a, %a fpenv(dynamic_rounding_mode: unknown)
  ret float %r
}

; INLINE-LABEL: @stays_ordinary(
; INLINE-NOT: fixed_fpenv
; INLINE: fmul
define float @stays_ordinary(float %a) {
  %r = call float @fixed(float %a)
  ret float %r
}

; OPT-LABEL: @two_modes(
; OPT: call float @fixed(
; OPT-NEXT: @opaque
; OPT-NEXT: call float @fixed(
define float @two_modes(float %a) fixed_fpenv() {
  %x = call float @fixed(float %a) noinline
  call void @opaque()
  %y = call float @fixed(float %a) noinline
  %r = fsub float %x, %y fpenv(dynamic_rounding_mode: unknown)
  ret float %r
}

; OPT: memory(fpenv: read, fpstatus: none)
