/* Arithmetic that rounds up or down, whatever mode the program is in.
 *
 *   tailor_add_up(a, b)   tailor_sub_up(a, b)   tailor_mul_up(a, b)   tailor_div_up(a, b)
 *   tailor_sqrt_up(a)     tailor_fma_up(a, b, c)                      and the same with _down
 *
 * As in <tgmath.h>, the result is a float if all operands are, and otherwise a double. An operand
 * that a double may not hold, such as a long, is refused. No function sets errno. */
#ifndef TAILOR_ROUNDING_H
#define TAILOR_ROUNDING_H

#pragma clang system_header

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
#define __TAILOR_INLINE inline __attribute__((__always_inline__, __nodebug__, __nothrow__))
#else
#define __TAILOR_INLINE static __inline__ __attribute__((__always_inline__, __nodebug__))
#endif

/* An editor's parser may read this file, but any other compiler would round to nearest. */
#ifdef __TAILOR__
#define __TAILOR_DEFINE(head, mode, value)                                                         \
  __TAILOR_INLINE head { _Pragma("float_control(precise, on)") _Pragma(mode) return value; }
#else
#define __TAILOR_DEFINE(head, mode, value)                                                         \
  __attribute__((__error__("<tailor/rounding.h> needs tailor-cc"))) head;
#endif

