; Every form of the syntax prints, and what is printed reads back, through bitcode too.
; RUN: tailor opt -S %s -o once.ll
; RUN: FileCheck %s --implicit-check-not=tailor. --implicit-check-not=tailor- < once.ll
; RUN: tailor opt once.ll | tailor opt -S | tail -n +2 | diff <(tail -n +2 once.ll) -

; CHECK: define float @forms({{.*}}) fixed_fpenv() fpstatus_read {
define float @forms(float %a, half %h, <4 x double> %v, i64 %i, x86_fp80 %x) fixed_fpenv() fpstatus_read {
; CHECK-NEXT: %add = fadd nnan nsz float %a, %a fpenv(dynamic_rounding_mode: unknown, except_mode: unknown, strict_snan: true, strict_except: true)
  %add = fadd nnan nsz float %a, %a fpenv(%strict)
; CHECK-NEXT: %rem = frem half %h, %h fpenv(rounding_mode: towardzero), !fpmath
  %rem = frem half %h, %h fpenv(rounding_mode: upwardzero), !fpmath !{float 2.5}
; CHECK-NEXT: %cmp = fcmp ninf olt <4 x double> %v, %v fpenv(except_mode: unmasked)
  %cmp = fcmp ninf olt <4 x double> %v, %v fpenv(except_mode: unmasked)
; CHECK-NEXT: %int = sitofp i64 %i to float fpenv(rounding_mode: tonearestaway, dynamic_rounding_mode: downward)
  %int = sitofp i64 %i to float fpenv(
    dynamic_rounding_mode: downward, ; any order
    rounding_mode: tonearestaway,
  )
; CHECK-NEXT: %cut = fptrunc x86_fp80 %x to float fpenv(denormal_mode_input: preservesign, dynamic_denormal_mode_output: unknown)
  %cut = fptrunc x86_fp80 %x to float fpenv(denormal_mode_input: preservesign, dynamic_denormal_mode_output: unknown)
; CHECK-NEXT: %root = call afn float @llvm.sqrt.f32(float %a) fpenv(rounding_mode: upward)
  %root = call afn float @llvm.sqrt.f32(float %a) #0
; CHECK-NEXT: %lib = call float @cosf(float %a) fpenv(rounding_mode: downward) #
  %lib = call float @cosf(float %a) fpenv(rounding_mode: downward)
; CHECK-NEXT: %default = fmul float 1.000000e+00, 3.000000e+00{{$}}
  %default = fmul float 1.0, 3.0 fpenv(rounding_mode: dynamic, dynamic_rounding_mode: tonearest, except_mode: masked, strict_snan: false)
  ret float %add
}

; CHECK: define i1 @constrained({{.*}}) fixed_fpenv() fpstatus_read {
define i1 @constrained(double %a) strictfp {
; CHECK-NEXT: %strict = fadd double %a, %a fpenv(dynamic_rounding_mode: unknown, except_mode: unknown, strict_snan: true, strict_except: true)
  %strict = call double @llvm.experimental.constrained.fadd.f64(double %a, double %a, metadata !"round.dynamic", metadata !"fpexcept.strict")
; CHECK-NEXT: %up = call double @llvm.sqrt.f64(double %a) fpenv(rounding_mode: upward, dynamic_rounding_mode: unknown)
  %up = call double @llvm.experimental.constrained.sqrt.f64(double %a, metadata !"round.upward", metadata !"fpexcept.ignore")
; CHECK-NEXT: %less = fcmp olt double %a, %up fpenv(dynamic_rounding_mode: unknown, except_mode: unknown), !tailor.signaling
  %less = call i1 @llvm.experimental.constrained.fcmps.f64(double %a, double %up, metadata !"olt", metadata !"fpexcept.maytrap")
  ret i1 %less
}

; CHECK: attributes #{{.*}} = { memory(fpenv: read, fpstatus: write) }
declare float @cosf(float) memory(fpenv: read, fpstatus: write)

attributes #0 = { fpenv(rounding_mode: upward) }
%strict = fpenv(dynamic_rounding_mode: unknown, except_mode: unknown, strict_snan: true, strict_except: true)
