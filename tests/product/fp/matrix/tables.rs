//! The axes of the matrix.
//!
//! In a form, `$a`, `$b` and `$c` have the type `$T`, `$w` is of the widest type, `$n` is a `long`, `$m` is a variable,
//! `$z` an atomic one, `$f` the suffix of the C library's functions and `$l` that of literals.
//!
//! In a context, `$E` is the form and `$R` the type by its own name; `$T` is the parameter in a template. `$ON` is the
//! pragma, and `$OFF` ends it. `$N` makes a name unique.

#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    /// It may be a constant expression.
    Nothing,
    /// It has several steps, between which a `_Float16` keeps excess precision.
    Steps,
    RunTime,
    /// A type that C's library, complex numbers and vectors all have.
    Library,
    Complex,
    Atomic,
}

pub struct Form {
    pub text: &'static str,
    /// For the oracle.
    pub steps: &'static str,
    pub needs: Needs,
}

const fn form(text: &'static str, steps: &'static str, needs: Needs) -> Form {
    Form { text, steps, needs }
}

pub const FORMS: &[Form] = &[
    form("$a + $b", "ab+", Needs::Nothing),
    form("$a - $b", "ab-", Needs::Nothing),
    form("$a * $b", "ab*", Needs::Nothing),
    form("$a / $b", "ab/", Needs::Nothing),
    form("-($a / $b)", "ab/~", Needs::Nothing),
    form("$n > 0 ? $a / $b : $c", "ab/", Needs::Nothing),
    form("($T)$w", "wr", Needs::Nothing),
    form("$w", "wr", Needs::Nothing),
    form("($T)$n", "nr", Needs::Nothing),
    form("0.1$l", "t", Needs::Nothing),
    form("$n * $a", "nra*", Needs::Steps),
    form("$a * $b + $c", "ab*c+", Needs::Steps),
    form("$c - $a * $b", "cab*-", Needs::Steps),
    form("-($a * $b) - $c", "ab*~c-", Needs::Steps),
    form("$c + -$a * $b", "ca~b*+", Needs::Steps),
    form("($a + $b) / ($c * $a)", "ab+ca*/", Needs::Steps),
    form("same($a / $b) * $c", "ab/c*", Needs::Library),
    form("($m = $a, $m *= $b)", "ab*", Needs::RunTime),
    form("($m = $c, $m -= $a * $b)", "cab*-", Needs::Library),
    form("($m = $a, ++$m)", "a1+", Needs::RunTime),
    form("($m = $a, $m--, $m)", "a1-", Needs::RunTime),
    form("($z = $a, $z /= $b)", "ab/", Needs::Atomic),
    form("($z = $a, ++$z)", "a1+", Needs::Atomic),
    form("($m = $a, __atomic_add_fetch(&$m, $b, 5))", "ab+", Needs::Atomic),
    form("sqrt$f(fabs$f($a))", "as", Needs::Library),
    form("GENERIC(sqrt)(GENERIC(fabs)($a * $b))", "ab*s", Needs::Library),
    form("GENERIC(fma)($a, $b, $c)", "abcf", Needs::Library),
    form("GENERIC(rint)($a)", "ai", Needs::Library),
    form("parse$f(\"0.1\")", "t", Needs::Library),
    form("__imag__(__builtin_complex($c, $a) + __builtin_complex($c, $b))", "ab+", Needs::Complex),
    form("__real__(__builtin_complex($a, $c) * $b)", "ab*", Needs::Complex),
    form("(lanes$f($a) / lanes$f($b))[1]", "ab/", Needs::Atomic),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    Both,
}

pub struct Context {
    pub language: Language,
    /// It takes only constant expressions.
    pub is_constant: bool,
    pub definitions: &'static str,
    /// An expression that gives the value. It is written under another mode.
    pub value: &'static str,
}

const fn at_run_time(
    language: Language,
    definitions: &'static str,
    value: &'static str,
) -> Context {
    Context { language, is_constant: false, definitions, value }
}

