#!/bin/sh
# Once `main` runs, detection makes no system call, static or dynamic, with or without a cap.
set -e
cat >a.c <<'E'
int clearenv(void), getpid(void), getppid(void);
int main(int count, char **arguments) {
  if (count > 1) clearenv();
  getppid();
  volatile int has = __builtin_cpu_supports(FEATURE);
  getpid();
  return has;
}
E
check() { # The architecture, a feature, and the lowest level.
  root=/usr/$1-linux-gnu
  for linking in -static -pie; do
    tailor-cc --target=$1-linux-gnu -O2 $linking -DFEATURE="\"$2\"" a.c -o a
    for run in '1 TAILOR_CPU= ' "0 TAILOR_CPU=$3 " '1 TAILOR_CPU= clear'; do
      set -- $1 $2 $3 $run
      env $5 qemu-$1 -strace -cpu max -L $root ./a $6 2>calls && status=0 || status=$?
      [ $status = $4 ]
      grep -A1 getppid calls | grep -q getpid
    done
  done
}
check x86_64 avx2 x86-64
check aarch64 sve aarch64
check riscv64 zbb riscv64
