define float @f(float %a) #0 {
  %b = fadd float %a, %a, !dbg !1, !tailor.fpenv !0
  ret float %b
}
attributes #0 = { memory(inaccessiblemem: read) "tailor-fixed-fpenv"="fixed_fpenv()" "tailor-fp-memory"="read,none,none" }
attributes #1 = { "tailor-fpenv"="fpenv(strict_snan: true)" "tailor-fpstatus-read" }
!0 = !{!"tailor.fpenv", !"fpenv(rounding_mode: upward)"}
