//! Function names as people write them.

use cpp_demangle::{DemangleOptions, Symbol};
use tailor_llvm::Function;

fn demangled(symbol: &str, options: DemangleOptions) -> Option<String> {
    symbol.starts_with("_Z").then(|| Symbol::new(symbol).ok()?.demangle(&options).ok())?
}

fn symbol(function: Function) -> String {
    // LLVM puts this byte before a name that `asm("...")` gave.
    function.name().trim_start_matches('\x01').to_owned()
}

/// A function's qualified name, without its parameters.
pub fn readable(function: Function) -> String {
    let symbol = symbol(function);
    demangled(&symbol, DemangleOptions::new().no_params().no_return_type()).unwrap_or(symbol)
}

/// Whether one of the names is the function's symbol, or the end of its qualified name.
/// Template arguments and parameters may be left out.
pub fn is_named(names: &[String], function: Function) -> bool {
    if names.is_empty() {
        return false;
    }
    let (symbol, qualified) = (symbol(function), readable(function));
    let signature = demangled(&symbol, DemangleOptions::new().no_return_type()).unwrap_or_default();
    let spellings = [without_arguments(&qualified), qualified, signature, symbol]
        .map(|text| text.replace(' ', ""));
    names.iter().map(|name| name.replace(' ', "")).any(|name| {
        let mut scopes = spellings.iter().filter_map(|spelling| spelling.strip_suffix(&name));
        scopes.any(|scope| scope.is_empty() || scope.ends_with("::"))
    })
}

/// Drops template arguments and ABI tags.
fn without_arguments(name: &str) -> String {
    let mut depth = 0_u32;
    let is_outside = |&c: &char| {
        depth += u32::from(matches!(c, '<' | '['));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(matches!(c, '>' | ']').into());
        is_outside
    };
    name.chars().filter(is_outside).collect()
}
