//! Completes a pipeline's text, so that LLVM's passes do to operations with an `fpenv` what their names promise.

/// For some of LLVM's passes: ours that go before, and after, the top-level element that holds one.
const COMPANIONS: [(&[&str], &str, &str); 6] = [
    (
        &["instcombine", "reassociate"],
        "function(tailor-fp-algebra,tailor-fp-protect)",
        "function(tailor-fp-simplify,tailor-fp-algebra)",
    ),
    (
        &["instsimplify", "sccp", "ipsccp", "dce", "adce", "bdce"],
        "",
        "function(tailor-fp-simplify)",
    ),
    (&["early-cse", "gvn", "newgvn"], "", "function(tailor-fp-simplify,tailor-fp-merge)"),
    (&["licm", "lnicm"], "", "function(tailor-fp-hoist)"),
    (&["function-attrs", "attributor", "attributor-light"], "", "tailor-fp-attrs"),
    (&["loop-vectorize", "slp-vectorizer"], "function(tailor-fp-widen)", ""),
];

const INLINERS: [&str; 5] =
    ["inline", "always-inline", "module-inline", "inliner-wrapper", "partial-inliner"];
const MODULE_ANALYSES: [&str; 6] =
    ["all", "callgraph", "globals-aa", "lcg", "module-summary", "profile-summary"];
const SETTLE: &str = "function(tailor-fp-settle)";

/// Our passes that work on one function. LLVM finds a plugin's only inside `function(...)`.
const ON_FUNCTIONS: [&str; 9] =
    ["settle", "infer", "simplify", "merge", "hoist", "widen", "interleave", "algebra", "protect"];

/// The name that starts a piece of a pipeline.
fn name(piece: &str) -> &str {
    piece.split(['<', '(', ')', ',']).next().unwrap_or_default()
}

/// Splits after each `(`, `)` or `,` that is not among a pass's parameters, where `wanted` agrees given the nesting.
fn split(text: &str, wanted: impl Fn(char, i32) -> bool) -> Vec<&str> {
    let (mut angles, mut depth) = (0, 0);
    let ends_piece = |c: char| {
        match c {
            '<' => angles += 1,
            '>' => angles -= 1,
            '(' if angles == 0 => depth += 1,
            ')' if angles == 0 => depth -= 1,
            _ => {}
        }
        angles == 0 && "(),".contains(c) && wanted(c, depth)
    };
    text.split_inclusive(ends_piece).collect()
}

/// One top-level element, as elements of a module pipeline.
fn element(text: &str) -> Vec<String> {
    let pieces = split(text, |_, _| true);
    let settled = pieces.iter().map(|&piece| {
        let pass = piece.trim_end_matches([',', ')']);
        if INLINERS.contains(&name(piece)) {
            format!("{pass},{SETTLE}{}", &piece[pass.len()..])
        } else {
            piece.to_owned()
        }
    });
    let text: String = settled.collect();
    let nested = match name(&text) {
        "licm" | "lnicm" => format!("function(loop-mssa({text}))"),
        // The builtin pass reads the packs itself, so pipelines that ask for this need nothing.
        "require" if text == "require<builtin-info>" => String::new(),
        "require" | "invalidate"
            if !MODULE_ANALYSES.iter().any(|name| text.contains(&format!("<{name}>"))) =>
        {
            format!("function({text})")
        }
        "loop" | "loop-mssa" => format!("function({text})"),
        ours if ours
            .strip_prefix("tailor-fp-")
            .is_some_and(|rest| ON_FUNCTIONS.contains(&rest)) =>
        {
            format!("function({text})")
        }
        _ => text,
    };
    let applying = || {
        COMPANIONS
            .iter()
            .filter(|(passes, ..)| pieces.iter().any(|piece| passes.contains(&name(piece))))
    };
    let before = applying().map(|companions| companions.1.to_owned());
    let after = applying().map(|companions| companions.2.to_owned());
    before.chain([nested]).chain(after).collect()
}

/// The pipeline to run for the user's. Bitcode keeps its carriers: a stock tool then refuses it, where it would
/// silently ignore annotations.
pub fn complete(passes: &str, prints_text: bool) -> String {
    let mut all = vec!["tailor-fp-lift".to_owned()];
    if !passes.is_empty() {
        all.push(SETTLE.to_owned());
    }
    for text in split(passes, |c, depth| c == ',' && depth == 0) {
        all.extend(element(text.strip_suffix(',').unwrap_or(text)));
    }
    all.extend(prints_text.then(|| "tailor-fp-export".to_owned()));
    all.retain(|element| !element.is_empty());
    all.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inliners_are_followed_at_once_however_deep() {
        assert_eq!(
            element("cgscc(inline<only-mandatory>,function(sroa),inline)"),
            [format!("cgscc(inline<only-mandatory>,{SETTLE},function(sroa),inline,{SETTLE})")]
        );
    }

    #[test]
    fn parameters_are_not_passes() {
        assert_eq!(
            complete("a<gvn,dce>,b", false),
            format!("tailor-fp-lift,{SETTLE},a<gvn,dce>,b")
        );
    }
}
