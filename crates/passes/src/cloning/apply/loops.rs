//! Clones loops. The baseline's loop stays where it is, behind queries that call a clone instead.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Analysis, Builder, Function, Inst, IntPredicate, Loop, Opcode, Severity, Value};
use tailor_model::options::CloneMode;
use tailor_model::symbols;
use tailor_model::target::Target;

use super::{finish, inline};
use crate::arch::Machine;
use crate::cloning::decide::automatic::{LoopPlan, is_open, wants_no_speed};
use crate::cloning::object::records;
use crate::cloning::outline::{Boundary, lifetime_of};
use crate::cloning::tune;
use crate::family::{self, Families};
use crate::ir::{Facts, names, readable, weights};
use crate::pass::{Context, Pass, When};
use crate::{fp, queries};

/// LLVM's own next passes begin with these steps, so they change nothing in the end.
pub const SIMPLIFY: Pass = Pass {
    name: "tailor-simplify-loops",
    about: "Put loops in the form in which they can be judged and cloned",
    when: When::Finishing,
    run: |cx| {
        let is_due = |&function: &Function| {
            cx.clone_mode() == CloneMode::Auto
                && is_open(function)
                && wants_no_speed(cx, function).is_none()
                && function.blocks().nth(1).is_some()
        };
        for function in cx.module.definitions().into_iter().filter(is_due) {
            cx.run(function, "loop-simplify,lcssa");
        }
    },
};

pub struct Cloner<'a, 'm> {
    pub cx: &'a Context<'a, 'm>,
    pub machine: &'a Machine,
    pub families: &'a Families<'m>,
    pub defaults: &'a [Target],
    pub unit: &'a str,
}

/// A loop whose clones exist, and that does not call them yet.
struct Cloned<'p, 'm> {
    boundary: Boundary<'m>,
    place: Inst<'m>,
    clones: Vec<(&'p Target, Function<'m>)>,
    /// Whether the loop is long enough for them, if that is tested.
    is_long: Option<Value<'m>>,
}

