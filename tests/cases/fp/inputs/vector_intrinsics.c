// The vector intrinsics of AArch64 and RISC-V follow the constant mode, and the dynamic one.
#include "check.h"

#pragma STDC FENV_ACCESS ON

static volatile float one = 1, three = 3;

#define ROUNDS(vector, lane)                                                                       \
  do {                                                                                             \
    fesetround(FE_DOWNWARD);                                                                       \
    __auto_type down = vector;                                                                     \
    fesetround(FE_UPWARD);                                                                         \
    __auto_type up = vector;                                                                       \
    fesetround(FE_TONEAREST);                                                                      \
    MUST(lane(down) < lane(up));                                                                   \
    {                                                                                              \
      _Pragma("STDC FENV_ROUND FE_DOWNWARD") up = vector;                                          \
    }                                                                                              \
    MUST(lane(down) == lane(up));                                                                  \
  } while (0)

#ifdef __aarch64__
#include <arm_neon.h>
#include <arm_sve.h>

#define SECOND(vector) vgetq_lane_f32(vector, 1)
#define LAST(vector) svlastb(all, vector)

int main(void) {
  float32x4_t a = vdupq_n_f32(one), b = vdupq_n_f32(three);
  ROUNDS(vabsq_f32(vdivq_f32(a, b)), SECOND);
  ROUNDS(vfmaq_laneq_f32(a, vdupq_n_f32(0x1p-40f), b, 1), SECOND);
  svbool_t all = svptrue_b32();
  svfloat32_t x = svdup_f32(one), y = svdup_f32(three);
  ROUNDS(svdiv_x(all, x, y), LAST);
  ROUNDS(svdiv_z(svcmplt(all, x, y), x, y), LAST);
  ROUNDS(x / y, LAST);
  return bad;
}
#else
#include <riscv_vector.h>

int main(void) {
  vfloat32m1_t x = __riscv_vfmv_v_f_f32m1(one, 4), y = __riscv_vfmv_v_f_f32m1(three, 4);
  ROUNDS(__riscv_vfdiv(x, y, 4), __riscv_vfmv_f);
  ROUNDS(__riscv_vfdiv_mu(__riscv_vmflt(x, y, 4), x, x, y, 4), __riscv_vfmv_f);
  return bad;
}
#endif
