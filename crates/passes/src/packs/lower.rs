//! Replaces each call of a carrier by the best lowering for the function that makes it.

use std::collections::HashMap;

use tailor_llvm::pass::Hook;
use tailor_llvm::{Function, Inst, Severity};
use tailor_model::packs::Code;

use super::import::Importer;
use super::{Entry, bind, carriers, wishes};
use crate::arch::Platform;
use crate::ir::{Facts, names, target};
use crate::pass::{Context, Pass, When};

pub const LOWER: Pass = Pass {
    name: "tailor-lower-builtins",
    about: "Replace each bound builtin by the best lowering for its caller",
    when: When::Always,
    run,
};

pub const REPLACE: Pass = Pass {
    name: "optimal-builtin-replace",
    about: "Bind and lower the builtins of packs in one step",
    when: When::Always,
    run: |cx| {
        bind::run(cx);
        run(cx);
    },
};

const CLEAN_UP: &str = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

/// What a lowering that stays a function takes from its caller.
const INHERITED: [&str; 9] = [
    "target-cpu",
    "target-features",
    "tune-cpu",
    "frame-pointer",
    "uwtable",
    "noredzone",
    "sanitize_address",
    "sanitize_memory",
    "sanitize_thread",
];

struct Lowerer<'m> {
    platform: &'static Platform,
    importer: Importer<'m>,
    /// The copies of lowerings that stay functions, one for each target that calls them.
    copies: HashMap<(Function<'m>, [Option<tailor_llvm::Attribute<'m>>; 9]), Function<'m>>,
}

fn run(cx: &Context) {
    let carriers: HashMap<_, _> = carriers(cx).into_iter().collect();
    if carriers.is_empty() {
        return;
    }
    let mut lowerer = Lowerer {
        platform: cx.platform(),
        importer: Importer::new(cx.module),
        copies: HashMap::new(),
    };
    for function in cx.module.definitions() {
        let with_entry =
            |call: Inst<'_>| call.callee().and_then(|callee| carriers.get(&callee)).copied();
        let calls: Vec<_> =
            function.calls().filter_map(|call| Some((call, with_entry(call)?))).collect();
        for &(call, entry) in &calls {
            if let Err(cause) = lowerer.lower(call, entry) {
                call.report(Severity::Error, &cause);
            }
        }
        let optimizes = cx.host.speed_level() > 0 && cx.host.hook() != Hook::Named;
        if !calls.is_empty() && optimizes && !function.attributes().has("optnone") {
            cx.run(function, CLEAN_UP);
        }
    }
    lowerer.importer.finish();
    for carrier in carriers.into_keys() {
        carrier.erase_if_unused();
    }
}

impl<'m> Lowerer<'m> {
    fn lower(&mut self, call: Inst<'m>, entry: Entry) -> Result<(), String> {
        let (caller, builtin) = (call.function(), entry.builtin);
        let index = forced(caller, entry).map_or_else(|| self.best(caller, entry), Ok)?;
        let function = self.importer.function(entry, index);
        let function = function.map_err(|cause| format!("cannot lower '{builtin}': {cause}"))?;
        wishes::note_lowering(caller, entry, index);

        let is_intrinsic = matches!(builtin.lowerings[index].code, Code::Intrinsic { .. });
        // How vectors are passed depends on the target, so no call that passes them is left.
        let inlines = builtin.is_inlinable || is_intrinsic || builtin.signature.has_vector();
        call.set_callee(function);
        if inlines && call.inline() {
            return Ok(());
        }
        let inherited = INHERITED.map(|name| caller.attributes().get(name));
        call.set_callee(*self.copies.entry((function, inherited)).or_insert_with(|| {
            let copy = function.duplicate();
            copy.set_name(&format!("{}.lowering", builtin.name));
            inherited.into_iter().flatten().for_each(|found| copy.attributes().insert(found));
            copy.attributes().add("noinline");
            bind::give_properties(entry, copy);
            copy
        }));
        Ok(())
    }

    fn best(&self, caller: Function, entry: Entry) -> Result<usize, String> {
        let (builtin, arch) = (entry.builtin, self.platform.triple.isa_name());
        let enabled = self.platform.enabled_in(caller);
        builtin.choose(arch, |name| enabled.contains(name)).ok_or_else(|| {
            let needs: Vec<_> = builtin
                .lowerings_on(arch)
                .map(|(_, lowering)| lowering.features.join("+"))
                .collect();
            let cause = match needs.is_empty() {
                true => format!("has no lowering for {arch}"),
                false => {
                    format!("needs {}, which this function's target lacks,", needs.join(" or "))
                }
            };
            format!("'{builtin}' {cause} and has no fallback ({})", builtin.place)
        })
    }
}

/// The lowering that a function asks for by its index. The function gets what that needs.
fn forced(caller: Function, entry: Entry) -> Option<usize> {
    let index = caller.fact(names::FORCED_LOWERING)?;
    target::append(caller, '+', &entry.builtin.lowerings.get(index)?.features);
    Some(index)
}