const fn constant(language: Language, definitions: &'static str, value: &'static str) -> Context {
    Context { language, is_constant: true, definitions, value }
}

use Language::{Both, C, Cxx};

#[rustfmt::skip]
pub const CONTEXTS: &[Context] = &[
    at_run_time(Both, "$ON $R f$N(void) { return $E; } $OFF", "f$N()"),
    at_run_time(Both, "$R f$N(void) { $ON return $E; }", "f$N()"),
    at_run_time(Both, "INLINE $R f$N(void) { $R r; { $ON r = $E; } return r; }", "f$N()"),
    at_run_time(Both, "$R f$N(void) { $OTHER return ({ $ON $R r = $E; r; }) * 1; }", "f$N()"),
    at_run_time(Both, "$ON $R f$N(void) { $R r[9]; for (int i = 0; i < 9; i++) r[i] = $E; return r[count]; } $OFF", "f$N()"),
    at_run_time(Both, "$ON $R f$N(void) { $R r; _Pragma(\"omp parallel num_threads(1)\") r = $E; return r; } $OFF", "f$N()"),
    at_run_time(Both, "$ON $R f$N(void) { $R r; _Pragma(\"omp critical\") r = $E; return r; } $OFF", "f$N()"),
    at_run_time(Both, "$ON $R f$N(void) { $R r; _Pragma(\"omp simd\") for (int i = 0; i < 1; i++) r = $E; return r; } $OFF", "f$N()"),
    at_run_time(Both, "$ON $R f$N(void) { const $R r = $E; return r; } $OFF", "f$N()"),
    at_run_time(C, "$ON $R f$N(void) { struct { int i; $R r; } s = {1, $E}; return s.r; } $OFF", "f$N()"),
    at_run_time(C, "$ON $R f$N(void) { return _Generic(1, int: $E, default: 0); } $OFF", "f$N()"),
    constant(Both, "$ON $R v$N = $E; $OFF", "v$N"),
    constant(Both, "$R f$N(void) { $ON static $R r = $E; return r; }", "f$N()"),
    constant(C, "$ON $R v$N[] = {0, $E}; $OFF", "v$N[1]"),
    constant(Cxx, "$ON inline constexpr $R v$N = $E; $OFF", "v$N"),
    constant(Cxx, "$ON template <class $T> constexpr $T v$N = $E; $OFF", "v$N<$R>"),
    constant(Cxx, "$ON template <class $T> struct S$N { static constexpr $T v = $E; }; $OFF", "S$N<$R>::v"),
    constant(Cxx, "$ON consteval $R f$N() { return $E; } $OFF", "f$N()"),
    constant(Cxx, "$ON template <class $T> constexpr $T f$N() { return $E; } $OFF", "CONSTANT(f$N<$R>())"),
    constant(Cxx, "$ON template <class $T> struct S$N { $T v; constexpr S$N() : v($E) {} }; $OFF", "CONSTANT(S$N<$R>().v)"),
    constant(Cxx, "$ON template <class $T> constexpr $T f$N($T r = $E) { return r; } $OFF", "CONSTANT(f$N<$R>())"),
    constant(Cxx, "$ON template <class $T> $T f$N() { { _Pragma(\"clang fp reassociate(on)\") constexpr $T r = $E; return r; } } $OFF", "f$N<$R>()"),
    at_run_time(Cxx, "$ON inline $R v$N = $E; $OFF", "v$N"),
    at_run_time(Cxx, "$ON $R v$N = $E; $OFF", "v$N"),
    at_run_time(Cxx, "namespace space$N { $ON } $R f$N() { return $E; } $OFF", "f$N()"),
    at_run_time(Cxx, "$ON $R f$N() { static $R r = $E; return r; } $OFF", "f$N()"),
    at_run_time(Cxx, "$ON $R f$N() { struct E { $R r; }; try { throw E{$R($E)}; } catch (E e) { return e.r; } } $OFF", "f$N()"),
    at_run_time(Cxx, "$ON $R f$N() { Guard guard; return $E; } $OFF", "f$N()"),
    at_run_time(Cxx, "$ON inline $R f$N($R r = $E) { return r; } $OFF", "f$N()"),
    at_run_time(Cxx, "$ON inline $R g$N($R r = $E) { return r; } $OTHER inline $R f$N($R r = g$N() * 1) { return r; } $OFF", "f$N()"),
    at_run_time(Cxx, "$ON struct S$N { $R v = $E; }; $OFF", "S$N{}.v"),
    at_run_time(Cxx, "$ON struct S$N { Guard guard; $R v = $E; }; $OFF", "(new S$N[2]())[1].v"),
    at_run_time(Cxx, "$ON struct S$N { $R v; S$N() : v($E) {} }; $OFF", "S$N().v"),
    at_run_time(Cxx, "struct S$N { virtual $R f() { $ON return $E; } };", "S$N().f()"),
    at_run_time(Cxx, "$ON inline auto l$N = [r = $R($E)] { return r; }; $OFF", "l$N()"),
    at_run_time(Cxx, "$ON inline auto l$N = []<class $T>($T) -> $T { return $E; }; $OFF", "l$N($R())"),
    at_run_time(Cxx, "$ON inline $R f$N($R (*g)() = [] () -> $R { return $E; }) { return g(); } $OFF", "f$N()"),
    at_run_time(Cxx, "$ON template <class $T> $T f$N() { return $E; } $OFF", "f$N<$R>()"),
    at_run_time(Cxx, "$ON template <class $T, int> $T f$N() { return $E; } template $R f$N<$R, 0>(); $OFF", "(f$N<$R, 1>())"),
    at_run_time(Cxx, "$ON template <class $T> $T f$N($T r = $E) { return r; } $OFF", "f$N<$R>()"),
    at_run_time(Cxx, "$ON template <class $T> $T v$N = $E; $OFF", "v$N<$R>"),
    at_run_time(Cxx, "$ON template <class $T> struct S$N { $T v = $E; }; $OFF", "S$N<$R>{}.v"),
    at_run_time(Cxx, "$ON template <class $T> struct S$N { $T v; S$N() : v($E) {} }; $OFF", "S$N<$R>().v"),
    at_run_time(Cxx, "template <class $T> struct S$N { static $T v; }; $ON template <class $T> $T S$N<$T>::v = $E; $OFF", "S$N<$R>::v"),
    at_run_time(Cxx, "$ON inline Task<$R> f$N() { co_await std::suspend_never(); co_return $E; } $OFF", "f$N().value()"),
];

#[derive(Clone, Copy)]
pub struct Type {
    pub name: &'static str,
    pub precision: usize,
    /// The suffixes of its literals and, if the library has them, of its functions.
    pub literal: &'static str,
    pub functions: Option<&'static str>,
}

pub const HALF: Type = Type { name: "_Float16", precision: 11, literal: "f16", functions: None };
pub const FLOAT: Type = Type { name: "float", precision: 24, literal: "f", functions: Some("f") };
pub const DOUBLE: Type = Type { name: "double", precision: 53, literal: "", functions: Some("") };
pub const X87: Type = Type { name: "extended", precision: 64, literal: "L", functions: Some("l") };
pub const LONG_QUAD: Type = Type { precision: 113, ..X87 };
pub const QUAD: Type = Type { name: "__float128", precision: 113, literal: "Q", functions: None };

/// In the order of `FLT_ROUNDS`. The last is for code that no pragma governs.
pub const MODES: [&str; 6] = [
    "FE_TOWARDZERO",
    "FE_TONEAREST",
    "FE_UPWARD",
    "FE_DOWNWARD",
    "FE_TONEARESTFROMZERO",
    "FE_DYNAMIC",
];
