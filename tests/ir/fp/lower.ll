; Where the mode goes: into the instruction, or into as few switches as can be.
; RUN: tailor-cc -O1 -w -S %s -o - -march=x86-64-v3 | FileCheck %s --check-prefixes=CHECK,SWITCH -DSET=ldmxcsr
; RUN: tailor-cc -O1 -w -S %s -o - --target=aarch64-linux-gnu | FileCheck %s --check-prefixes=CHECK,SWITCH -DSET='msr FPCR'
; RUN: tailor-cc -O1 -w -S %s -o - -march=x86-64-v4 | FileCheck %s --check-prefixes=CHECK,AVX512
; RUN: tailor-cc -O1 -w -S %s -o - --target=riscv64-linux-gnu | FileCheck %s --check-prefixes=CHECK,RISCV --implicit-check-not=fsrm

%up = fpenv(rounding_mode: upward)
%down = fpenv(rounding_mode: downward)

declare void @opaque()

; CHECK-LABEL: both_directions:
; SWITCH: [[SET]]
; SWITCH-NOT: [[SET]]
; SWITCH: Loop Header
; SWITCH-NOT: [[SET]]
; SWITCH: {{jne|b.ne}}
; SWITCH: [[SET]]
; SWITCH-NOT: [[SET]]
; AVX512-NOT: ldmxcsr
; AVX512: vdivsd {rd-sae}
; AVX512: vaddsd {ru-sae}
; AVX512-NOT: ldmxcsr
; RISCV: fdiv.d {{.*}}, rdn
; RISCV: fadd.d {{.*}}, rup
define double @both_directions(double %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi double [ %a, %entry ], [ %z, %loop ]
  %y = fdiv double %a, %x fpenv(%down)
  %z = fadd double %y, %a fpenv(%up)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret double %z
}

; CHECK-LABEL: local:
; SWITCH-NOT: [[SET]]
define internal double @local(double %a) noinline {
  %r = fmul double %a, %a fpenv(%up)
  ret double %r
}

; CHECK-LABEL: calls_local:
; SWITCH: [[SET]]
; SWITCH-NOT: [[SET]]
; SWITCH: local
; SWITCH-NOT: [[SET]]
; SWITCH: local
; SWITCH: [[SET]]
; SWITCH-NOT: [[SET]]
define double @calls_local(double %a) {
  %x = call double @local(double %a)
  %y = call double @local(double %x)
  ret double %y
}

; CHECK-LABEL: calls_out:
; SWITCH-COUNT-2: [[SET]]
; SWITCH: opaque
; SWITCH-COUNT-2: [[SET]]
define void @calls_out(ptr %p) {
  %a = load double, ptr %p
  %x = fmul double %a, %a fpenv(%up)
  store double %x, ptr %p
  call void @opaque()
  %b = load double, ptr %p
  %y = fmul double %b, %b fpenv(%up)
  store double %y, ptr %p
  ret void
}

; CHECK-LABEL: flags_matter:
; AVX512: ldmxcsr
; AVX512-NOT: sae
; AVX512: ldmxcsr
; RISCV: fmul.d {{.*}}, rup
define double @flags_matter(double %a) fpstatus_read {
  %r = fmul double %a, %a fpenv(rounding_mode: upward, strict_except: true)
  ret double %r
}

; CHECK-LABEL: already_in_force:
; SWITCH-NOT: [[SET]]
define double @already_in_force(double %a) fixed_fpenv(dynamic_rounding_mode: upward) {
  %r = fmul double %a, %a fpenv(rounding_mode: upward, dynamic_rounding_mode: upward)
  ret double %r
}
