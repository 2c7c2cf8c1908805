; Each misuse is an error, and nothing is written.
; RUN: for kind in STORED PASSED FLOAT INVOKED; do \
; RUN:   sed "s/^;$kind //" %s > in.ll; \
; RUN:   not tailor opt -passes=jl-cpu-features -S in.ll -o out.ll 2>&1 | FileCheck %s --check-prefix=$kind; \
; RUN:   test ! -e out.ll; \
; RUN: done
target triple = "x86_64-unknown-linux-gnu"

; STORED: 'julia.cpu.have_fma.f16' can only be called, but its address is taken in 'table'
;STORED @table = global ptr @julia.cpu.have_fma.f16

define void @misuse() personality ptr @see {
; PASSED: misuse{{.*}}'julia.cpu.have_fma.f32' can only be called, but it is passed as an argument
;PASSED call void @see(ptr @julia.cpu.have_fma.f32)
; FLOAT: misuse{{.*}}'julia.cpu.supports.avx' must return an integer
;FLOAT %float = call float @julia.cpu.supports.avx()
; INVOKED: misuse{{.*}}'julia.cpu.have_fma.f64' must be called with 'call', not 'invoke'
;INVOKED %has = invoke i1 @julia.cpu.have_fma.f64() to label %done unwind label %failed
;INVOKED done:
  ret void
failed:
  %exception = landingpad i32 cleanup
  ret void
}

declare void @see(ptr)
declare i1 @julia.cpu.have_fma.f16()
declare i1 @julia.cpu.have_fma.f32()
declare i1 @julia.cpu.have_fma.f64()
declare float @julia.cpu.supports.avx()
