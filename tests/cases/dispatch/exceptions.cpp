// An exception passes through a dispatcher, whether or not that could be a tail call.
// FLAGS: -O0
// FLAGS: -O2
// FLAGS: -O2 -fclone=all -fno-optimize-sibling-calls
// CPUS: qemu64
// LEVELS: all
struct Wide {
  long cells[9];
};
static int destroyed;
struct Guard {
  ~Guard() { destroyed++; }
};

__attribute__((clone)) Wide fail(Wide wide) {
  Guard guard;
  if (wide.cells[8])
    throw wide.cells[8];
  return wide;
}

__attribute__((clone)) long rescue(long code) try {
  return fail({{0, 0, 0, 0, 0, 0, 0, 0, code}}).cells[0];
} catch (long thrown) {
  return thrown + destroyed;
}

int main() { return rescue(41) != 42 || rescue(0) != 0; }
