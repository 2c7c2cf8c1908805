; Both of Julia's rules, for each calling function's own attributes.
; RUN: tailor opt -passes=jl-cpu-features -S %s | FileCheck %s --check-prefixes=CHECK,NEW --implicit-check-not=julia.cpu
; RUN: tailor opt -passes=tailor-cpu-features --julia-version=1.13 -S %s | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: opt -load-pass-plugin=$(tailor plugin-path) -passes=jl-cpu-features -S %s | FileCheck %s --check-prefixes=CHECK,NEW
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @each_type(
; CHECK-NEXT: call void (...) @see(i1 false, i1 true, i8 1)
define void @each_type() noinline optnone "target-features"="+sse2,+fma4" {
  %half = call i1 @julia.cpu.have_fma.f16()
  %single = call i1 @julia.cpu.have_fma.f32()
  %double = call i8 @julia.cpu.have_fma.f64()
  call void (...) @see(i1 %half, i1 %single, i8 %double)
  ret void
}

; CHECK-LABEL: @taken_back(
; OLD-NEXT: ret i1 true
; NEW-NEXT: ret i1 false
define i1 @taken_back() "target-features"="+fma,-fma" {
  %has = call i1 @julia.cpu.have_fma.f32()
  ret i1 %has
}

; CHECK-LABEL: @implied(
; OLD-NEXT: ret i1 false
; NEW-NEXT: ret i1 true
define i1 @implied() "target-features"="+avx512f" {
  %has = call i1 @julia.cpu.have_fma.f32()
  ret i1 %has
}

; CHECK-LABEL: @by_cpu(
; OLD-NEXT: ret i1 false
; NEW-NEXT: ret i1 true
define i1 @by_cpu() "target-cpu"="haswell" "target-features"="" {
  %has = call i1 @julia.cpu.have_fma.f32()
  ret i1 %has
}

; CHECK-LABEL: @lists(
; OLD-COUNT-4: call i1 {{.*}}julia.cpu.supports.
; NEW-NEXT: call void (...) @see(i1 true, i1 false, i1 false, i1 false)
define void @lists() "target-cpu"="haswell" {
  %all = call i1 @"julia.cpu.supports.avx2,fma,sse4.2"()
  %some = call i1 @"julia.cpu.supports.avx2,avx512f"()
  %unknown = call i1 @"julia.cpu.supports.avx2,neon"()
  %empty = call i1 @julia.cpu.supports.()
  call void (...) @see(i1 %all, i1 %some, i1 %unknown, i1 %empty)
  ret void
}

declare void @see(...)
declare i1 @julia.cpu.have_fma.f16()
declare i1 @julia.cpu.have_fma.f32()
declare i8 @julia.cpu.have_fma.f64()
declare i1 @"julia.cpu.supports.avx2,fma,sse4.2"()
declare i1 @"julia.cpu.supports.avx2,avx512f"()
declare i1 @"julia.cpu.supports.avx2,neon"()
declare i1 @julia.cpu.supports.()
