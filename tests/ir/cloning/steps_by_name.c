// LLVM's instrumentation sees each of tailor's steps by its name.
void scale(int *restrict to, const int *from, int n) {
  for (int i = 0; i < n; i++) to[i] += from[i] * 7;
}

int ones(unsigned long bits) { return __builtin_popcountl(bits); }

// RUN: tailor-cc -O2 -c %s -mllvm -print-after=tailor-dispatch 2>&1 | FileCheck %s --check-prefix=AFTER
// AFTER: IR Dump After tailor-dispatch
// AFTER: call {{.*}}@ones.x86_64_v2
// AFTER-NOT: IR Dump

// RUN: tailor-cc -O2 -c %s -mllvm -print-changed=quiet 2>&1 | FileCheck %s --check-prefix=CHANGED
// CHANGED: IR Dump After tailor-clone on
// CHANGED: IR Dump After tailor-dispatch on
// CHANGED: IR Dump After tailor-lower-queries on

// RUN: tailor-cc -O2 -c %s -ftime-report 2>&1 | FileCheck %s --check-prefix=TIME
// TIME-DAG: tailor-clone{{$}}
// TIME-DAG: tailor-prune{{$}}
// TIME-DAG: tailor-fp-simplify{{$}}
