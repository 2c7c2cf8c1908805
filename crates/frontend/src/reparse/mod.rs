//! `-fclone-reparse`: runs the front end again for each level, and hands the results to the passes.

mod request;

use std::io::Write;
use std::sync::Arc;

use request::Request;
use tailor_llvm::ffi::contain;
use tailor_model::reparse::{Boundary, Preprocessed};
use tailor_model::target::Target;
use tailor_passes::arch::Machine;
use tailor_passes::{Parse, provide_parses};

use crate::clang::Complaint;

/// This process's part in it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Role {
    None,
    /// Only say whether the flag would help.
    Advise,
    Reparse,
    /// This is the run for one level.
    Level,
}

#[unsafe(no_mangle)]
extern "C" fn tailor_reparse_role(wants_advice: bool) -> Role {
    contain(|| match tailor_passes::options() {
        Ok(options) if options.prints_boundary => Role::Level,
        Ok(options) if options.reparse => Role::Reparse,
        _ if wants_advice => Role::Advise,
        _ => Role::None,
    })
}

#[unsafe(no_mangle)]
extern "C" fn tailor_reparse(role: Role, request: Request) {
    contain(|| {
        play(role, &request)
            .unwrap_or_else(|(place, message)| request.report(Complaint::Error, place, &message))
    })
}

fn play(role: Role, request: &Request) -> Result<(), Fault> {
    match role {
        Role::None => Ok(()),
        Role::Advise => {
            advise(request);
            Ok(())
        }
        Role::Reparse => reparse(request),
        Role::Level => {
            let mut out = std::io::stdout();
            let written = out
                .write_all(&[request.boundary.bytes(), b"\0"].concat())
                .and_then(|()| out.flush());
            written.map_err(|error| (0, error.to_string()))
        }
    }
}

/// A source location, or 0 for the file, and a message.
type Fault = (u32, String);

/// The targets that add to the file's own, from the lowest up.
fn targets(request: &Request, machine: &Machine) -> Vec<Target> {
    let features = request.features.text();
    let own = machine.enabled(request.cpu.text().into(), features.to_string());
    let refused =
        machine.arch.set_of(features.split(',').filter_map(|flag| flag.strip_prefix('-'))) - own;
    // The passes report a bad list.
    let mut targets = tailor_passes::options()
        .ok()
        .and_then(|options| machine.default_targets(options).ok())
        .unwrap_or_default();
    targets
        .retain(|target| !own.contains(target.features) && (target.features & refused).is_empty());
    targets.reverse();
    targets
}

fn advise(request: &Request) -> Option<()> {
    let machine = request.file.platform().machine()?;
    let top = targets(request, machine).pop()?;
    let text = request.preprocess(machine, Some(&top)).ok()?;
    let (file, line) = text.first_difference(&request.preprocess(machine, None).ok()?)?;
    let message = format!(
        "this file has other source for {}, first at {file}:{line}; only -fclone-reparse compiles that [-Rpass-missed=tailor]",
        top.name
    );
    request.report(Complaint::Remark, 0, &message);
    Some(())
}

/// A text that has been parsed: the baseline's, or a level's.
struct Parsed {
    target: Option<Target>,
    text: Preprocessed,
    bitcode: Option<Arc<[u8]>>,
}

fn reparse(request: &Request) -> Result<(), Fault> {
    let Some(machine) = request.file.platform().machine() else {
        return Err((
            0,
            format!("-fclone-reparse: tailor does not clone for {}", request.file.platform().name),
        ));
    };
    let targets = targets(request, machine);
    if targets.is_empty() {
        return Ok(());
    }
    let own_boundary = request.boundary.text();
    let own_boundary = Boundary::parse(&own_boundary);
    let vector_bits = |target: Option<&Target>| {
        machine.arch.levels
            [target.and_then(|target| machine.arch.level_of(target.features)).unwrap_or(0)]
        .vector_bits
    };

    let mut parsed =
        vec![Parsed { target: None, text: request.preprocess(machine, None)?, bitcode: None }];
    let mut parses: Vec<Parse> = Vec::new();
    for target in targets {
        let text = request.preprocess(machine, Some(&target))?;
        text.files().iter().for_each(|(file, is_system)| request.file.depend(file, *is_system));
        let is_lower = |lower: &&Parsed| {
            lower.target.as_ref().is_none_or(|lower| target.features.contains(lower.features))
        };
        let lower = parsed
            .iter()
            .rfind(is_lower)
            .filter(|lower| text.first_difference(&lower.text).is_none());
        if let Some(lower) = lower {
            // The same text is worth compiling again where the vectorizer has more room.
            if target.level.is_none()
                || vector_bits(Some(&target)) > vector_bits(parses.last().map(|last| &last.target))
            {
                parses.push(Parse { target, bitcode: lower.bitcode.clone() });
            }
            continue;
        }
        let (boundary, bitcode) = request.compile(machine, &target)?;
        own_boundary.disagreement(&Boundary::parse(&boundary), &target.name).map_or(Ok(()), Err)?;
        parsed.push(Parsed {
            target: Some(target.clone()),
            text,
            bitcode: Some(Arc::clone(&bitcode)),
        });
        parses.push(Parse { target, bitcode: Some(bitcode) });
    }
    // A file that reads the same everywhere is served by ordinary cloning.
    if parsed.len() > 1 {
        provide_parses(parses);
    }
    Ok(())
}