#define __TAILOR_OPERATIONS(T, end, mode)                                                          \
  __TAILOR_DEFINE(T __tailor_add_##end(T __a, T __b), mode, __a + __b)                             \
  __TAILOR_DEFINE(T __tailor_sub_##end(T __a, T __b), mode, __a - __b)                             \
  __TAILOR_DEFINE(T __tailor_mul_##end(T __a, T __b), mode, __a * __b)                             \
  __TAILOR_DEFINE(T __tailor_div_##end(T __a, T __b), mode, __a / __b)                             \
  __TAILOR_DEFINE(T __tailor_sqrt_##end(T __a), mode, __builtin_elementwise_sqrt(__a))             \
  __TAILOR_DEFINE(T __tailor_fma_##end(T __a, T __b, T __c), mode,                                 \
                  __builtin_elementwise_fma(__a, __b, __c))

__TAILOR_OPERATIONS(float, up_float, "STDC FENV_ROUND FE_UPWARD")
__TAILOR_OPERATIONS(float, down_float, "STDC FENV_ROUND FE_DOWNWARD")
__TAILOR_OPERATIONS(double, up_double, "STDC FENV_ROUND FE_UPWARD")
__TAILOR_OPERATIONS(double, down_double, "STDC FENV_ROUND FE_DOWNWARD")

/* The type that an operand counts as, and the function for the sum of those. A name starts with
 * `_`, as the program may have a macro `add_up` of its own. */
#define __TAILOR_KIND(x) _Generic(x, float: 0.0f, default: x + 0.0)
#define __TAILOR_PICK(name, sum)                                                                   \
  (__extension__ _Generic(sum, float: __tailor##name##_float, double: __tailor##name##_double))
#define __TAILOR_CHECK(x)                                                                          \
  __extension__ _Static_assert(sizeof(+x) <= 4 || _Generic(+x, double: 1, default: 0),             \
                 "a double may not hold this operand; convert it first, in the mode that you need");
#define __TAILOR_CHECK1 __TAILOR_CHECK(__a)
#define __TAILOR_CHECK2 __TAILOR_CHECK1 __TAILOR_CHECK(__b)
#define __TAILOR_CHECK3 __TAILOR_CHECK2 __TAILOR_CHECK(__c)
#define __TAILOR_CALL1(name) __TAILOR_PICK(name, __TAILOR_KIND(__a))(__a)
#define __TAILOR_CALL2(name) __TAILOR_PICK(name, __TAILOR_KIND(__a) + __TAILOR_KIND(__b))(__a, __b)
#define __TAILOR_CALL3(name)                                                                       \
  __TAILOR_PICK(name, __TAILOR_KIND(__a) + __TAILOR_KIND(__b) + __TAILOR_KIND(__c))(__a, __b, __c)

#ifdef __cplusplus

#define __TAILOR_BINARY(name, T, A, B, ...)                                                        \
  __VA_ARGS__ __TAILOR_INLINE T tailor##name(A __a, B __b) {                                       \
    __TAILOR_CHECK2 return __TAILOR_CALL2(name);                                                   \
  }
#define __TAILOR_BINARIES(way, ...)                                                                \
  __TAILOR_BINARY(_add##way, __VA_ARGS__) __TAILOR_BINARY(_sub##way, __VA_ARGS__)                  \
  __TAILOR_BINARY(_mul##way, __VA_ARGS__) __TAILOR_BINARY(_div##way, __VA_ARGS__)
#define __TAILOR_ALIKE(way, T)                                                                     \
  __TAILOR_BINARIES(way, T, T, T, )                                                                \
  __TAILOR_INLINE T tailor_sqrt##way(T __a) { return __TAILOR_CALL1(_sqrt##way); }                 \
  __TAILOR_INLINE T tailor_fma##way(T __a, T __b, T __c) { return __TAILOR_CALL3(_fma##way); }
#define __TAILOR_OVERLOADS(way)                                                                    \
  __TAILOR_ALIKE(way, float)                                                                       \
  __TAILOR_ALIKE(way, double)                                                                      \
  __TAILOR_BINARIES(way, double, __A, __B, template <class __A, class __B>)                        \
  template <class __A>                                                                             \
  __TAILOR_INLINE double tailor_sqrt##way(__A __a) {                                               \
    __TAILOR_CHECK1 return __TAILOR_CALL1(_sqrt##way);                                             \
  }                                                                                                \
  template <class __A, class __B, class __C>                                                       \
  __TAILOR_INLINE double tailor_fma##way(__A __a, __B __b, __C __c) {                              \
    __TAILOR_CHECK3 return __TAILOR_CALL3(_fma##way);                                              \
  }

__TAILOR_OVERLOADS(_up)
__TAILOR_OVERLOADS(_down)
}

#else

/* Each operand is spelled once, so that nested calls stay short. */
#define __TAILOR_1(name, a)                                                                        \
  __extension__({ __auto_type __a = +(a); __TAILOR_CHECK1 __TAILOR_CALL1(name); })
#define __TAILOR_2(name, a, b)                                                                     \
  __extension__({ __auto_type __a = +(a); __auto_type __b = +(b);                                  \
                  __TAILOR_CHECK2 __TAILOR_CALL2(name); })
#define __TAILOR_3(name, a, b, c)                                                                  \
  __extension__({ __auto_type __a = +(a); __auto_type __b = +(b);                                  \
                  __auto_type __c = +(c); __TAILOR_CHECK3 __TAILOR_CALL3(name); })

#define tailor_add_up(a, b) __TAILOR_2(_add_up, a, b)
#define tailor_sub_up(a, b) __TAILOR_2(_sub_up, a, b)
#define tailor_mul_up(a, b) __TAILOR_2(_mul_up, a, b)
#define tailor_div_up(a, b) __TAILOR_2(_div_up, a, b)
#define tailor_sqrt_up(a) __TAILOR_1(_sqrt_up, a)
#define tailor_fma_up(a, b, c) __TAILOR_3(_fma_up, a, b, c)
#define tailor_add_down(a, b) __TAILOR_2(_add_down, a, b)
#define tailor_sub_down(a, b) __TAILOR_2(_sub_down, a, b)
#define tailor_mul_down(a, b) __TAILOR_2(_mul_down, a, b)
#define tailor_div_down(a, b) __TAILOR_2(_div_down, a, b)
#define tailor_sqrt_down(a) __TAILOR_1(_sqrt_down, a)
#define tailor_fma_down(a, b, c) __TAILOR_3(_fma_down, a, b, c)

#endif
/* clang-format on */

#endif
