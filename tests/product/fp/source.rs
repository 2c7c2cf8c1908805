//! The floating-point pragmas and flags of C and C++, beyond what a single case can show.

use crate::support::{Sandbox, assert_lacks, assert_matches, checkout};

const UPWARD: &str = "#include <fenv.h>
#include <math.h>
static inline double root_up(double x) {
#pragma STDC FENV_ROUND FE_UPWARD
  return sqrt(x) + 0x1p-70;
}
";
const CHECKS_UPWARD: &str =
    "int main(void) { volatile double x = 3; return root_up(x) != 0x1.bb67ae8584cacp0; }\n";

fn passes_on(triple: &str, emulator: &str, vectors: &str) {
    let sandbox = Sandbox::new();
    let cases = [
        ("fenv_round_everything.c", "-O0"),
        ("fenv_round_everything.c", "-O2"),
        ("fenv_round_calls.c", "-O2"),
        ("fenv_round_repeats.c", "-O2"),
        ("conversion_loops.c", "-O2"),
        ("conversion_loops.c", vectors),
        ("inputs/vector_intrinsics.c", vectors),
        ("../rounding/staged_loops.c", vectors),
        ("../rounding/roots_from_one_mode.c", "-O2 -frounding-math"),
        ("../rounding/exact_in_any_mode.c", "-O2 -frounding-math"),
        ("../rounding/quiet_orders.c", "-O2 -ftrapping-math"),
        ("fold_in_wrong_mode.c", "-O2 -frounding-math"),
        ("flags_are_exact.c", "-O2 -ftrapping-math"),
        ("snan_is_quieted.c", "-O2 -fsignaling-nans"),
    ];
    for (case, flags) in cases {
        let case = checkout("tests/cases/fp").join(case);
        sandbox.ok(&format!(
            "tailor-cc --target={triple} -std=gnu23 {flags} '{}' -static -lm; {emulator} ./a.out",
            case.display()
        ));
    }
}

#[test]
fn cases_pass_on_aarch64() {
    passes_on("aarch64-linux-gnu", "qemu-aarch64", "-O2 -march=armv8-a+sve");
}

#[test]
fn cases_pass_on_riscv() {
    passes_on(
        "riscv64-linux-gnu",
        "qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0",
        "-O2 -march=rv64gcv",
    );
}

#[test]
fn the_pragma_survives_preprocessing_and_precompiled_headers() {
    let sandbox = Sandbox::with("up.h", UPWARD);
    sandbox.write("main.c", CHECKS_UPWARD);
    sandbox.ok(
        "tailor-cc -E -include up.h main.c -o main.i; tailor-cc -O2 -Werror main.i -lm; ./a.out",
    );
    sandbox.ok("tailor-cc -O2 -x c-header up.h -o up.pch; tailor-cc -O2 -include-pch up.pch main.c -lm; ./a.out");
}

