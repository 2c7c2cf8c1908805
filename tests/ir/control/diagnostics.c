// What cannot be honoured is said at its place.
// RUN: tailor-cc -O2 -fwrapv -fsyntax-only -Xclang -verify %s
#define FOR(...) __attribute__((option(__VA_ARGS__))) void NAME(__LINE__)(void) {}
#define WITH(...) __attribute__((optimize(__VA_ARGS__))) void NAME(__LINE__)(void) {}
#define NAME(line) PASTE(f, line)
#define PASTE(a, b) a##b
FOR("sse5")                         // expected-error {{no CPU ever shipped with SSE5}}
FOR("avx2", "align-double")         // expected-error {{'align-double' is refused: it changes the ABI}}
FOR("128bit-long-double,32")        // expected-error 2 {{changes the ABI}}
FOR("avx512ff")                     // expected-error {{did you mean 'avx512f'?}}
FOR("no-ss4.1")                     // expected-error {{did you mean 'no-sse4.1'?}}
FOR("arch=skylak")                  // expected-error {{did you mean 'skylake'?}}
FOR("tune=")                        // expected-error {{unknown value '' in target option 'tune='}}
FOR("fpmath=sse,387")               // expected-error {{write 'fpmath=sse+387'}}
FOR("fpmath=387")                   // expected-warning {{'fpmath=387' is ignored}}
FOR("inline-all-stringops")         // expected-warning {{LLVM chooses how to expand memcpy}}
FOR("no-ieee-fp,no-fancy-math-387") // expected-warning 2 {{is ignored}}
FOR(2)                              // expected-error {{takes string literals}}
FOR()                               // expected-error {{needs a string of options}}
WITH("unrol-loops")                 // expected-warning {{did you mean 'unroll-loops'?}}
WITH("O2", "tree-pre")              // expected-warning {{'tree-pre' is ignored: it is not supported}}
WITH("no-wrapv")                    // expected-warning {{makes overflow wrap in the whole file}}
WITH("rounding-math")               // expected-warning {{use '#pragma STDC FENV_ACCESS'}}
WITH(-1)                            // expected-warning {{'-1' is ignored}}
WITH(1.5)                           // expected-error {{takes string literals or a number}}
WITH()                              // expected-error {{takes string literals or a number}}
__attribute__((target("avx"))) int variable; // expected-error {{only applies to functions}}

typedef float Wide __attribute__((vector_size(32)));
__attribute__((target("avx"))) Wide exported(Wide x) { return x; } // expected-warning {{passes wide vectors in registers}}
__attribute__((target("avx"))) static Wide kept(Wide x) { return x; }
__attribute__((target("no-sse"))) int rounded(double x) { return x; } // expected-error {{would change the ABI}}
__attribute__((optimize("fast-math"))) double careful(double x) { // expected-warning {{has floating-point pragmas}}
#pragma clang fp contract(off)
  return x * x + x;
}

void late(void) {
#pragma GCC optimize("O3") // expected-warning {{does not change that function}}
}
#pragma GCC pop_options       // expected-warning {{has no matching push}}
#pragma GCC option(pop)       // expected-warning {{has no matching push}}
#pragma GCC target("avx2,fme") // expected-error {{did you mean 'fma'?}}
#pragma GCC target(avx2)      // expected-error {{takes strings of options}}
#pragma GCC target("avx2"     // expected-error {{takes strings of options}}
#pragma GCC optimize          // expected-error {{takes strings of options}}
#pragma GCC optimize("o3")    // expected-warning {{did you mean 'O3'?}}
#pragma GCC reset_options now // expected-warning {{takes no arguments}}
#pragma GCC push_options      // expected-warning {{has no matching pop}}
#pragma GCC optimize(push)
#pragma GCC option(pop)
#ifdef __AVX2__
#error a refused pragma has no effect
#endif
