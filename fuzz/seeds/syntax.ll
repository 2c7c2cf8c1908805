%strict = fpenv(dynamic_rounding_mode: unknown, except_mode: unknown, strict_snan: true, strict_except: true,)
declare void @g() memory(read, fpenv: read, fpstatus: write)
define float @f(float %a) fixed_fpenv(except_mode: masked) fpstatus_read #0 { ; comment
entry: /* comment */
  %b = fadd nnan float %a, 1.0 fpenv(rounding_mode: upward, denormal_mode_input: preservesign), !dbg !1
  %c = call float @llvm.sqrt.f32(float %b) #1
  %d = fcmp olt float %b, %c fpenv(%strict)
  %e = fneg float %c
  %"f" = atomicrmw volatile fadd ptr null, float %e monotonic
  ret float %e
}
attributes #0 = { strictfp }
attributes #1 = { fpenv(dynamic_denormal_mode_output: unknown) }
