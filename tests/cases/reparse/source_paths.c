// Each level runs its own #ifdef path, with one copy of the data and one address for each function.
// FLAGS: -O0 -fclone-reparse
// FLAGS: -O2 -fclone-reparse -g -fPIC
// FLAGS: -O2 -fclone-reparse -flto=thin -fsanitize=address,undefined
// LEVELS: all
#if defined __AVX512F__
#define LANES 16
#elif defined __AVX2__
#define LANES 8
#else
#define LANES 4
#endif

typedef int pack __attribute__((vector_size(4 * LANES)));
static const int lanes = LANES;
static const char sentinel[] = "end";

static pack doubled(pack x) { return x + x; }
static int width(void) { return doubled((pack){0} + lanes)[LANES - 1] / 2; }

int calls, started, either;
_Thread_local int own = 3;
static int (*hook)(void) = width;
static const char *last = sentinel;

int counted(void) {
  static int count;
  return calls++, own++, ++count;
}

__attribute__((constructor)) static void start(void) { started += LANES; }

#ifdef __AVX2__
__attribute__((constructor)) static void start_wide(void) { either += 10; }
#else
__attribute__((constructor)) static void start_narrow(void) { either += 1; }
#endif

static int jump(int to) {
  static void *places[] = {&&first, &&second};
  goto *places[to];
first:
  return 1;
second:
  return 2;
}

int main(void) {
  int expected = __builtin_cpu_supports("x86-64-v4") ? 16 : __builtin_cpu_supports("x86-64-v3") ? 8 : 4;
  int (*volatile pointer)(void) = counted;
  if (width() != expected || hook() != expected || started != expected)
    return 1;
  if (hook != width || last != sentinel || either != (expected == 4 ? 1 : 10))
    return 2;
  return counted() != 1 || pointer() != 2 || calls != 2 || own != 5 || jump(1) != 2 ? 3 : 0;
}
