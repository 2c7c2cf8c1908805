//! `-fclone-reparse`: merges the compiles of one file for several levels.
//!
//! Each level's symbols come in as *copies* beside the baseline's *originals*. A copy that agrees
//! with its original gives way to it, so data exists once and a function has one address. The
//! other copies become private to their level. A function that can be reached from outside gets
//! the copies as its versions.

mod agreement;
mod merge;
mod structors;

use std::sync::{Arc, Mutex, PoisonError};

use tailor_llvm::Global;
use tailor_model::target::Target;

use crate::pass::{Context, Pass, When};

pub const LINK: Pass = Pass {
    name: "tailor-link-levels",
    about: "Link in what -fclone-reparse compiled for each level",
    when: When::Finishing,
    run: link,
};

pub const MERGE: Pass = Pass {
    name: "tailor-merge-levels",
    about: "Share the data of those levels, and dispatch among their functions",
    when: When::Finishing,
    run: |cx| merge::run(cx, take(&LINKED)),
};

/// The front end's result for one target.
pub struct Parse {
    pub target: Target,
    /// `None` if it is the baseline's.
    pub bitcode: Option<Arc<[u8]>>,
}

/// A level whose copies are in the module. The passes between linking and merging, which must
/// see the copies too, may replace functions, so this holds names.
struct Linked {
    target: Target,
    /// The name of each copy's original, if it can have one, and the copy's name without its tag.
    names: Vec<(Option<String>, String)>,
}

impl Linked {
    fn tag(target: &Target) -> String {
        format!(".at.{}", target.suffix())
    }

    fn copy<'m>(&self, cx: &Context<'_, 'm>, name: &str) -> Option<Global<'m>> {
        cx.module.symbol(&format!("{name}{}", Self::tag(&self.target)))
    }
}

// The front end and the passes are one library in one process, and a compile has one module.
static PARSES: Mutex<Vec<Parse>> = Mutex::new(Vec::new());
static LINKED: Mutex<Vec<Linked>> = Mutex::new(Vec::new());

fn take<T>(list: &Mutex<Vec<T>>) -> Vec<T> {
    std::mem::take(&mut list.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Hands the parses of this file, from the lowest target up, to the pipeline that will run next.
pub fn provide_parses(parses: Vec<Parse>) {
    *PARSES.lock().unwrap_or_else(PoisonError::into_inner) = parses;
}

fn link(cx: &Context) {
    let parses = take(&PARSES);
    let baseline = parses.iter().any(|parse| parse.bitcode.is_none()).then(|| cx.module.bitcode());
    let originals: Vec<_> = cx
        .module
        .variables()
        .into_iter()
        .filter(|_| !parses.is_empty())
        .map(|variable| variable.name())
        .collect();
    for Parse { target, bitcode } in parses {
        let bitcode = bitcode.as_deref().or(baseline.as_deref()).unwrap_or_default();
        match cx.module.link_tagged(bitcode, &Linked::tag(&target)) {
            Ok(names) => {
                let level = Linked { target, names: agreement::pair_names(&originals, names) };
                merge::imports(cx, &level);
                LINKED.lock().unwrap_or_else(PoisonError::into_inner).push(level);
            }
            Err(cause) => cx.module.error(&format!(
                "{}: -fclone-reparse: at {}, {cause}",
                cx.module.source_name(),
                target.name
            )),
        }
    }
}
