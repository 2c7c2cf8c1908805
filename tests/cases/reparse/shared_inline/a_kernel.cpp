// A reparsed file shares its data and its types with a plain one, and leaks no wide code to it.
// FLAGS: -O2
// CPUS: qemu64 Haswell
// LEVELS: all
// BUILD: for O in -O0 -O2; do $CC $O -fclone-reparse -c a_kernel.cpp -o $T/k.o; clang++ -O2 $T/k.o main.cpp -o $T/a.out; $T/a.out; done
#include "shared.h"

static std::string name = greeting + " kernel";

Kernel::Kernel() : width_seen(width()) {}
Kernel::~Kernel() = default;
Shape *make_square() { return new Square; }
int take_ticket() { return next_ticket(); }
double half_or_throw(double x) { return x < 0 ? throw std::range_error(name) : halved(x); }
