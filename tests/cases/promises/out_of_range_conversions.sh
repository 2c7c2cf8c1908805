#!/bin/sh
# A value out of an integer's range converts to the same bits in every lane and at every level.
set -e
cat >a.c <<'E'
int printf(const char *, ...);
enum { VALUES = 24, LENGTH = 143 };
const double values[VALUES] = {0, 1.5, -0.5, -1, -3.75, 127.5, 200, 300, -200, 40000, 70000, -40000, 3e9, -3e9,
  0x1p31, -0x1p31, 5e9, -7e12, 0x1p62, 1.5 * 0x1p62, 1e19, -1e19, 1e30, __builtin_nan("")};
#define CONVERT(name, From, To) \
  __attribute__((noinline)) void name(To *restrict out, const From *in, int n) { \
    for (int i = 0; i < n; i++) out[i] = in[i]; \
  } \
  __attribute__((noinline, optnone)) void try_##name(void) { \
    for (int v = 0; v < VALUES; v++) { \
      From in[LENGTH]; \
      To out[LENGTH]; \
      for (int i = 0; i < LENGTH; i++) in[i] = values[v]; \
      name(out, in, LENGTH); \
      for (int i = 0; i < LENGTH; i++) \
        if (!i || out[i] != out[0]) printf("%s " #name " %g %llx\n", i ? "LANE" : "", values[v], (long long)out[i]); \
    } \
  }
#define INTEGERS(X, From) X(From##_i8, From, signed char) X(From##_u8, From, unsigned char) \
  X(From##_i16, From, short) X(From##_u16, From, unsigned short) X(From##_i32, From, int) \
  X(From##_u32, From, unsigned) X(From##_i64, From, long) X(From##_u64, From, unsigned long) \
  X(From##_i40, From, _BitInt(40)) X(From##_u40, From, unsigned _BitInt(40))
INTEGERS(CONVERT, float) INTEGERS(CONVERT, double)
#ifndef __riscv
CONVERT(half_u16, _Float16, unsigned short)
#else
void try_half_u16(void) {}
#endif
#define TRY(name, From, To) try_##name();
int main(void) { INTEGERS(TRY, float) INTEGERS(TRY, double) try_half_u16(); }
E
agree() { # The runner, and the levels.
  runner=$1 && shift
  TAILOR_CPU=$1 $runner ./a >first
  if grep LANE first; then exit 1; fi
  for level; do TAILOR_CPU=$level $runner ./a | diff first -; done
}
for lto in '' '-flto=thin -fuse-ld=lld'; do
  tailor-cc -O2 -fclone=all $lto a.c -o a
  agree env $(tailor cpu --levels)
  # That is what the baseline's scalar instructions give.
  clang -O2 -fno-vectorize -fno-slp-vectorize a.c -o scalar
  ./scalar | diff - first
  tailor-cc --target=aarch64-linux-gnu -static -O2 -fclone=all $lto a.c -o a
  agree 'qemu-aarch64 -cpu max,sve-default-vector-length=32' aarch64 aarch64-dotprod aarch64-sve aarch64-sve2
done
tailor-cc --target=riscv64-linux-gnu -static -O2 -fclone=all a.c -o a
agree 'qemu-riscv64 -cpu max' riscv64 riscv64-v
