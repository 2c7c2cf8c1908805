; Where the target comes from when neither the module nor the function names one.
; RUN: ask() { tailor opt -passes=jl-cpu-features -S %s "${@:2}" | FileCheck %s --check-prefix=$1; }; \
; RUN: ask NONE; \
; RUN: ask NONE -mtriple=x86_64-linux-gnu; \
; RUN: ask BOTH -mcpu=haswell; \
; RUN: ask BOTH -mattr=+avx512f; \
; RUN: ask NONE -mcpu=haswell -mattr=-fma; \
; RUN: ask BOTH -mtriple=aarch64-linux-gnu; \
; RUN: ask SINGLE -mtriple=riscv64-linux-gnu -mattr=+f; \
; RUN: ask BOTH -mtriple=riscv32-linux-gnu -mattr=+d; \
; RUN: ask BOTH -mtriple=armv7-linux-gnueabihf -mcpu=cortex-a15; \
; RUN: ask SINGLE -mtriple=armv7-linux-gnueabihf -mattr=+vfp4sp; \
; RUN: ask NONE -mtriple=thumbv7-linux-gnueabihf -mattr=+vfp4; \
; RUN: ask NONE -mtriple=nvptx64-nvidia-cuda; \
; RUN: ask BOTH --julia-version=1.13 -mtriple=x86_64-linux-gnu -mattr=+fma; \
; RUN: ask NONE --julia-version=1.13 -mtriple=x86_64-linux-gnu -mcpu=haswell -mattr=+avx2; \
; RUN: ask NONE --julia-version=1.13 -mtriple=riscv64-linux-gnu -mattr=+d; \
; RUN: ask NONE --julia-version=1.13 -mtriple=armv7-linux-gnueabihf; \
; RUN: ask $(grep -qw fma /proc/cpuinfo && echo BOTH || echo NONE) --julia-version=1.13 -mtriple=x86_64-linux-gnu

; NONE: @see(i1 false, i1 false)
; SINGLE: @see(i1 true, i1 false)
; BOTH: @see(i1 true, i1 true)
define void @ask() {
  %single = call i1 @julia.cpu.have_fma.f32()
  %double = call i1 @julia.cpu.have_fma.f64()
  call void @see(i1 %single, i1 %double)
  ret void
}

declare void @see(i1, i1)
declare i1 @julia.cpu.have_fma.f32()
declare i1 @julia.cpu.have_fma.f64()
