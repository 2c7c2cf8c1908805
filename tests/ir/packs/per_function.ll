; Each function gets the lowering for its own target.
; RUN: tailor opt -S -fextension=crc32c -passes=tailor-bind-builtins,tailor-lower-builtins %s | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: @implied(
; CHECK-NEXT: call i32 @llvm.x86.sse42.crc32.32.8(i32 %crc, i8 %byte)
define i32 @implied(i32 %crc, i8 %byte) "target-cpu"="haswell" {
  %next = call i32 @_Z6crc32cjh(i32 %crc, i8 %byte)
  ret i32 %next
}

; CHECK-LABEL: @turned_off(
; CHECK-NOT: call
; CHECK: ret i32
define i32 @turned_off(i32 %crc, i8 %byte) "target-cpu"="haswell" "target-features"="-crc32" {
  %next = call i32 @_Z6crc32cjh(i32 %crc, i8 %byte)
  ret i32 %next
}

declare i32 @_Z6crc32cjh(i32, i8)
