// A clone passes wide vectors as its baseline does: to its caller, to its callees, and through pointers.
// FLAGS: -O0 -Wno-psabi
// FLAGS: -O2 -Wno-psabi
// FLAGS: -O2 -Wno-psabi -fclone=all
// CPUS: qemu64
// LEVELS: all
typedef int wide __attribute__((vector_size(32)));
typedef int wider __attribute__((vector_size(64)));

// Weak, so that each stays a call to baseline code.
__attribute__((weak)) wide ramp(int from) {
  if (from < 0)
    throw from;
  return from + wide{0, 1, 2, 3, 4, 5, 6, 7};
}
__attribute__((weak)) wider spread(int x) { return x + wider{}; }
wide (*volatile indirect)(int) = ramp;
__attribute__((always_inline)) inline wide through_pointer(int from) { return indirect(from); }

__attribute__((clone)) wide doubled(wide v) { return v + v; }

__attribute__((clone)) int last_lanes(int from) try {
  return ramp(from)[7] + through_pointer(from)[6] + spread(from)[15] + doubled(ramp(from))[5];
} catch (int thrown) {
  return thrown;
}

int main() { return doubled(ramp(1))[7] != 16 || last_lanes(10) != 17 + 16 + 10 + 30 || last_lanes(-3) != -3; }
