//! Seeded loops that mix rounding modes, against clang's unoptimized code between calls of `fesetround`.
//! `TAILOR_MIXED_ROUNDS` asks for more of them.

use super::random::{Random, setting};
use crate::support::Sandbox;

const LOOPS: usize = 24;

const PRELUDE: &str = r#"#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#ifdef __TAILOR__
#define TEXT(x) #x
#define IN(mode, step) { _Pragma(TEXT(STDC FENV_ROUND FE_##mode)) step; }
#define REAL double
#else
#define IN(mode, step) { fesetround(FE_##mode); step; fesetround(FE_TONEAREST); }
#define REAL volatile double
#endif
static double data[6000];
static void try(int number, void loop(double *, const double *, int)) {
  static const int lengths[] = {0, 1, 5, 512, 513, 1100}, offsets[] = {-1, 0, 2, 3000};
  unsigned long sum = 0, bits;
  for (int run = 0; run < 24; run++) {
    for (int i = 0; i < 6000; i++) data[i] = (i * 7919 % 1009 - 300) / (i % 5 ? 97.0 : 4.0);
    loop(data + 8, data + 8 + offsets[run / 6], lengths[run % 6]);
    for (int i = 0; i < 6000; i++)
      memcpy(&bits, &data[i], 8), sum = (sum << 5 | sum >> 59) * 3 + (isnan(data[i]) ? 1 : bits);
  }
  printf("loop%d %lx\n", number, sum);
}
"#;

/// `s`, `t` and `u` go from one iteration to the next, and are read after the loop.
fn body(random: &mut Random) -> String {
    let mut values = ["a[i]", "a[i + 1]", "a[i]", "s", "0.1", "2.0"].map(str::to_owned).to_vec();
    let mut text = String::new();
    for step in 0..3 + random.below(6) {
        let mut value =
            || values[values.len() - 1 - random.below(values.len()) / 2 * random.below(3)].clone();
        let (left, right) = (value(), values[random.below(values.len())].clone());
        let expression = match random.pick(&["+", "+", "-", "*", "/", "sqrt", "int"]) {
            "sqrt" => format!("sqrt(fabs(v{step}))"),
            "int" => "(double)(i - 7)".to_owned(),
            sign => format!("v{step} {sign} w{step}"),
        };
        let mode = random.pick(&["UPWARD", "DOWNWARD", "TOWARDZERO", "", "", ""]);
        let result = random.pick(&["", "", "", "", "s", "t"]);
        let (left, name) = if result.is_empty() {
            (&*left, format!("v{step}"))
        } else {
            (result, result.to_owned())
        };
        let mut statement = format!("{name} = {expression};");
        if !mode.is_empty() {
            statement = format!("IN({mode}, {statement})");
        }
        let condition = if random.one_in(6) { "if (a[i] > 1) " } else { "" };
        text += &format!("    REAL v{step} = {left}, w{step} = {right}; {condition}{statement}\n");
        text += &match random.below(8) {
            0 => format!("    u = {name};\n"),
            1 => format!("    o[i + 1500] = {name};\n"),
            _ => String::new(),
        };
        values.push(name);
    }
    let condition = if random.one_in(4) { "if (i % 3) " } else { "" };
    text + &format!("    {condition}o[i] = {};\n", values[values.len() - 1 - random.below(3)])
}

fn program(random: &mut Random) -> String {
    let mut text = PRELUDE.to_owned();
    for number in 0..LOOPS {
        text += &format!(
            "void loop{number}(double *o, const double *a, int n) {{\n  REAL s = 0.3, t = 1, u = 2;\n  \
             for (int i = 0; i < n; i++) {{\n{}  }}\n  o[2900] = s, o[2901] = t, o[2902] = u;\n}}\n",
            body(random)
        );
    }
    let calls = (0..LOOPS).fold(String::new(), |all, n| all + &format!("  try({n}, loop{n});\n"));
    text + "int main(void) {\n" + &calls + "}\n"
}

#[test]
fn mixed_loops_give_the_bits_of_unoptimized_code() {
    for seed in 0..setting("TAILOR_MIXED_ROUNDS", 3) {
        let mut random = Random(seed);
        let sandbox = Sandbox::with("x.c", program(&mut random));
        let expected =
            sandbox.ok("clang-22 -O0 -frounding-math -ffp-contract=off x.c -lm && ./a.out");
        let flags =
            random.pick(&["-O1", "-O2", "-O3 -frounding-math", "-O2 -flto=thin -fuse-ld=lld"]);
        sandbox.ok(&format!("tailor-cc {flags} -fno-math-errno x.c -lm"));
        for level in sandbox.levels() {
            let found = sandbox.ok(&format!("TAILOR_CPU={level} ./a.out"));
            assert_eq!(found, expected, "seed {seed}, {flags}, {level}");
        }
    }
}