#[test]
fn bad_pragmas_and_missing_library_modes_are_located() {
    let error = |source: &str| {
        Sandbox::with("x.c", source).fails("tailor-cc -fopenmp -fenable-matrix -c x.c")
    };
    assert_matches(
        &error("#pragma STDC FENV_ROUND FE_UP\n"),
        "x.c:1:25: error: expected FE_TONEAREST",
    );
    assert_matches(
        &error("#pragma STDC FENV_ROUND FE_UPWARD 1\n"),
        "x.c:1:35: error: extra tokens",
    );
    let away = "#include <math.h>\n#pragma STDC FENV_ROUND FE_TONEARESTFROMZERO\n";
    assert_matches(
        &error(&format!("{away}double f(double x) {{ return sin(x); }}")),
        "x.c:3:29: error: 'sin' cannot be called",
    );
    let divides = format!("{away}long double f(long double x) {{ return 1 / x; }}");
    assert_matches(&error(&divides), "x.c:3:.*error: .*tonearestaway.*x86_fp80");
    let up = "#pragma STDC FENV_ROUND FE_UPWARD\n";
    assert_matches(
        &error(&format!("{up}double f(_BitInt(200) x) {{ return x; }}")),
        "x.c:2:.*error: .*the type i200",
    );
    let dynamic = error("#pragma STDC FENV_ACCESS ON\ndouble f(_BitInt(200) *x) { return *x; }");
    assert_matches(&dynamic, "x.c:2:.*error: .*the type i200");
    assert!(!dynamic.contains("error in backend"), "{dynamic}");
    for update in [
        "#pragma omp atomic\nx += 0.1f;",
        "#pragma omp atomic read\nx = *(double *)p;",
        "#pragma omp atomic capture\n{ x = *(long *)p; *(long *)p = 0; }",
        "#pragma omp parallel reduction(+ : p[0:2])\np[0] = 0.1f;",
        "#pragma omp parallel reduction(+ : x)\nx += 0.1f;",
    ] {
        assert_matches(
            &error(&format!("{up}void f(float x, float *p) {{\n{update}\n}}")),
            "x.c:3:1: error: this atomic update or reduction cannot round",
        );
    }
    for update in [
        "{\n#pragma STDC FENV_ROUND FE_DOWNWARD\nx += p[i]; }",
        "\n\nx = tailor_add_up(x, p[i]);",
        "\n\nx = tailor_fma_up(p[i], p[i], x);",
    ] {
        assert_matches(
            &error(&format!(
                "#include <tailor/rounding.h>\nvoid f(float x, float *p) {{\n\
                 #pragma omp parallel for reduction(+ : x)\nfor (int i = 0; i < 9; i++) {update}\n}}"
            )),
            "x.c:6:3: error: this update rounds in a constant mode, but its reduction clause",
        );
    }
    assert_matches(
        &error(&format!("{up}double f(x) float x; {{ return x; }}")),
        "x.c:2:19: error: this parameter is passed as a double",
    );
    assert_matches(
        &error(&format!("{up}void f(_Atomic int *p, float x) {{ *p += x; }}")),
        "x.c:2:38: error: this update of an atomic integer cannot round",
    );
    let in_clones = error(
        "#pragma STDC FENV_ROUND FE_TONEARESTFROMZERO
         __attribute__((clone)) double f(__int128 x) { return x; }",
    );
    let mut refusals = in_clones.lines().filter(|line| line.contains("i128 is too wide"));
    assert!(refusals.clone().count() > 0 && refusals.all(|line| line.starts_with("x.c:2:")));
    let matrix = "typedef float square __attribute__((matrix_type(2, 2)));";
    assert_matches(
        &error(&format!("{up}{matrix}\nsquare f(square a) {{ return a * 3 + a * a; }}")),
        "x.c:3:39: error: a product of matrices cannot round",
    );
}

#[test]
fn undeclared_access_to_the_environment_warns() {
    let body = "int f(void) { fesetround(FE_UPWARD);\nfesetround(FE_TONEAREST);\nreturn fetestexcept(FE_INEXACT); }";
    let sandbox = Sandbox::with("x.c", format!("#include <fenv.h>\n{body}"));
    sandbox.write("declared.c", format!("#include <fenv.h>\n#pragma STDC FENV_ACCESS ON\n{body}"));
    let warnings = |arguments: &str| sandbox.ok(&format!("tailor-cc -c {arguments} 2>&1"));
    assert_matches(
        &warnings("x.c"),
        "(?s)x.c:2:15: warning: 'fesetround'.*x.c:4:8: warning: 'fetestexcept'.*2 warnings",
    );
    assert_lacks(&warnings("x.c -frounding-math"), "'fesetround'");
    assert_lacks(&warnings("x.c -ftrapping-math"), "'fetestexcept'");
    for quiet in ["declared.c", "x.c -ffp-model=strict", "x.c -w", "x.c -Wno-fenv-access"] {
        assert_eq!(warnings(quiet), "", "{quiet}");
    }
}

#[test]
fn the_example_encloses_pi() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "tailor-cc -O2 -Wall -Werror '{}' -lm",
        checkout("examples/interval.c").display()
    ));
    for level in sandbox.levels() {
        assert_eq!(
            sandbox.ok(&format!("TAILOR_CPU={level} ./a.out")),
            "3.1415926535893 <= pi <= 3.1415926535903\n"
        );
    }
}

#[test]
fn boost_intervals_give_right_enclosures() {
    let sandbox = Sandbox::new();
    let source = checkout("bench/fp/boost_interval.cpp");
    let report =
        sandbox.ok(&format!("tailor-c++ -O2 -frounding-math '{}'; ./a.out", source.display()));
    assert_matches(&report, r"^(Boost/\S+ \S+ 0{16}\n){2}$");
}

