//! Symbols as people write them, from C++, Rust and Fortran.

use cpp_demangle::{DemangleOptions, Symbol};

use crate::arch::Isa;
use crate::target::DEFAULT;

fn demangled(symbol: &str, options: DemangleOptions) -> String {
    // LLVM puts this byte before a name that `asm("...")` gave.
    let symbol = symbol.trim_start_matches('\x01');
    let from_rust = || {
        rustc_demangle::try_demangle(symbol)
            .ok()
            .filter(|_| is_rust(symbol))
            .map(|name| format!("{name:#}"))
    };
    let from_cxx =
        || symbol.starts_with("_Z").then(|| Symbol::new(symbol).ok()?.demangle(&options).ok())?;
    from_rust()
        .or_else(from_cxx)
        .or_else(|| from_fortran(symbol))
        .unwrap_or_else(|| symbol.to_owned())
}

/// Flang writes names in lower case, each after a capital: a module's M or S, a host's F, a procedure's P.
fn from_fortran(symbol: &str) -> Option<String> {
    let (name, suffixes) = symbol.split_at(symbol.find('.').unwrap_or(symbol.len()));
    let scoped =
        name.strip_prefix("_Q").filter(|it| it.starts_with(['M', 'F', 'P']) && it.contains('P'))?;
    let parts: Vec<_> = scoped.split(['M', 'S', 'F', 'P']).filter(|it| !it.is_empty()).collect();
    (!parts.concat().contains(char::is_uppercase)).then(|| parts.join("::") + suffixes)
}

/// Rust's older scheme is C++'s, with a hash as the last part of the path.
pub fn is_rust(symbol: &str) -> bool {
    let is_hash = |(_, rest): (&str, &str)| rest.as_bytes().get(16) == Some(&b'E');
    symbol.starts_with("_R") || symbol.rsplit_once("17h").is_some_and(is_hash)
}

/// A function's qualified name, without its parameters.
pub fn qualified(symbol: &str) -> String {
    demangled(symbol, DemangleOptions::new().no_params().no_return_type())
}

/// A function's qualified name and, where the symbol holds them, its parameters.
pub fn signature(symbol: &str) -> String {
    demangled(symbol, DemangleOptions::new().no_return_type())
}

/// The symbol of a function's loop. In C++ it is that of a local function: a debugger takes
/// anything that starts with the name and a parenthesis for the function itself.
pub fn of_loop(symbol: &str, number: usize) -> String {
    let (mangled, suffixes) = symbol.split_at(symbol.find('.').unwrap_or(symbol.len()));
    let part = format!("loop{number}");
    match mangled.strip_prefix("_Z").filter(|_| !is_rust(symbol)) {
        Some(encoding) => format!("_ZZ{encoding}E{}{part}v{suffixes}", part.len()),
        None => format!("{symbol}.{part}"),
    }
}

/// Whether one of the names is the symbol itself, or the end of its qualified name.
/// Template arguments and parameters may be left out.
pub fn is_named(names: &[String], symbol: &str) -> bool {
    if names.is_empty() {
        return false;
    }
    let qualified = qualified(symbol);
    let spellings =
        [without_arguments(&qualified), qualified, signature(symbol), symbol.to_owned()]
            .map(|text| text.replace(' ', ""));
    names.iter().map(|name| name.replace(' ', "")).any(|name| {
        let mut scopes = spellings.iter().filter_map(|spelling| spelling.strip_suffix(&name));
        scopes.any(|scope| scope.is_empty() || scope.ends_with("::"))
    })
}

/// Drops template arguments and ABI tags.
pub fn without_arguments(name: &str) -> String {
    let mut depth = 0_u32;
    let is_outside = |&c: &char| {
        depth += u32::from(matches!(c, '<' | '['));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(matches!(c, '>' | ']').into());
        is_outside
    };
    name.chars().filter(is_outside).collect()
}

/// How the symbols end that clang gives to the versions of a `target_clones` list, where a file
/// that only calls the function refers to them.
pub fn clang_suffixes(isa: Isa, list: &str) -> Vec<String> {
    let named = list.split(',').map(str::trim).filter(|&item| item != DEFAULT);
    if isa.is_x86() {
        let names = named.map(|item| item.replace("arch=", "arch_")).chain([DEFAULT.to_owned()]);
        return names.enumerate().map(|(index, name)| format!("{name}.{index}")).collect();
    }
    if !isa.is_riscv() {
        return Vec::new();
    }
    let suffix = |target: &str| {
        let features = target.split(';').find_map(|part| part.strip_prefix('+'))?;
        let mut names: Vec<_> = features.split('+').collect();
        names.sort_unstable();
        Some(format!("_{}", names.join("_")))
    };
    // Commas part both the targets and the extensions of one.
    let joined = named.collect::<String>();
    joined.split("arch=").filter_map(suffix).chain([DEFAULT.to_owned()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_named_after_its_function() {
        assert_eq!(of_loop("blur", 12), "blur.loop12");
        assert_eq!(signature(&of_loop("_ZN3geo4blurEPf", 12)), "geo::blur(float*)::loop12()");
        assert_eq!(of_loop("_ZL1fv.__uniq.7", 1), "_ZZL1fvE5loop1v.__uniq.7");
        assert_eq!(of_loop("_ZN1a17h0123456789abcdefE", 1), "_ZN1a17h0123456789abcdefE.loop1");
        let with_dots = "_ZN4a..b17h0123456789abcdefE.llvm.7";
        assert_eq!(of_loop(with_dots, 1), format!("{with_dots}.loop1"));
    }

    #[test]
    fn clangs_versions_are_numbered_or_spelled() {
        let x86 = clang_suffixes(Isa::X86_64, "sse4.2,default, arch=x86-64-v3");
        assert_eq!(x86, ["sse4.2.0", "arch_x86-64-v3.1", "default.2"]);
        let riscv = clang_suffixes(Isa::RiscV64, "arch=+zbc,+zbb;priority=2,arch=+v,default");
        assert_eq!(riscv, ["_zbb_zbc", "_v", "default"]);
    }

    #[test]
    fn each_language_reads_as_it_is_written() {
        assert_eq!(signature("_ZN3geo4areaEi"), "geo::area(int)");
        assert_eq!(qualified("_ZN3geo4areaEi"), "geo::area");
        assert_eq!(signature("_ZN3geo4area17h0123456789abcdefE.llvm.123"), "geo::area");
        assert_eq!(signature("\x01area"), "area");
        assert_eq!(signature("_QMgeoFareaPside.loop1"), "geo::area::side.loop1");
    }
}
