; TAILOR_VERIFY_EACH, which every test sets, checks the IR after passes that run by name, and after
; function passes. No pass is known to leave invalid IR, so this file starts out invalid.
; RUN: XDG_CACHE_HOME=$PWD tailor opt --list-passes > list
; RUN: for pass in tailor-cpu-features tailor-fp-simplify; do \
; RUN:   opt -load-pass-plugin tailor/*/*.so -disable-verify -disable-output -passes=$pass %s 2> said && exit 1; \
; RUN:   grep "$pass left invalid IR" said; \
; RUN: done
target triple = "x86_64-linux-gnu"

define i32 @early_use(i32 %a) {
  %sum = add i32 %late, 1
  %late = add i32 %a, 1
  ret i32 %sum
}
