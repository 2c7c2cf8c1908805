; An unused operation goes unless its exceptions are required and can be noticed.
; RUN: tailor opt -S -passes=dce %s | FileCheck %s
; RUN: tailor opt -S -O2 %s | FileCheck %s --check-prefixes=CHECK,OPT

declare void @opaque()

; CHECK-LABEL: @not_strict(
; CHECK-NEXT: ret void
define void @not_strict(float %a) fixed_fpenv() fpstatus_read {
  fdiv float %a, %a fpenv(except_mode: unmasked)
  ret void
}

; CHECK-LABEL: @flags_unread(
; CHECK-NEXT: ret void
define void @flags_unread(float %a) {
  fdiv float %a, %a fpenv(strict_except: true)
  ret void
}

; CHECK-LABEL: @flags_read(
; CHECK-NEXT: fdiv
; CHECK-NEXT: call void @opaque
; CHECK-NEXT: fdiv
define void @flags_read(float %a) fpstatus_read {
  fdiv float %a, %a fpenv(strict_except: true)
  call void @opaque()
  fdiv float %a, %a fpenv(strict_except: true)
  ret void
}

; A trap that must happen may not return, so the undefined behaviour after it stays after it.
; CHECK-LABEL: @must_trap(
; CHECK-NEXT: fdiv
define void @must_trap(float %a) fixed_fpenv() {
  fdiv float %a, %a fpenv(except_mode: unknown, strict_except: true)
  unreachable
}

; CHECK-LABEL: @will_return(
; OPT-NEXT: unreachable
define void @will_return(float %a) fpstatus_read {
  fdiv float %a, %a fpenv(strict_except: true)
  unreachable
}

; The flags count for a caller that reads them, though not inside the function.
define float @raises(float %a) noinline {
  %r = fdiv float 1.0, %a fpenv(strict_except: true)
  ret float %r
}

; CHECK-LABEL: @caller_reads(
; CHECK-NEXT: call float @raises
define void @caller_reads(float %a) fpstatus_read {
  call float @raises(float %a)
  ret void
}