impl<'m> Cloner<'_, 'm> {
    pub fn clone_loops(
        &self,
        host: Function<'m>,
        plans: &[LoopPlan<'m>],
        hindered: &[(Inst<'m>, &'static str)],
    ) {
        for (place, cause) in hindered {
            let message = format!("a loop of '{}' is not cloned because {cause}", readable(host));
            place.report(Severity::Missed, &message);
        }
        let analysis = self.cx.host.analyze(host);
        let find = |plan: &LoopPlan<'m>| analysis.loop_of(plan.header).expect("it is a header");
        let loops: Vec<_> = plans.iter().map(find).collect();
        // Computing a count may add to what leaves an earlier loop, so all of them come first.
        let guards: Vec<_> = loops.iter().zip(plans).map(|(&at, plan)| guard(at, plan)).collect();
        let mut cloned: Vec<Cloned> = Vec::new();
        // Templates and macros often leave a function with several loops that are alike.
        let mut models: HashMap<_, Vec<(Function, usize)>> = HashMap::new();
        for (index, (&at, is_long)) in loops.iter().zip(guards).enumerate() {
            fp::pin_contractions(self.cx, at.insts());
            let (boundary, place, plan) = (Boundary::of(at), at.back_branch(), &plans[index]);
            let model = boundary.function(&analysis, at);
            model.drop_debug_info();
            let similar = models.entry(model.shape()).or_default();
            let serves = |&&(other, earlier): &&(Function<'m>, usize)| {
                plans[earlier].verdict.targets == plan.verdict.targets && other.is_alike(model)
            };
            let clones = match similar.iter().find(serves) {
                Some(&(_, earlier)) => cloned[earlier].clones.clone(),
                None => self.make_clones(&analysis, at, &boundary, plan, index + 1),
            };
            similar.push((model, index));
            finish::remark(place, host, &plan.verdict.targets, &plan.reason);
            cloned.push(Cloned { boundary, place, clones, is_long });
        }
        models.into_values().flatten().for_each(|(model, _)| _ = model.erase_if_unused());
        let scoped: HashSet<_> =
            loops.iter().flat_map(|at| at.insts()).filter_map(lifetime_of).collect();
        drop(analysis);

        let had_canary = host.needs_canary();
        cloned.iter().for_each(|each| self.dispatch(each));
        if !had_canary && host.needs_canary() {
            exempt_from_canary(host);
        }
        // A clone cannot start their lifetimes, so they live as long as the function.
        let is_stale = |&inst: &Inst<'m>| lifetime_of(inst).is_some_and(|at| scoped.contains(&at));
        host.insts().filter(is_stale).collect::<Vec<_>>().into_iter().for_each(Inst::erase);
        host.add_fact(names::HAS_CLONED_LOOPS);
        records::of_host(self.machine, host, self.unit, self.defaults.len(), &plans[0].reason);
    }

    fn make_clones<'p>(
        &self,
        analysis: &Analysis<'m>,
        at: Loop<'_, 'm>,
        boundary: &Boundary<'m>,
        plan: &'p LoopPlan<'m>,
        number: usize,
    ) -> Vec<(&'p Target, Function<'m>)> {
        let Self { cx, machine, .. } = *self;
        let (host, targets) = (boundary.host(), &plan.verdict.targets);
        let mut clones = Vec::new();
        for (place, target) in targets.iter().enumerate() {
            let clone = boundary.function(analysis, at);
            let suffix = target.suffix();
            clone.set_name(&format!("{}.{suffix}", symbols::of_loop(&host.name(), number)));
            clone.describe_as_part(
                at.back_branch(),
                &format!("{}.loop{number}.{suffix}", readable(host)),
            );
            clone.move_after(host);
            // At a link, the host may be inlined where its group is gone.
            if host.has_comdat() && !cx.host.phase().precedes_link() {
                clone.join_comdat_of(*host);
            }
            if let Some(calls) = host.entry_count() {
                let entries = calls as f64 * analysis.frequency(boundary.preheader);
                #[allow(
                    clippy::cast_possible_truncation,
                    clippy::cast_sign_loss,
                    reason = "it saturates"
                )]
                weights::set_entry_count(clone, (entries as u64).max(1));
            }
            family::raise(machine, clone, target, host);
            clone.set_fact(names::VERSION, &target.name);
            clone.remove_fact(names::PARSED_BODY);
            let above = targets[..place].iter().map(|above| above.name.clone());
            clone.set_fact(names::OUTRANKED_BY, &above.collect());
            inline::inline_into(cx, machine, self.families, clone);
            machine.tune(clone, target);
            tune::version(cx, machine, clone);

            let position = self.defaults.iter().position(|known| known.name == target.name);
            let record = records::describe(machine, host, self.unit, Some(target), &plan.reason);
            records::of_loop(clone, record, position.unwrap_or(place), number);
            clones.push((target, clone));
        }
        clones
    }

    fn dispatch(&self, cloned: &Cloned<'_, 'm>) {
        let Cloned { boundary, place, .. } = cloned;
        let (host, slots) = (boundary.host(), boundary.add_slots());
        let baseline = boundary.entrance().split_block();
        boundary.entrance().erase();
        let mut block = boundary.preheader;
        if let Some(is_long) = cloned.is_long {
            let next = host.add_block();
            Builder::at_end(block).located_at(*place).branch(is_long, next, baseline);
            block = next;
        }
        let ask = |builder: &Builder<'m>, target: &Target| {
            let query = queries::ask(builder, self.cx.module, self.machine.arch, target.features);
            query.attributes().copy("strictfp", host.attributes());
            *query
        };
        let (builder, calling) = (Builder::at_end(block).located_at(*place), host.add_block());
        let targets = || cloned.clones.iter().map(|&(target, _)| target);
        let is_least = |target: &&Target| {
            !targets()
                .any(|it| it.features != target.features && target.features.contains(it.features))
        };
        let answers = targets().filter(is_least).map(|target| ask(&builder, target));
        let any = answers.reduce(|any, next| builder.binary(Opcode::LLVMOr, any, next));
        builder.branch(any.expect("a plan has a target"), calling, baseline);

        // One call serves all the clones, so that its arguments are set up once.
        let builder = Builder::at_end(calling).located_at(*place);
        let (&(_, last), above) = cloned.clones.split_last().expect("a plan has a target");
        let callee = above.iter().rev().fold(last.into(), |lower, &(target, clone)| {
            builder.select(ask(&builder, target), clone.into(), lower)
        });
        boundary.add_call(calling, callee, &slots, *place);
    }
}

/// Passing a variable to a clone overruns nothing, and a resolver runs before there is a canary to read.
fn exempt_from_canary(host: Function) {
    let module = host.module();
    let no = module.metadata_node(&[module.int(32).zero().into()]);
    for variable in host.insts().filter(|inst| inst.room_type().is_some()) {
        variable.set_metadata("stack-protector", Some(no));
    }
}

fn guard<'m>(at: Loop<'_, 'm>, plan: &LoopPlan) -> Option<Value<'m>> {
    let (least, entrance) = (plan.verdict.min_trips?, at.preheader()?.terminator()?);
    let repeats = at.has_exact_count().then(|| at.expand_count())?;
    let builder = Builder::before(entrance);
    Some(builder.compare(IntPredicate::LLVMIntUGE, repeats, repeats.ty().constant(least - 1)))
}
