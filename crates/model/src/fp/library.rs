//! What the C library's functions do with the floating-point environment.

use super::{Fixed, FunctionEnv, Op};

/// The functions of `<math.h>` and `<complex.h>` whose result the rounding mode can change, without a type suffix.
const ROUNDING_MATH: &str = "acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 expm1 \
    log log10 log1p log2 ldexp scalbn scalbln cbrt hypot pow sqrt erf erfc lgamma tgamma \
    rint nearbyint lrint llrint fdim fma \
    cacos casin catan ccos csin ctan cacosh casinh catanh ccosh csinh ctanh cexp clog cabs cpow csqrt carg";

/// Those that C23 adds.
const NEWER_MATH: &str = "acospi asinpi atanpi atan2pi cospi sinpi tanpi exp10 exp10m1 exp2m1 log10p1 log2p1 logp1 \
    compoundn pown powr rootn rsqrt fadd dadd fsub dsub fmul dmul fdiv ddiv ffma dfma fsqrt dsqrt";

/// Those that POSIX and the C libraries add.
const EXTRA_MATH: &str = "j0 j1 jn y0 y1 yn gamma sincos pow10 scalb clog10";

/// The functions of `<math.h>` whose result is exact.
const EXACT_MATH: &str = "ceil floor trunc round roundeven lround llround fabs copysign fmax fmin fmod remainder \
    remquo frexp ilogb logb modf nextafter nexttoward nextup nextdown";

/// The conversions between numbers and text.
const CONVERSIONS: &str = "atof strtod strtof strtold strfromd strfromf strfroml wcstod wcstof wcstold \
    printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf \
    wprintf fwprintf swprintf vwprintf vfwprintf vswprintf \
    scanf fscanf sscanf vscanf vfscanf vsscanf wscanf fwscanf swscanf vwscanf vfwscanf vswscanf";

/// Those that POSIX and the C libraries add. `err` and `error` are left out: they run exit handlers.
const EXTRA_CONVERSIONS: &str = "asprintf vasprintf dprintf vdprintf obstack_printf obstack_vprintf \
    syslog vsyslog warn warnx vwarn vwarnx strfmon ecvt fcvt gcvt qecvt qfcvt qgcvt \
    strtoflt128 quadmath_snprintf";

/// The types that end the name of a function, and start that of one which narrows.
const INTERCHANGE_TYPES: [&str; 6] = ["f16", "f32", "f64", "f128", "f32x", "f64x"];

/// The helpers that clang calls for complex multiplication and division.
const COMPLEX_HELPERS: &str =
    "__mulhc3 __mulsc3 __muldc3 __mulxc3 __multc3 __divhc3 __divsc3 __divdc3 __divxc3 __divtc3";

fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|each| each == name)
}

fn stems(name: &str) -> impl Iterator<Item = &str> {
    ["", "f", "l"]
        .into_iter()
        .chain(INTERCHANGE_TYPES)
        .filter_map(|suffix| name.strip_suffix(suffix))
}

fn lists_math(list: &str, name: &str) -> bool {
    stems(name).any(|stem| lists(list, stem))
}

/// `_FORTIFY_SOURCE` turns `printf` into `__printf_chk`.
fn unchecked(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk")).unwrap_or(name)
}

/// What a function of the library does with the rounding mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ExactMath,
    RoundingMath,
    /// It converts between numbers and text.
    Conversion,
}

/// What the library's function of this name does. Unless the system declares it, the name must be one that C has long
/// reserved: programs have their own `fadd` and `gamma`.
pub fn kind(name: &str, is_systems: bool) -> Option<Kind> {
    let name = unchecked(name);
    if lists_math(EXACT_MATH, name) {
        return Some(Kind::ExactMath);
    }
    // The forms that take a locale, or a place for what is otherwise global.
    let plain = ["_l", "_r", "_s"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    let narrows = |stem: &str| {
        let mut operations = INTERCHANGE_TYPES.iter().filter_map(|ty| stem.strip_prefix(ty));
        operations.any(|operation| lists("add sub mul div fma sqrt", operation))
    };
    let is_extra_math = || {
        let mut stems = stems(plain).chain(plain.strip_suffix('q'));
        stems.any(|stem| {
            narrows(stem)
                || [ROUNDING_MATH, NEWER_MATH, EXTRA_MATH].iter().any(|list| lists(list, stem))
        })
    };
    let is_extra_conversion = || {
        lists(CONVERSIONS, plain)
            || lists(EXTRA_CONVERSIONS, plain)
            || INTERCHANGE_TYPES
                .iter()
                .filter_map(|ty| plain.strip_suffix(ty))
                .any(|stem| lists("strto wcsto strfrom", stem))
    };
    if lists_math(ROUNDING_MATH, name) || (is_systems && is_extra_math()) {
        Some(Kind::RoundingMath)
    } else {
        (lists(CONVERSIONS, name) || (is_systems && is_extra_conversion()))
            .then_some(Kind::Conversion)
    }
}

/// Whether the function is one of `<math.h>` or `<complex.h>` that rounds.
fn is_math(name: &str) -> bool {
    lists_math(ROUNDING_MATH, name) || lists_math(NEWER_MATH, name)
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

pub fn is_power(name: &str) -> bool {
    lists_math("pow", name)
}

pub fn is_complex_helper(name: &str) -> bool {
    lists(COMPLEX_HELPERS, name)
}

/// Whether the function is known to leave the modes as it found them.
pub fn keeps_modes(name: &str) -> bool {
    let readers = "fegetround fegetenv fegetmode fetestexcept fegetexceptflag";
    is_math(name)
        || lists(CONVERSIONS, unchecked(name))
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
    fn the_library_is_known_by_its_names() {
        let table = [
            (
                Some(Kind::RoundingMath),
                "sqrt sqrtf erf erff fmal sqrtf64x",
                "fadd j0f lgammaf_r f32addf64 sinq",
            ),
            (
                Some(Kind::Conversion),
                "strtod __snprintf_chk vsscanf",
                "asprintf __dprintf_chk strtof128 strtod_l",
            ),
            (Some(Kind::ExactMath), "floor fmaxl", ""),
            (None, "fegetround er puts printfl err strtoul", ""),
        ];
        for (expected, reserved, systems) in table {
            for name in reserved.split_whitespace() {
                assert_eq!([false, true].map(|system| kind(name, system)), [expected; 2], "{name}");
            }
            for name in systems.split_whitespace() {
                assert_eq!(
                    [false, true].map(|system| kind(name, system)),
                    [None, expected],
                    "{name}"
                );
            }
        }
        assert_eq!(kind("strtol", true), None);
    }
}
