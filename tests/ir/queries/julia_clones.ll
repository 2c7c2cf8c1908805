; In a whole compilation, each clone gets its own answer, marked or automatic.
; RUN: tailor-cc -O2 -w -fclone=all -fclone-targets=x86-64-v3 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=@julia.cpu
; RUN: tailor-cc -O0 -w -fhotspot=muladd -fclone-targets=x86-64-v3 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=@julia.cpu
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define internal {{.*}}@muladd.default(
; CHECK-NOT: @llvm.fma
; CHECK: @emulated(
; CHECK-LABEL: define internal {{.*}}@muladd.x86_64_v3(
; CHECK-NOT: @emulated
; CHECK: call {{.*}}@llvm.fma
define double @muladd(double %a, double %b, double %c) {
  %has = call i1 @julia.cpu.have_fma.f64()
  br i1 %has, label %fused, label %slow
fused:
  %exact = call double @llvm.fma.f64(double %a, double %b, double %c)
  ret double %exact
slow:
  %same = call double @emulated(double %a, double %b, double %c)
  ret double %same
}

declare double @emulated(double, double, double)
declare i1 @julia.cpu.have_fma.f64()
