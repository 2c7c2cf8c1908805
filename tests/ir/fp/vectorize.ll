; Which loops vectorize.
; RUN: tailor opt -S -mcpu=x86-64-v3 -passes=loop-vectorize %s | FileCheck %s
; RUN: tailor opt -S -mcpu=x86-64-v3 -O2 %s | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: @static(
; CHECK: fdiv <8 x float> {{.*}} fpenv(rounding_mode: upward)
define void @static(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %next ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %x = load float, ptr %at
  %y = fdiv float 1.0, %x fpenv(rounding_mode: upward)
  br label %next
next:
  store float %y, ptr %at
  %j = add nuw i64 %i, 1
  %done = icmp eq i64 %j, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @dynamic(
; CHECK: fdiv <8 x float> {{.*}} fpenv(dynamic_rounding_mode: unknown)
define void @dynamic(ptr %p) fixed_fpenv() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %next ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %x = load float, ptr %at
  %y = fdiv float 1.0, %x fpenv(dynamic_rounding_mode: unknown)
  br label %next
next:
  store float %y, ptr %at
  %j = add nuw i64 %i, 1
  %done = icmp eq i64 %j, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @conditional(
; CHECK: fdiv <8 x float> {{.*}} fpenv(dynamic_rounding_mode: unknown)
define void @conditional(ptr %p) fixed_fpenv() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %next ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %x = load float, ptr %at
  %bits = bitcast float %x to i32
  %c = icmp ne i32 %bits, 0
  br i1 %c, label %then, label %next
then:
  %q = fdiv float 1.0, %x fpenv(dynamic_rounding_mode: unknown)
  br label %next
next:
  %y = phi float [ %q, %then ], [ %x, %loop ]
  store float %y, ptr %at
  %j = add nuw i64 %i, 1
  %done = icmp eq i64 %j, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @idle_lanes_raise_nothing(
; CHECK: [[SAFE:%.*]] = select <8 x i1> {{.*}} %wide.load, <8 x float> splat (float 1.0
; CHECK-NEXT: fdiv <8 x float> {{.*}}, [[SAFE]] fpenv(strict_except: true)
define void @idle_lanes_raise_nothing(ptr %p) fpstatus_read {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %next ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %x = load float, ptr %at
  %bits = bitcast float %x to i32
  %c = icmp ne i32 %bits, 0
  br i1 %c, label %then, label %next
then:
  %q = fdiv float 1.0, %x fpenv(strict_except: true)
  br label %next
next:
  %y = phi float [ %q, %then ], [ %x, %loop ]
  store float %y, ptr %at
  %j = add nuw i64 %i, 1
  %done = icmp eq i64 %j, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @traps(
; CHECK-NOT: fdiv <
define void @traps(ptr %p) fixed_fpenv() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %next ]
  %at = getelementptr inbounds float, ptr %p, i64 %i
  %x = load float, ptr %at
  %y = fdiv float 1.0, %x fpenv(except_mode: unmasked, strict_except: true)
  br label %next
next:
  store float %y, ptr %at
  %j = add nuw i64 %i, 1
  %done = icmp eq i64 %j, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
