static void kernel(int *a, int n) { for (int i = 0; i < n; i++) a[i] *= 3; }
__attribute__((noinline)) static inline void helper(int *a, int n) { for (int i = 0; i < n; i++) a[i] *= 5; }
inline void exported(int *a, int n) { for (int i = 0; i < n; i++) a[i] *= 9; }
