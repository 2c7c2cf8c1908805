#!/bin/sh
# A link's name gives a target and a mode, as that of a link to clang does.
set -e
for name in aarch64-linux-gnu-cc riscv64-linux-gnu-tailor-c++ aarch64-linux-gnu-g++-22 tailor-cpp no-such-cc; do
  ln -s "$(command -v tailor-cc)" $name
done
./aarch64-linux-gnu-cc -dumpmachine | grep '^aarch64'
./riscv64-linux-gnu-tailor-c++ -dumpmachine | grep -x riscv64-unknown-linux-gnu
[ "$(./no-such-cc -dumpmachine)" = "$(tailor-cc -dumpmachine)" ]
printf '#include <stddef.h>\n__cplusplus __aarch64__ __TAILOR__\n' > a.c
for flag in -canonical-prefixes -no-canonical-prefixes; do
  ./aarch64-linux-gnu-g++-22 $flag -w -E a.c | grep 'L 1 1$'
done
./tailor-cpp a.c | grep '__aarch64__ 1$'
tailor-cc --driver-mode=g++ -w -E a.c | grep 'L __aarch64__ 1$'
