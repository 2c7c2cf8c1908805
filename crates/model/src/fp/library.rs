//! What the C library's functions do with the floating-point environment.

use super::{Fixed, FunctionEnv, Op};

/// The functions of `<math.h>` and `<complex.h>` whose result the rounding mode can change, without a type suffix.
const ROUNDING_MATH: &str = "acos asin atan atan2 cos sin tan acospi asinpi atanpi atan2pi cospi sinpi tanpi \
    acosh asinh atanh cosh sinh tanh exp exp10 exp10m1 exp2 exp2m1 expm1 log log10 log10p1 log1p log2 log2p1 logp1 \
    ldexp scalbn scalbln cbrt compoundn hypot pow pown powr rootn rsqrt sqrt erf erfc lgamma tgamma \
    rint nearbyint lrint llrint fdim fma fadd dadd fsub dsub fmul dmul fdiv ddiv ffma dfma fsqrt dsqrt \
    cacos casin catan ccos csin ctan cacosh casinh catanh ccosh csinh ctanh cexp clog cabs cpow csqrt carg";

/// The functions of `<math.h>` whose result is exact.
const EXACT_MATH: &str = "ceil floor trunc round roundeven lround llround fabs copysign fmax fmin fmod remainder \
    remquo frexp ilogb logb modf nextafter nexttoward nextup nextdown";

/// The conversions between numbers and text.
const CONVERSIONS: &str = "atof strtod strtof strtold strfromd strfromf strfroml wcstod wcstof wcstold \
    printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf \
    wprintf fwprintf swprintf vwprintf vfwprintf vswprintf \
    scanf fscanf sscanf vscanf vfscanf vsscanf wscanf fwscanf swscanf vwscanf vfwscanf vswscanf";

/// The helpers that clang calls for complex multiplication and division.
const COMPLEX_HELPERS: &str =
    "__mulhc3 __mulsc3 __muldc3 __mulxc3 __multc3 __divhc3 __divsc3 __divdc3 __divxc3 __divtc3";

fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|each| each == name)
}

fn lists_math(list: &str, name: &str) -> bool {
    let suffixes = ["", "f", "l", "f16", "f32", "f64", "f128", "f32x", "f64x"];
    suffixes.iter().filter_map(|suffix| name.strip_suffix(suffix)).any(|stem| lists(list, stem))
}

/// Whether a constant rounding mode governs a call of this function, by C23 7.6.2.
pub fn follows_constant_mode(name: &str) -> bool {
    // `_FORTIFY_SOURCE` turns `printf` into `__printf_chk`.
    let unchecked =
        name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk")).unwrap_or(name);
    lists_math(ROUNDING_MATH, name) || lists(CONVERSIONS, unchecked)
}

/// Whether the function is one of `<math.h>` or `<complex.h>` that rounds.
pub fn is_math(name: &str) -> bool {
    lists_math(ROUNDING_MATH, name)
}

/// Whether the function, given no pointer, touches no memory but `errno`.
pub fn touches_only_errno(name: &str) -> bool {
    (is_math(name) || lists_math(EXACT_MATH, name)) && !lists_math("lgamma", name)
}

/// Whether C99 has a function of this name that LLVM's table of the library lacks.
pub fn is_beyond_llvm(name: &str) -> bool {
    lists_math("erfc fma lrint llrint lround llround", name)
}

/// The operation that a library function computes, if the compiler can do it in any mode by itself.
pub fn operation(name: &str) -> Option<Op> {
    [Op::Sqrt, Op::Fma, Op::Rint, Op::NearbyInt, Op::LRint, Op::LLRint]
        .into_iter()
        .find(|op| lists_math(&op.to_string(), name))
}

pub fn is_complex_helper(name: &str) -> bool {
    lists(COMPLEX_HELPERS, name)
}

/// Whether the function is known to leave the modes as it found them.
pub fn keeps_modes(name: &str) -> bool {
    let readers = "fegetround fegetenv fegetmode fetestexcept fegetexceptflag";
    follows_constant_mode(name)
        || lists_math(EXACT_MATH, name)
        || is_complex_helper(name)
        || lists(readers, name)
        || lists("feclearexcept feraiseexcept fesetexcept fesetexceptflag", name)
}

/// The environment that a function has at best if it calls the function or intrinsic of this name.
pub fn implied_env(name: &str) -> FunctionEnv {
    match name {
        "fesetround" | "llvm.set.rounding" => {
            FunctionEnv { rounding: Fixed::No, ..FunctionEnv::DEFAULT }
        }
        "fetestexcept" | "fegetexceptflag" | "llvm.aarch64.get.fpsr" => {
            FunctionEnv { status_read: true, ..FunctionEnv::DEFAULT }
        }
        "fesetenv"
        | "feupdateenv"
        | "feholdexcept"
        | "fesetmode"
        | "feenableexcept"
        | "fedisableexcept"
        | "llvm.reset.fpenv"
        | "llvm.reset.fpmode"
        | "llvm.x86.sse.ldmxcsr"
        | "llvm.aarch64.set.fpcr" => FunctionEnv::CHANGING,
        _ if name.starts_with("llvm.set.fpenv") || name.starts_with("llvm.set.fpmode") => {
            FunctionEnv::CHANGING
        }
        _ => FunctionEnv::DEFAULT,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constant_modes_govern_the_listed_functions_only() {
        for name in ["sqrt", "sqrtf", "erf", "erff", "fmal", "strtod", "__snprintf_chk", "vsscanf"]
        {
            assert!(follows_constant_mode(name), "{name}");
        }
        for name in ["fegetround", "floor", "strtol", "er", "puts", "printfl"] {
            assert!(!follows_constant_mode(name), "{name}");
        }
    }
}
