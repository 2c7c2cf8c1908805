#pragma OPENCL EXTENSION cl_riscv_clmul : enable
#ifndef cl_riscv_clmul
#error "the extension's macro is missing"
#endif

kernel void product(global long *left, global long *right, global long *out) {
  size_t item = get_global_id(0);
  out[item] = clmul(left[item], right[item]);
}

kernel void saxpy(global float *y, global const float *x, float a) {
  int item = get_global_id(0);
  y[item] += a * x[item];
}

size_t place(void) {
  size_t flat = 0;
  for (int axis = 2; axis >= 0; axis--)
    flat = flat * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
  return flat;
}

kernel void ids(global ulong *out) {
  out[place()] = get_global_id(0) + 100 * get_global_id(1) + 10000 * get_global_id(2) +
                 1000000 * (get_work_dim() + get_global_id(7) + get_local_id(0)) *
                     get_global_size(3) * get_local_size(1);
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void groups(global ulong *out) {
  out[get_global_id(0)] = 100 * get_num_groups(0) + 10 * get_group_id(0) + get_local_id(0);
}

typedef struct {
  long part[5];
} Large;

// Each work-item changes a copy of its own.
kernel void by_value(global long *out, Large large, double4 wide, short small, float4 quad) {
  local long shared[2];
  size_t item = get_global_id(0);
  shared[item & 1] = large.part[item] += large.part[0]++;
  wide.w += 1;
  out[item] = shared[item & 1] + (long)wide.w + small + (long)quad.y;
}

#define INTEGERS(T)                                                                                \
  kernel void on_##T(global T *out, global const T *a, global const T *b) {                        \
    size_t i = get_global_id(0), n = get_global_size(0);                                           \
    out[i] = clz(a[i]), out[n + i] = popcount(a[i]), out[2 * n + i] = mul_hi(a[i], b[i]);          \
    out[3 * n + i] = min(a[i], b[i]), out[4 * n + i] = max(a[i], b[i]);                            \
  }
INTEGERS(char)
INTEGERS(uchar2)
INTEGERS(char3)
INTEGERS(ushort4)
INTEGERS(int)
INTEGERS(int3)
INTEGERS(uint8)
INTEGERS(long)
INTEGERS(ulong2)

#define FLOATS(T, LANE)                                                                            \
  kernel void on_##T(global T *out, global const T *a, global const T *b) {                        \
    size_t i = get_global_id(0), n = get_global_size(0);                                           \
    out[i] = fmin(a[i], b[i]), out[n + i] = fmax(a[i], (LANE)5), out[2 * n + i] = sqrt(a[i]);      \
    out[3 * n + i] = fma(a[i], b[i], a[i]), out[4 * n + i] = mad(a[i], (T)2, b[i]);                \
    out[5 * n + i] = max(min(a[i], (LANE)9), b[i]);                                                \
  }
FLOATS(float, float)
FLOATS(float2, float)
FLOATS(float4, float)
FLOATS(double3, double)
