// -fclone=all leaves alone what cannot be copied, and the program still works.
// FLAGS: -O0 -fclone=all
// FLAGS: -O2 -fclone=all
// LEVELS: all
// ASM-MUST: \nplain\.x86_64_v3:
// ASM-MUST-NOT: (interpret|labelled|bare|whence)\.x86_64
#include <setjmp.h>

int interpret(const char *code) {
  static void *const handlers[] = {&&stop, &&add};
  int sum = 0;
  goto *handlers[(int)*code++];
add:
  sum += 2;
  goto *handlers[(int)*code++];
stop:
  return sum;
}

__attribute__((noinline)) int labelled(void) {
  __asm__ volatile("only_once: nop");
  return 1;
}

__attribute__((naked)) int bare(void) { __asm__("mov $7, %eax\nret"); }

__attribute__((noinline)) void *whence(void) { return __builtin_return_address(0); }

static jmp_buf back;
__attribute__((noinline)) void plain(int code) { longjmp(back, code); }

int main(void) {
  if (setjmp(back) != 5)
    plain(5);
  return interpret("\1\1\1") != 6 || labelled() != 1 || bare() != 7 || !whence();
}
