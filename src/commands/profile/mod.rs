//! `tailor profile`: build with counters, train, and build again by the counts.

mod leftovers;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use super::shell;
use crate::interrupts::Interrupts;
use crate::profile::{Stage, noted_outputs};
use crate::toolchain;

#[derive(clap::Args)]
pub struct Arguments {
    /// A shell command that builds the program with tailor-cc, tailor-c++ or cargo tailor
    #[arg(long, value_name = "COMMAND")]
    build: String,
    /// A shell command that runs it on typical work; may be given several times
    #[arg(long, value_name = "COMMAND", required = true, visible_alias = "run")]
    train: Vec<String>,
    /// A shell command to run before each build, so that everything is compiled
    #[arg(long, value_name = "COMMAND")]
    clean: Option<String>,
    /// Where the profile is kept, for later builds with -fprofile-use=FILE
    #[arg(short, long, value_name = "FILE", default_value = "tailor.profdata")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let interrupts = Interrupts::defer()?;
    let outcome = steps(arguments, &interrupts);
    interrupts.deliver()?;
    if let Err(error) = outcome {
        return shell::status_of(error);
    }
    writeln!(
        out,
        "The build is optimized by {0}. To build so again, add -fprofile-use={0}",
        arguments.output.display()
    )?;
    Ok(ExitCode::SUCCESS)
}

fn steps(arguments: &Arguments, interrupts: &Interrupts) -> Result<()> {
    let merger = toolchain::PROFDATA.find()?;
    let (raw, profile) = (
        tempfile::tempdir().context("cannot make a temporary folder")?,
        std::path::absolute(&arguments.output)?,
    );
    let shell = |line: &str, stage: &Stage| {
        shell::run(line, interrupts, |shell| stage.impose(shell.env_remove("LLVM_PROFILE_FILE")))
    };
    let build = |stage: &Stage| {
        arguments.clean.iter().chain([&arguments.build]).try_for_each(|line| shell(line, stage))
    };

    eprintln!("tailor: 1/3 building with counters");
    let counting = Stage::Generate(raw.path().to_owned());
    // The file system's clock may be behind the system's.
    let start = raw.path().metadata()?.modified()?;
    let trained = build(&counting).and_then(|()| {
        // What ran during the build is no training.
        raw_profiles(raw.path())?.iter().try_for_each(std::fs::remove_file)?;
        eprintln!("tailor: 2/3 training");
        arguments.train.iter().try_for_each(|line| shell(line, &counting))
    });
    // With these gone, any build system builds them again, and no counting build is left behind.
    let outputs = [noted_outputs(raw.path()), leftovers::find(Path::new("."), start, raw.path())];
    for output in outputs.iter().flatten().filter(|output| output.is_file()) {
        std::fs::remove_file(output)
            .with_context(|| format!("cannot remove {}", output.display()))?;
    }
    trained?;
    merge(&merger, raw.path(), &profile)?;

    eprintln!("tailor: 3/3 building by the profile");
    build(&Stage::Use(profile))
}

fn raw_profiles(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(paths
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "profraw"))
        .collect())
}

fn merge(merger: &Path, raw: &Path, profile: &Path) -> Result<()> {
    let inputs = raw_profiles(raw)?;
    ensure!(
        !inputs.is_empty(),
        "the training wrote no profile\n\
         The build must compile the program with tailor; if it was up to date, add --clean 'make clean'.\n\
         The program must end by returning from main or calling exit."
    );
    let cannot_write = || format!("cannot write {}", profile.display());
    let merged = tempfile::NamedTempFile::new_in(profile.parent().unwrap_or(raw))
        .with_context(cannot_write)?;
    let status =
        Command::new(merger).args(["merge", "-o"]).arg(merged.path()).args(inputs).status()?;
    ensure!(status.success(), "llvm-profdata could not merge the profiles");
    merged.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    merged.persist(profile).with_context(cannot_write)?;
    Ok(())
}
