// A marked coroutine suspends and resumes in the clone that started it.
// FLAGS: -O0 -std=c++20
// FLAGS: -O2 -std=c++20 -fclone=all
// CPUS: qemu64
// LEVELS: all
// ASM-MUST: avx2\.resume
#include <coroutine>

struct Numbers {
  struct promise_type {
    int value;
    Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) { return value = next, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

__attribute__((target_clones("avx2", "default"))) Numbers squares(int count) {
  for (int i = 1; i <= count; i++)
    co_yield i * i;
}

int main() {
  int sum = 0;
  auto handle = squares(4).handle;
  for (handle.resume(); !handle.done(); handle.resume())
    sum += handle.promise().value;
  handle.destroy();
  return sum != 30;
}
