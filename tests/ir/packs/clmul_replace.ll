; Calls in plain IR are known by their mangled names, and get the best lowering for the target.
; RUN: tailor opt -S -fextension=clmul -mattr=+zbc -passes='require<builtin-info>,optimal-builtin-replace,verify' %s 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: tailor opt -S -fextension=clmul -mattr=+zbc -O2 %s | FileCheck %s
; RUN: tailor-cc --target=riscv64-unknown-unknown-elf -march=rv64imac_zbc -fextension=clmul -S %s -o - \
; RUN:   | FileCheck %s --check-prefix=ASM
; RUN: tailor opt -S -fextension=clmul -passes=optimal-builtin-replace %s | not grep '@llvm.riscv\|@_Z'
; RUN: tailor opt -S -mattr=+zbc -O2 %s | grep 'call.*@_Z5clmulll'

target triple = "riscv64-unknown-unknown-elf"

; CHECK-LABEL: @parts(
; CHECK: call i64 @llvm.riscv.clmul.i64(i64 %x, i64 %y)
; CHECK: call i64 @llvm.riscv.clmulh.i64(i64 %{{.*}}, i64 %y)
; CHECK: call i64 @llvm.riscv.clmulr.i64(i64 %{{.*}}, i64 %y)
; CHECK-NOT: @_Z
; ASM: clmul a
; ASM: clmulh a
; ASM: clmulr a
define spir_kernel void @parts(ptr addrspace(1) %out, i64 %x, i64 %y) {
  %low = tail call spir_func i64 @_Z5clmulll(i64 %x, i64 %y)
  %high = tail call spir_func i64 @_Z6clmulhll(i64 %low, i64 %y)
  %mirrored = tail call spir_func i64 @_Z6clmulrll(i64 %high, i64 %y)
  store i64 %mirrored, ptr addrspace(1) %out
  ret void
}

declare spir_func i64 @_Z5clmulll(i64, i64)
declare spir_func i64 @_Z6clmulhll(i64, i64)
declare spir_func i64 @_Z6clmulrll(i64, i64)
