; RUN: tailor opt --list-passes | FileCheck %s --check-prefix=LIST
; LIST: tailor-fp-legalize
; LIST: instcombine
; RUN: tailor opt --help | grep -e -passes=

; RUN: tailor opt -passes instcombine -o bits.bc < %s
; RUN: tailor opt --S -mcpu x86-64-v3 -mattr=+bmi bits.bc | FileCheck %s
; CHECK: target triple = "x86_64
; CHECK: ret i32 %a
; CHECK: "target-cpu"="x86-64-v3" "target-features"="+bmi"
; RUN: tailor opt -S -O1 -mtriple=aarch64-linux-gnu - < %s | grep 'target triple = "aarch64'

; RUN: tailor opt -disable-output -passes='require<domtree>,licm,print<loops>' %s 2>&1 | grep 'Loop info'

; RUN: not tailor opt -S missing.ll 2>&1 | grep 'cannot read missing.ll'
; RUN: not tailor opt -S -passes=nonesuch %s 2>&1 | grep "unknown .*'nonesuch'"
; RUN: not tailor opt -S -O2 -passes=gvn %s 2>&1 | grep 'one -O level or one -passes='
; RUN: not tailor opt -S %s -o 2>&1 | grep -e '-o needs a value'
; RUN: not tailor opt -S %s %s 2>&1 | grep 'more than one input'
; RUN: not tailor opt -S bits.bc -o ./bits.bc 2>&1 | grep 'would overwrite the input'
; RUN: head -c 100 bits.bc > cut.bc; not tailor opt -S cut.bc 2>&1 | grep 'cut.bc.*error'

define i32 @f(i32 %a) {
  %b = add i32 %a, 0
  ret i32 %b
}