#[test]
fn library_code_that_the_pragma_does_not_reach_warns() {
    let source = "#include <algorithm>
#include <complex>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <valarray>
#include <vector>
#pragma STDC FENV_ROUND FE_UPWARD
auto a(std::complex<double> x) { return x * x; }
auto b(std::vector<double> &v) { return std::accumulate(v.begin(), v.end(), 0.0); }
std::valarray<double> c(std::valarray<double> &v) { return v + v; }
auto d(double x) { return std::lerp(x, 1.0, 0.3); }
auto e(std::vector<double> &v) { return std::accumulate(v.begin(), v.end(), 0.0, [](auto s, auto x) { return s + x; }); }
auto f(std::vector<double> &v) { v.push_back(1); std::sort(v.begin(), v.end()); return std::max(v[0], std::sqrt(v[1])); }
auto g(std::unordered_map<int, double> &m, std::complex<double> x) { return m[1] + x.real(); }
auto h(double x) { return std::optional<float>(x); }
auto i(long n) { return std::tuple<double>(n); }
";
    let sandbox = Sandbox::with("x.cpp", source);
    for library in ["libstdc++", "libc++"] {
        let command =
            format!("tailor-c++ -std=c++20 -stdlib={library} -Werror -fsyntax-only x.cpp");
        let lines =
            sandbox.ok(&format!("{command} 2>&1 | grep 'Wfenv-round' | cut -d: -f2 | sort -nu"));
        assert_eq!(lines, "9\n10\n11\n12\n16\n17\n", "{library}");
        assert_eq!(sandbox.ok(&format!("{command} -Wno-fenv-round 2>&1")), "");
    }
}

#[test]
fn the_header_refuses_an_operand_that_it_would_have_to_round() {
    for call in ["tailor_add_up(n, 0.5)", "tailor_sqrt_down(n)", "tailor_fma_up(0.5, 2, n + 0.0L)"]
    {
        let source =
            format!("#include <tailor/rounding.h>\ndouble f(long n) {{ return {call}; }}\n");
        for language in ["c", "c++"] {
            let error =
                Sandbox::with("x.c", &source).fails(&format!("tailor-cc -x {language} -c x.c"));
            assert_matches(&error, "a double may not hold this operand");
            assert_matches(&error, "x.c:2:");
        }
    }
}

#[test]
fn what_cannot_be_a_constant_or_a_tail_call_is_located() {
    let up = "#include <emmintrin.h>\n#include <math.h>\n#pragma STDC FENV_ROUND FE_UPWARD\n";
    let error =
        |source: &str| Sandbox::with("x.cpp", format!("{up}{source}")).fails("tailor-c++ -c x.cpp");
    assert_matches(
        &error("constexpr __m128d third = _mm_div_pd(_mm_set1_pd(1), _mm_set1_pd(3));"),
        "x.cpp:4:19: error: this constant needs a SIMD intrinsic",
    );
    assert_matches(
        &error("double f(double x) { [[clang::musttail]] return exp(x); }"),
        "x.cpp:4:49: error: .*cannot be a tail call",
    );
}

#[test]
fn a_remark_points_at_what_switches_in_each_iteration() {
    let source = "#include <tailor/rounding.h>
double chained(const double *a, int n) {
  double s = 0;
  for (int i = 0; i < n; i++)
    s = tailor_add_up(a[i],
                      s * 0.3);
  return s;
}
void staged(double *o, const double *a, int n) {
  for (int i = 0; i < n; i++) o[i] = tailor_add_up(a[i], a[i] * 0.3);
}
void exact(double *o, int n) {
  for (int i = 0; i < n; i++) o[i] = tailor_div_up(o[i], i / 8.0);
}
";
    let remarks = Sandbox::with("x.c", source)
        .ok("tailor-cc -O2 -c x.c -Rpass-missed=tailor 2>&1 | grep 'rounding modes'");
    assert_matches(
        &remarks,
        "^x.c:6:25: remark: the loop switches .* needs the dynamic mode[^\n]*\n$",
    );
}

#[test]
fn the_header_needs_no_writable_cache() {
    let source =
        "#include <tailor/rounding.h>\nint main(void) { return tailor_add_up(1, 1e-30) == 1; }";
    Sandbox::with("x.c", source).ok("XDG_CACHE_HOME=/dev/null tailor-cc x.c; ./a.out");
}

#[test]
fn a_reduction_that_may_lose_a_bound_warns() {
    let source = "#include <tailor/rounding.h>
static void add(double &sum, double term) { sum = tailor_add_up(sum, term); }
#pragma omp declare reduction(up : double : omp_out = tailor_add_up(omp_out, omp_in))
#pragma omp declare reduction(near : double : omp_out += omp_in)
void f(double s, double *a) {
#pragma omp parallel reduction(+ : s)
  add(s, *a);
#pragma omp parallel reduction(near : s)
  { double next = tailor_add_up(s, *a); s = next; }
#pragma omp parallel reduction(up : s)
  add(s, *a);
#pragma omp parallel reduction(+ : s)
  s += tailor_mul_up(*a, *a);
  void later(double &), (*const pointer)(double &) = later;
#pragma omp parallel reduction(+ : s)
  pointer(s);
}
void later(double &sum) { add(sum, 1); }";
    let warnings = "tailor-c++ -fopenmp -fsyntax-only x.cpp 2>&1 | grep Wfenv-round | cut -d: -f2";
    assert_eq!(Sandbox::with("x.cpp", source).ok(warnings), "7\n9\n16\n");
}
