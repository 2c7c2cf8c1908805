// What the cells of the matrix use. All of it is written outside any pragma.
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

typedef long double extended;

#define parsef(text) strtof(text, 0)
#define parse(text) strtod(text, 0)
#define parsel(text) strtold(text, 0)

#ifdef __cplusplus
#include <cmath>
#include <coroutine>

#define INLINE inline
#define GENERIC(name) std::name
#define CONSTANT(value) [] { constexpr auto result = value; return result; }()

inline volatile int count = 5;

template <class T> T same(T x) { return x; }

struct Guard {
  ~Guard() { count = 5; }
};

template <class T> struct Task {
  struct promise_type {
    T result;
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(T value) { result = value; }
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
  T value() { return handle.promise().result; }
};
#else
#include <tgmath.h>

#define INLINE static inline
#define GENERIC(name) name
#define same(x) ((__typeof__(x))same_extended(x))

static volatile int count = 5;

static extended same_extended(extended x) { return x; }
#endif

typedef float floats __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));

INLINE floats lanesf(float x) { return (floats){x, x, x, x}; }
INLINE doubles lanes(double x) { return (doubles){x, x}; }
