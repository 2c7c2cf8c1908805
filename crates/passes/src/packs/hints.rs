//! Tells a pack's author why a lowering does not fit, and what would.

use tailor_llvm::{Module, Type, is_intrinsic};
use tailor_model::packs::Pack;

/// No intrinsic that a builtin could stand for has more trailing constants.
const MAX_CONSTANTS: u32 = 4;

/// Why an intrinsic cannot be called with these types.
pub fn for_intrinsic<'m>(
    scratch: Module<'m>,
    name: &str,
    result: Type<'m>,
    parameters: &[Type<'m>],
) -> String {
    let fits =
        |types: &[Type<'m>]| scratch.intrinsic_of_type(name, result.function(types)).is_some();
    let lacking = (1..=MAX_CONSTANTS).flat_map(constants).find(|widths| {
        let more = widths.iter().map(|&bits| scratch.int(bits));
        fits(&parameters.iter().copied().chain(more).collect::<Vec<_>>())
    });
    if let Some(widths) = lacking {
        let values: Vec<_> =
            widths.iter().map(|&bits| if bits == 1 { "false" } else { "0" }).collect();
        return format!(
            "it takes more arguments, which 'constants' can give, as in [{}]",
            values.join(", ")
        );
    }
    // LLVM accepts a suffix only on the name of an overloaded intrinsic.
    let is_overloaded = is_intrinsic(&format!("{name}.p0"));
    let only = (!is_overloaded).then(|| scratch.intrinsic(name, &[])).flatten();
    let cause = match only {
        Some(only) => format!("its type is '{}'", only.signature()),
        None if (0..parameters.len()).any(|count| fits(&parameters[..count])) => {
            "it takes fewer arguments".to_owned()
        }
        None => "it has no overload for these types".to_owned(),
    };
    format!("{cause}. Change the signature, or convert in a function that 'source' names")
}

/// Each sequence of so many `i1` and `i32`, by their widths.
fn constants(count: u32) -> impl Iterator<Item = Vec<u32>> {
    let widths =
        move |choice: u32| (0..count).map(move |at| [1, 32][usize::from(choice >> at & 1 == 1)]);
    (0..1 << count).map(move |choice| widths(choice).collect())
}

/// A note to follow clang's complaints about a source, if they have a well-known cause.
pub fn for_source(pack: &Pack, complaints: &str) -> String {
    let header = &pack.header;
    let has = |causes: &[&str]| causes.iter().any(|cause| complaints.contains(cause));
    if has(&["unknown type name", "undeclared"]) {
        format!(
            "\nnote: a source is compiled on its own. To use what {header} declares, \
             add #include \"{header}\", and define each builtin __attribute__((overloadable))"
        )
    } else if has(&["file not found"]) {
        "\nnote: a source is compiled without the program's -I flags. \
         It finds \"headers\" beside itself and in the pack's folder, and <headers> among the system's"
            .to_owned()
    } else {
        String::new()
    }
}
