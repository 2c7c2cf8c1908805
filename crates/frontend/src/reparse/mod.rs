//! `-fclone-reparse`: runs the front end again for each level that a file can tell from the one
//! below, and hands the results to the passes.

mod layouts;
mod levels;
mod request;

use std::io::Write;

use levels::Levels;
use request::Request;
use tailor_llvm::ffi::{Sink, Str, contain};
use tailor_model::journal::Note;
use tailor_model::reparse::{Survey, comes_out_otherwise, is_library_header};
use tailor_model::target::Target;
use tailor_passes::{Parses, options, provide_parses};

use crate::clang::{Complaint, File, Place};

/// This process's part in it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Role {
    None,
    /// Only say whether the flag would help.
    Advise,
    /// Say that to `tailor report` alone.
    Note,
    Reparse,
    /// This is the run for one level.
    Level,
}

#[unsafe(no_mangle)]
extern "C" fn tailor_reparse_role(wants_advice: bool) -> Role {
    contain(|| match options() {
        Ok(options) if options.reparse.is_level => Role::Level,
        Ok(options) if options.reparse.is_on() => Role::Reparse,
        _ if wants_advice => Role::Advise,
        Ok(options) if options.journal.is_some() => Role::Note,
        _ => Role::None,
    })
}

#[unsafe(no_mangle)]
extern "C" fn tailor_reparse_watched(file: File, names: Sink) {
    contain(|| Levels::of(file).iter().flat_map(Levels::watched).for_each(|name| names.put(&name)))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_reparse_is_library(path: Str, resource_folder: Str) -> bool {
    contain(|| is_library_header(&path.text(), &resource_folder.text()))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_reparse_has_opaque_types() -> bool {
    contain(|| options().is_ok_and(|options| !options.reparse.opaque.is_empty()))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_reparse_is_opaque(name: Str) -> bool {
    contain(|| options().is_ok_and(|options| options.reparse.is_opaque(&name.text())))
}

/// Defines the macros of `-fclone-define` that hold for this run.
#[unsafe(no_mangle)]
extern "C" fn tailor_reparse_define(file: File, at: Place) {
    contain(|| {
        if let Some(flag) = options().ok().and_then(|options| options.reparse.idle_flag()) {
            let message = format!("{flag} has no effect without -fclone-reparse");
            file.report(Place::default(), Complaint::Warning, &message);
        }
        let has_any = options().is_ok_and(|options| !options.reparse.defines.is_empty());
        match has_any.then(|| Levels::of(file)).flatten().map(|levels| levels.defines(None)) {
            Some(Ok(defines)) => {
                defines.iter().for_each(|it| file.define_as_source(&it.name, &it.value, at))
            }
            Some(Err(fault)) => file.report(Place::default(), Complaint::Error, &fault),
            None => {}
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn tailor_reparse(role: Role, request: Request) {
    contain(|| {
        play(role, &request)
            .unwrap_or_else(|(place, message)| request.report(Complaint::Error, place, &message))
    })
}

/// A source location, or 0 for the file, and a message.
type Fault = (u32, String);

fn play(role: Role, request: &Request) -> Result<(), Fault> {
    match role {
        Role::None => {}
        Role::Advise | Role::Note => advise(request, role == Role::Advise)?,
        Role::Reparse => reparse(request)?,
        Role::Level => {
            let mut out = std::io::stdout();
            let written = out.write_all(&request.survey().encode()).and_then(|()| out.flush());
            written.map_err(|error| (0, error.to_string()))?;
        }
    }
    Ok(())
}

fn advise(request: &Request, wants_remark: bool) -> Result<(), Fault> {
    let tests = request.survey().tests;
    let Some(levels) = tests.first().and_then(|_| Levels::of(request.file)) else { return Ok(()) };
    let own = levels.macros(None);
    let all: Vec<_> = levels.targets.iter().map(|it| (&it.name, levels.macros(Some(it)))).collect();
    let level_of =
        |name: &str| all.iter().find(|(_, other)| comes_out_otherwise(name, &own, other));
    let found: Vec<_> = tests.iter().filter_map(|name| Some((name, level_of(name)?.0))).collect();
    if let Some((name, level)) = found.first().filter(|_| wants_remark) {
        let message = format!(
            "this test of '{name}' comes out otherwise at {level}; only -fclone-reparse compiles the code for that [-Rpass-missed=tailor]"
        );
        request.report(Complaint::Remark, request.place_of(name), &message);
    }
    for (name, level) in found {
        let Some(at) = request.file.locate(Place(request.place_of(name))) else { continue };
        let place = tailor_passes::place(&at.path.text(), at.line);
        let noted =
            tailor_passes::note(&Note::Tested { place, name: name.clone(), level: level.clone() });
        noted.map_err(|error| (0, format!("cannot write to the report's journal: {error}")))?;
    }
    Ok(())
}

fn reparse(request: &Request) -> Result<(), Fault> {
    let Some(levels) = Levels::of(request.file) else {
        let name = &request.file.platform().name;
        let message = format!("-fclone-reparse has no effect: tailor does not clone for {name}");
        request.report(Complaint::Warning, 0, &message);
        return Ok(());
    };
    let mut surveys = vec![request.whole_survey(&levels)?];
    if surveys[0].tests.is_empty() {
        return Ok(());
    }
    if request.file.is_interface() {
        let rest =
            if request.can_compile() { "" } else { ", and with --precompile so does its object" };
        let message = format!(
            "-fclone-reparse: a module's importers see only the baseline's result of this test{rest}"
        );
        request.report(Complaint::Warning, request.place_of(&surveys[0].tests[0]), &message);
    }
    if !request.can_compile() {
        return Ok(());
    }
    let (mut parses, mut below) = (Vec::<(Target, _)>::new(), levels.macros(None));
    for target in &levels.targets {
        let (macros, last) = (levels.macros(Some(target)), &surveys[surveys.len() - 1]);
        let holds_last = parses.last().is_none_or(|(it, _)| target.features.contains(it.features));
        if !holds_last || last.tests.iter().any(|it| comes_out_otherwise(it, &below, &macros)) {
            if parses.is_empty() {
                request.check_headers()?;
            }
            let (survey, bitcode) = request.compile(&levels, target)?;
            survey.files.iter().for_each(|(path, is_system)| request.file.depend(path, *is_system));
            surveys.push(survey);
            parses.push((target.clone(), bitcode));
            below = macros;
        }
        warn_of_cpu(request, &levels, target, &surveys);
    }
    if !parses.is_empty() {
        let targets: Vec<_> = parses.iter().map(|(target, _)| target).collect();
        let layouts = layouts::find(request, &levels, &targets, &surveys)?;
        provide_parses(Parses {
            levels: parses,
            layouts,
            goes_to_link: request.file.command_line().goes_to_link,
        });
    }
    Ok(())
}

/// A CPU stands for the features that the compiler uses unasked, and its `-march` may define more.
fn warn_of_cpu(request: &Request, levels: &Levels, target: &Target, surveys: &[Survey]) {
    let Some(promised) = levels.macros_of_cpu(target) else { return };
    let given = levels.macros(Some(target));
    let tests = surveys[surveys.len() - 1].tests.iter().chain(&surveys[0].tests);
    let lacking = tests.filter(|&name| promised.contains_key(name) && !given.contains_key(name));
    for name in lacking.collect::<std::collections::BTreeSet<_>>() {
        let message = format!(
            "-fclone-reparse: '{name}' is not defined for the target '{0}', as it is by its -march; \
             add the feature, as in -fclone-targets={0}+FEATURE",
            target.name
        );
        request.report(Complaint::Warning, request.place_of(name), &message);
    }
}
