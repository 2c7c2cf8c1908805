; A module without environments passes through untouched, whatever its comments, strings and names hold: fpenv(
; RUN: opt -S %s -o expected.ll
; RUN: tailor opt -S %s | diff expected.ll -
; RUN: tailor opt -S %s -passes=tailor-fp-lift,tailor-fp-settle,tailor-fp-attrs,tailor-fp-simplify,tailor-fp-merge,tailor-fp-hoist,tailor-fp-widen,tailor-fp-legalize | diff expected.ll -

target triple = "x86_64-pc-linux-gnu"

%fpenv = type { float }
@fpstatus_read = global %fpenv zeroinitializer
@text = constant [22 x i8] c"%a = fpenv(); fpenv(\22)"

define float @"fixed_fpenv()"(float %fpenv) "fpenv"="fpstatus_read" {
fpstatus_read: /* fixed_fpenv( */
  call i32 @fesetround(i32 0)
  %sum = fadd float %fpenv, -0.0, !fpenv !0
  %dead = fdiv float 1.0, 3.0
  ret float %sum
}

declare i32 @fesetround(i32)

!0 = !{!"fpenv(rounding_mode: upward)"}
