//! The variables that many files define, such as `inline` ones, and that this file has only at some levels.

use tailor_llvm::{Global, Severity};
use tailor_model::symbols;

use super::entries::Run;
use super::forms::Forms;
use super::report;
use crate::ir;

/// The linker may keep this file's copy for every level, and no parse here has seen the others' value.
pub fn warn_of_partial<'m>(all: &Forms<'_, 'm>, runs: &[Run<'_, 'm>]) {
    for run in runs.iter().filter(|run| run.is_shared) {
        let (Run { symbol, forms, .. }, variable) = (run, run.forms[0].value);
        let is_everywhere = forms[0].first == 0 && symbol.latest().last == all.targets.len();
        if !is_everywhere
            && is_in_many_files(variable)
            && !variable.is_constant_variable()
            && !is_blank(variable)
            && all.layouts.number(&symbol.name, 0).is_none()
        {
            let message = format!(
                "-fclone-reparse: this file uses '{}' only at some levels, and its initial value there may \
                 serve all; if another file uses it at the rest, define it in one source file",
                symbols::signature(&symbol.name)
            );
            report(all.cx, Severity::Warning, variable, &message);
        }
    }
}

/// Those that have left their groups. Unless they are kept, ThinLTO makes such a copy private where
/// nothing writes it, and still takes away the grouped copies of other files.
pub fn ungrouped<'m>(all: &Forms<'_, 'm>) -> Vec<Global<'m>> {
    let variables = all.cx.module.variables().into_iter();
    variables.filter(|&it| is_in_many_files(it) && !it.has_comdat()).collect()
}

/// Whether its initial value says nothing.
pub fn is_blank(variable: Global) -> bool {
    variable.initializer().is_some_and(|it| it == it.ty().zero() || it.is_undefined())
}

fn is_in_many_files(symbol: Global) -> bool {
    symbol.is_variable()
        && !symbol.is_local()
        && symbol.is_one_definition()
        && ir::is_emitted(symbol)
}
