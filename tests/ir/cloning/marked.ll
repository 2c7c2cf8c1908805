; A marked function becomes a dispatcher, and a clone calls the clone that dispatch would choose.
; RUN: tailor opt -S -passes=tailor-clone-marked,tailor-bind %s | FileCheck %s
; Without those passes by name, optimizing clones nothing.
; RUN: tailor opt -S -O2 %s | FileCheck %s --check-prefix=PLAIN
; PLAIN-NOT: .avx2

target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define dso_local i32 @leaf(
; CHECK: [[HAS:%.*]] = call i1 @"tailor.cpu.supports.{{.*}},avx2{{.*}}"()
; CHECK: br i1 [[HAS]]
; CHECK: tail call i32 @leaf.avx2(i32 %x)
; CHECK: tail call i32 @leaf.default(i32 %x)
define dso_local i32 @leaf(i32 %x) "tailor-target-clones"="avx2,default" {
  ret i32 %x
}

; CHECK-LABEL: define internal i32 @same.default(
; CHECK-NEXT: call i32 @leaf.default(
; CHECK-LABEL: define internal i32 @same.avx2(
; CHECK-NEXT: call i32 @leaf.avx2(
define dso_local i32 @same(i32 %x) "tailor-target-clones"="avx2,default" {
  %y = call i32 @leaf(i32 %x)
  ret i32 %y
}

; A CPU without AVX-512 may or may not have AVX2.
; CHECK-LABEL: define internal i32 @higher.default(
; CHECK-NEXT: call i32 @leaf(
; CHECK-LABEL: define internal i32 @higher.avx512f(
; CHECK-NEXT: call i32 @leaf.avx2(
define dso_local i32 @higher(i32 %x) "tailor-target-clones"="avx512f,default" {
  %y = call i32 @leaf(i32 %x)
  ret i32 %y
}

define weak dso_local i32 @replaceable(i32 %x) "tailor-target-clones"="avx2,default" {
  ret i32 %x
}

define i32 @exported(i32 %x) "tailor-target-clones"="avx2,default" {
  ret i32 %x
}

; CHECK-LABEL: define internal i32 @respects_interposition.avx2(
; CHECK-NEXT: call i32 @replaceable(
; CHECK-NEXT: call i32 @exported(
define dso_local i32 @respects_interposition(i32 %x) "tailor-target-clones"="avx2,default" {
  %y = call i32 @replaceable(i32 %x)
  %z = call i32 @exported(i32 %y)
  ret i32 %z
}
