// The mode may change while a coroutine is suspended, so nothing is computed once for all resumptions.
// FLAGS: -O2 -std=c++20 -frounding-math
// FLAGS: -O2 -std=c++20 -frounding-math -flto=thin -fuse-ld=lld
// LEVELS: all
#include <cfenv>
#include <coroutine>
#include <initializer_list>

struct Numbers {
  struct promise_type {
    double last;
    Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(double value) { return last = value, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;

  double next_in(int mode) {
    std::fesetround(mode);
    handle();
    std::fesetround(FE_TONEAREST);
    return handle.promise().last;
  }
};

Numbers in_a_loop(double a, double b) {
  for (;;)
    co_yield a / b;
}

Numbers in_a_row(double a, double b) {
  co_yield a / b;
  co_yield a / b;
}

int main(int one, char **) {
  for (Numbers numbers : {in_a_loop(one, 3), in_a_row(one, 3)})
    if (numbers.next_in(FE_DOWNWARD) != 0x1.5555555555555p-2 || numbers.next_in(FE_UPWARD) != 0x1.5555555555556p-2)
      return 1;
}
