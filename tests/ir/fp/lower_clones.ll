; Each clone gets the best lowering of its own target.
; RUN: tailor-cc -O2 -fclone=all -fclone-targets=x86-64-v3,x86-64-v4 -S %s -o all.s
; RUN: sed -n '/^sum.x86_64_v3:/,/End function/p' all.s | FileCheck %s --check-prefix=V3
; RUN: sed -n '/^sum.x86_64_v4:/,/End function/p' all.s | FileCheck %s --check-prefix=V4 --implicit-check-not=mxcsr
; V3: vldmxcsr
; V3: vaddps {{.*}}ymm
; V4: vaddps {ru-sae}

target triple = "x86_64-pc-linux-gnu"

define void @sum(ptr %p) {
  %x = load <8 x float>, ptr %p
  %y = fadd <8 x float> %x, splat (float 1.0) fpenv(rounding_mode: upward)
  store <8 x float> %y, ptr %p
  ret void
}
