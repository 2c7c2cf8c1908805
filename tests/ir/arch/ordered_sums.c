// LLVM vectorizes a sum of products in order by unfusing it, so no version may be left to choose.
// RUN: tailor-cc --target=aarch64-linux-gnu -O2 -fclone=all -Rpass-missed=tailor -S -emit-llvm %s -o a.ll 2> remarks
// RUN: FileCheck %s < a.ll
// RUN: grep -q "'unmarked' is not cloned because the vector width would decide" remarks

// CHECK-NOT: @unmarked.
float unmarked(const float *a, const float *b, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

// CHECK-LABEL: define {{.*}} @marked.default(
// CHECK: call float @llvm.fma.f32
// CHECK-LABEL: define {{.*}} @marked.sve(
// CHECK-NOT: fmul
// CHECK: call float @llvm.fma.f32
__attribute__((target_clones("sve", "default"))) float marked(const float *a, const float *b,
                                                              int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}
