//! Which functions are marked, and which targets each gets.

use tailor_llvm::Function;
use tailor_model::symbols;
use tailor_model::target::{Target, TargetError};

use super::{obstacle, targets};
use crate::arch::Machine;
use crate::ir::{self, Facts, names};
use crate::options::complete_targets;
use crate::pass::Context;

pub enum Mark {
    Listed(String),
    Attribute,
    Hotspot,
}

pub fn is_hotspot(cx: &Context, function: Function) -> bool {
    symbols::is_named(&cx.options.hotspots, &function.name())
}

impl Mark {
    pub fn of(cx: &Context, function: Function) -> Option<Self> {
        match function.fact(names::TARGET_CLONES) {
            Some(list) => Some(Self::Listed(list)),
            None if function.has_fact(names::CLONE) => Some(Self::Attribute),
            None => is_hotspot(cx, function).then_some(Self::Hotspot),
        }
    }

    pub fn reason(&self) -> &'static str {
        match self {
            Self::Listed(_) => "it is marked target_clones",
            Self::Attribute => "it is marked clone",
            Self::Hotspot => "-fhotspot names it",
        }
    }
}

pub enum Refusal {
    BadList(TargetError),
    NothingToAdd,
    /// The clones live with the real definition.
    DefinedElsewhere,
    /// A phrase that follows "because".
    Obstacle(&'static str),
}

pub fn plan<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    mark: &Mark,
    defaults: &[Target],
) -> Result<Vec<Target>, Refusal> {
    let wanted = match mark {
        Mark::Listed(list) => {
            let listed = machine.targets(list.split(',')).map_err(Refusal::BadList)?;
            targets::beyond(machine, function, &listed).cloned().collect()
        }
        _ => targets::for_function(cx, machine, function, defaults),
    };
    let wanted = complete_targets(cx, machine, function, wanted);
    let is_variadic = function.signature().is_variadic() && !matches!(mark, Mark::Listed(_));
    if wanted.is_empty() {
        return Err(Refusal::NothingToAdd);
    }
    if !ir::is_emitted(*function) {
        return Err(Refusal::DefinedElsewhere);
    }
    let obstacle =
        obstacle::absolute(machine, function).or(is_variadic.then_some("it is variadic"));
    obstacle.map_or(Ok(wanted), |cause| Err(Refusal::Obstacle(cause)))
}
