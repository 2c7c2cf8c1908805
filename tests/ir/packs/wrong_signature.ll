; A call, a declaration and a mangled name can each disagree with the builtin.
; RUN: replace() { not tailor opt -S -fextension=clmul -passes=optimal-builtin-replace 2>&1; }; \
; RUN:   { replace < %s; \
; RUN:     sed 's/^declare i64 \(.*\)(i64, i64)/declare i32 \1(i32)/' %s | replace; \
; RUN:     sed 's/@_Z5clmulll/@_Z5clmuli/' %s | replace; } | FileCheck %s

; CHECK: error: {{.*}}in function caller{{.*}}'_Z5clmulll' has the type 'i32 (i32)' here
; CHECK: error: {{.*}}in function caller{{.*}}'_Z5clmulll' has the type 'i32 (i32)' here
; CHECK: error: {{.*}}in function caller{{.*}}no builtin has the signature 'clmul(int)'

target triple = "riscv64-unknown-linux-gnu"

define i32 @caller(i32 %x) {
  %y = call i32 @_Z5clmulll(i32 %x)
  ret i32 %y
}

declare i64 @_Z5clmulll(i64, i64)
