// minimum and maximum of the formats wider than double compile, order the zeros, and pass NaNs on.
// NOT-WINDOWS: clang and libgcc pass __float128 differently
// FLAGS: -O0
// FLAGS: -O2
#define HOLDS(T)                                                                                       \
  ({                                                                                                   \
    volatile T zero = 0, minus = -0.0, one = 1, nan = __builtin_nan("");                               \
    T least = __builtin_elementwise_minimum(zero, minus), most = __builtin_elementwise_maximum(minus, zero); \
    T neither = __builtin_elementwise_maximum(one, nan);                                               \
    T __attribute__((ext_vector_type(4))) lanes = {one, zero, minus, one};                             \
    1 / __builtin_reduce_minimum(lanes) < 0 && __builtin_reduce_maximum(lanes) == 1 &&                 \
    1 / least < 0 && 1 / most > 0 && neither != neither && __builtin_elementwise_maximum(zero, one) == 1; \
  })

int main(void) { return !(HOLDS(__float128) && HOLDS(long double)); }
