#!/bin/sh
# `tailor profile` leaves no counting code behind in what the build renames or archives, and deletes nothing else.
set -e
echo 'int main(void) { return 0; }' >main.c
printf 'program: main.a\n\t$(CC) main.a -o $@.tmp && mv $@.tmp $@\nmain.a: main.o\n\tar rcs $@ main.o\n' >Makefile
printf 'main.o: main.c\n\t$(CC) -O2 -c main.c -o $@.tmp && mv $@.tmp $@\n' >>Makefile
tailor profile --build 'make -s' --train './program; clang -fprofile-generate -c main.c -o other.o'
[ "$(llvm-nm main.o main.a program | grep -c __llvm_profile)" = 0 ]
[ -e other.o ]
