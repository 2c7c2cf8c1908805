#!/bin/sh
# On AArch64, finding NaNs with vceqq_f32(v, v) raises nothing under -ftrapping-math, and stays one vector compare.
set -e
cat > k.c <<'X'
#include <arm_neon.h>
void present(unsigned *out, const float *in) { float32x4_t v = vld1q_f32(in); vst1q_u32(out, vceqq_f32(v, v)); }
X
cat > a.c <<'X'
#include <fenv.h>
void present(unsigned *, const float *);
float in[4] = {1, __builtin_nanf(""), 2, 3};
int main(void) { unsigned out[4]; present(out, in); return fetestexcept(FE_INVALID) || out[1] || !out[0]; }
X
cc="tailor-cc --target=aarch64-linux-gnu -O2 -ftrapping-math"
$cc -static k.c a.c -lm -o a
qemu-aarch64 ./a
$cc -S k.c
grep -q 'fcmeq.*4s' k.s
