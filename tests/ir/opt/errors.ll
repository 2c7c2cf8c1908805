; Faults in the syntax, in LLVM's own syntax and in the IR are located in the user's file, and leave no output.
; RUN: sed 's/upward/up/' %s > field.ll
; RUN: not tailor opt -S field.ll -o out.ll 2>&1 | FileCheck %s --check-prefix=FIELD
; RUN: not tailor-cc -c field.ll -o out.o 2>&1 | FileCheck %s --check-prefix=FIELD
; RUN: sed 's/ret float/ret flat/' %s > syntax.ll
; RUN: not tailor opt -S syntax.ll -o out.ll 2>&1 | FileCheck %s --check-prefix=SYNTAX
; RUN: not tailor-cc -c syntax.ll -o out.o 2>&1 | FileCheck %s --check-prefix=SYNTAX
; RUN: sed 's/fneg float %a/fneg float %c/' %s > order.ll
; RUN: not tailor opt -S order.ll -o out.ll 2>&1 | FileCheck %s --check-prefix=ORDER
; RUN: test ! -e out.ll -a ! -e out.o

%env = fpenv(
; FIELD: field.ll:[[@LINE+1]]:18: error: unknown value
  rounding_mode: upward)

define float @f(float %a) {
; ORDER: order.ll:[[@LINE+1]]:3: error: Instruction does not dominate all uses
  %b = fneg float %a
  %c = fadd float %b, %b fpenv(%env)
; SYNTAX: syntax.ll:[[@LINE+1]]:7: error: expected type
  ret float %c
}
