// What every generated file may use. The C library's headers would cost more to compile than the
// loops do.

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef __int128 i128;
typedef unsigned __int128 u128;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

// Clang's build is the baseline, so it has no clones.
#ifdef __TAILOR__
#define CLONE __attribute__((clone))
#define TARGET_CLONES(...) __attribute__((target_clones(__VA_ARGS__, "default")))
#else
#define CLONE
#define TARGET_CLONES(...)
#endif

#define NOINLINE __attribute__((noinline))

// All NaNs count as one, because their signs and payloads are not promised.
static inline u64 float_bits(f64 value) {
  u64 bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return value == value ? bits : 1;
}

static inline u64 wide_bits(u128 value) { return (u64)value + 31 * (u64)(value >> 64); }

#ifndef __cplusplus
typedef _Bool bool;
#else
#include <coroutine>

struct Stop {
  int at;
};

// Shows in the checksum whether unwinding ran the destructor.
struct Tally {
  u64 &total;
  ~Tally() { total += 77; }
};

template <class Action> u64 apply(Action action) { return action(); }

struct Task {
  struct promise_type {
    u64 result;

    // A frame is aligned to what operator new promises, and to no more.
    static void *operator new(decltype(sizeof 0) size) {
      alignas(64) static char pool[1 << 16];
      if (size > sizeof pool - 16)
        __builtin_trap();
      return pool + 16;
    }
    static void operator delete(void *) {}
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(u64 value) { result = value; }
    void unhandled_exception() { __builtin_trap(); }
  };

  std::coroutine_handle<promise_type> handle;

  u64 finish() {
    while (!handle.done())
      handle.resume();
    u64 result = handle.promise().result;
    handle.destroy();
    return result;
  }
};
#endif
