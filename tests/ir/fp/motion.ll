; Merging, hoisting and speculation.
; RUN: tailor opt -S -passes='gvn,licm,simplifycfg' %s | FileCheck %s
; RUN: tailor opt -S -O1 %s | FileCheck %s

%unknown = fpenv(dynamic_rounding_mode: unknown)
%up = fpenv(rounding_mode: upward)
%flags = fpenv(strict_except: true)

declare void @opaque()
declare void @use(float)

; CHECK-LABEL: @merge_static(
; CHECK: fdiv
; CHECK-NOT: fdiv
define float @merge_static(float %a, float %b, ptr %p) fixed_fpenv() {
  %x = fdiv float %a, %b fpenv(%up)
  call void @use(float %x)
  %y = fdiv float %a, %b fpenv(%up)
  ret float %y
}

; CHECK-LABEL: @merge_in_fixed_mode(
; CHECK: fdiv
; CHECK-NOT: fdiv
define float @merge_in_fixed_mode(float %a, float %b, ptr %p) fixed_fpenv(dynamic_rounding_mode: unknown, except_mode: masked) {
  %x = fdiv float %a, %b fpenv(%unknown)
  call void @use(float %x)
  %y = fdiv float %a, %b fpenv(%unknown)
  ret float %y
}

; CHECK-LABEL: @merge_with_no_call_between(
; CHECK: fdiv
; CHECK-NOT: fdiv
define float @merge_with_no_call_between(float %a, float %b, ptr %p) fixed_fpenv() {
  %x = fdiv float %a, %b fpenv(%unknown)
  store float %x, ptr %p
  %y = fdiv float %a, %b fpenv(%unknown)
  ret float %y
}

; CHECK-LABEL: @no_merge_across_change(
; CHECK-COUNT-2: fdiv
; CHECK-NOT: fdiv
define float @no_merge_across_change(float %a, float %b, ptr %p) fixed_fpenv() {
  %x = fdiv float %a, %b fpenv(%unknown)
  call void @use(float %x)
  %y = fdiv float %a, %b fpenv(%unknown)
  ret float %y
}

; CHECK-LABEL: @no_merge_of_different_modes(
; CHECK-COUNT-2: fdiv
; CHECK-NOT: fdiv
define float @no_merge_of_different_modes(float %a, float %b, ptr %p) {
  %x = fdiv float %a, %b fpenv(%up)
  call void @use(float %x)
  %y = fdiv float %a, %b fpenv(rounding_mode: downward)
  ret float %y
}

; CHECK-LABEL: @no_merge_of_read_flags(
; CHECK-COUNT-2: fdiv
; CHECK-NOT: fdiv
define float @no_merge_of_read_flags(float %a, float %b, ptr %p) fpstatus_read {
  %x = fdiv float %a, %b fpenv(%flags)
  call void @use(float %x)
  %y = fdiv float %a, %b fpenv(%flags)
  ret float %y
}

; CHECK-LABEL: @hoist_static(
; CHECK: fdiv
; CHECK: loop:
define void @hoist_static(float %a, float %b, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @opaque()
  %x = fdiv float %a, %b fpenv(%up)
  call void @use(float %x)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @hoist_in_fixed_mode(
; CHECK: fdiv
; CHECK: loop:
define void @hoist_in_fixed_mode(float %a, float %b, i32 %n) fixed_fpenv(dynamic_rounding_mode: unknown, except_mode: masked) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @opaque()
  %x = fdiv float %a, %b fpenv(%unknown)
  call void @use(float %x)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @no_hoist_across_change(
; CHECK: loop:
; CHECK: fdiv
define void @no_hoist_across_change(float %a, float %b, i32 %n) fixed_fpenv() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @opaque()
  %x = fdiv float %a, %b fpenv(%unknown)
  call void @use(float %x)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @no_hoist_of_read_flags(
; CHECK: loop:
; CHECK: fdiv
define void @no_hoist_of_read_flags(float %a, float %b, i32 %n) fpstatus_read {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @opaque()
  %x = fdiv float %a, %b fpenv(%up)
  call void @use(float %x)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @speculate(
; CHECK: fmul
; CHECK-NEXT: select
define float @speculate(float %a, i1 %c) fixed_fpenv(dynamic_rounding_mode: unknown, except_mode: masked) {
entry:
  call void @opaque()
  br i1 %c, label %then, label %join
then:
  %x = fmul float %a, %a fpenv(%unknown)
  br label %join
join:
  %r = phi float [ %x, %then ], [ %a, %entry ]
  ret float %r
}

; CHECK-LABEL: @no_speculation_if_modes_change(
; CHECK: br i1
; CHECK: fmul
define float @no_speculation_if_modes_change(float %a, i1 %c) fixed_fpenv() {
entry:
  call void @opaque()
  br i1 %c, label %then, label %join
then:
  %x = fmul float %a, %a fpenv(%unknown)
  br label %join
join:
  %r = phi float [ %x, %then ], [ %a, %entry ]
  ret float %r
}

; CHECK-LABEL: @no_speculation_if_flags_are_read(
; CHECK: br i1
; CHECK: fmul
define float @no_speculation_if_flags_are_read(float %a, i1 %c) fpstatus_read {
entry:
  call void @opaque()
  br i1 %c, label %then, label %join
then:
  %x = fmul float %a, %a
  br label %join
join:
  %r = phi float [ %x, %then ], [ %a, %entry ]
  ret float %r
}

; CHECK-LABEL: @no_speculation_of_traps(
; CHECK: br i1
; CHECK: fmul
define float @no_speculation_of_traps(float %a, i1 %c) fixed_fpenv(dynamic_rounding_mode: tonearest, except_mode: unknown) {
entry:
  call void @opaque()
  br i1 %c, label %then, label %join
then:
  %x = fmul float %a, %a fpenv(except_mode: unknown)
  br label %join
join:
  %r = phi float [ %x, %then ], [ %a, %entry ]
  ret float %r
}

declare void @sets_flags() memory(fpenv: none, fpstatus: readwrite)

; CHECK-LABEL: @merge_past_a_call_that_keeps_the_modes(
; CHECK: fadd
; CHECK-NOT: fadd
; CHECK: ret
define void @merge_past_a_call_that_keeps_the_modes(float %a, float %b) fixed_fpenv() {
  %x = fadd float %a, %b fpenv(%unknown)
  call void @sets_flags()
  %y = fadd float %a, %b fpenv(%unknown)
  %r = fmul float %x, %y fpenv(%unknown)
  call void @use(float %r)
  ret void
}

; CHECK-LABEL: @hoist_past_a_call_that_keeps_the_modes(
; CHECK: fmul
; CHECK: call void @sets_flags
; CHECK-NOT: fmul
; CHECK: ret
define void @hoist_past_a_call_that_keeps_the_modes(float %a, i64 %n, ptr %p) fixed_fpenv(except_mode: masked) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @sets_flags()
  %x = fmul float %a, %a fpenv(%unknown)
  store volatile float %x, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
