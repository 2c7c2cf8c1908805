//! What cargo runs may run `cargo tailor` again. That must not take our settings for the user's.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::arguments::Arguments;

const CHANGES: &str = "TAILOR_CARGO_CHANGES";

/// Names the folder in which an external subcommand expects its builds.
pub const TOOLS_FOLDER: &str = "TAILOR_CARGO_FOLDER";

#[derive(Serialize, Deserialize)]
struct Changes {
    /// Each variable with the user's value and ours.
    variables: Vec<(OsString, Option<OsString>, Option<OsString>)>,
    tool: Option<Tool>,
}

/// An external subcommand, which runs us as its cargo.
#[derive(Serialize, Deserialize)]
pub struct Tool {
    pub cargo: PathBuf,
    pub flags: Vec<String>,
}

fn changes() -> Option<Changes> {
    serde_json::from_str(&env::var(CHANGES).ok()?).ok()
}

/// Tells the command's descendants which of its variables are ours.
pub fn note_changes(command: &mut Command, tool: Option<Tool>) -> Result<()> {
    let changed = command.get_envs();
    let variables =
        changed.map(|(name, ours)| (name.into(), env::var_os(name), ours.map(Into::into)));
    let changes = Changes { variables: variables.collect(), tool };
    command.env(CHANGES, serde_json::to_string(&changes)?);
    Ok(())
}

pub fn real_cargo() -> Option<PathBuf> {
    Some(changes()?.tool?.cargo)
}

/// This command again in the user's environment, if it runs below another `cargo tailor`.
pub fn afresh(given: Vec<OsString>, arguments: &Arguments) -> Result<Option<Command>> {
    let Some(Changes { variables, tool }) = changes() else { return Ok(None) };
    let mut command = Command::new(env::current_exe()?);
    command.env_remove(CHANGES);
    for (name, users, _) in
        variables.into_iter().filter(|(name, _, ours)| env::var_os(name) == *ours)
    {
        match users {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if let Some(tool) = tool {
        let folder = arguments.target_folder.clone().map(OsString::from);
        command.envs(folder.or(env::var_os("CARGO_TARGET_DIR")).map(|it| (TOOLS_FOLDER, it)));
        command.args(tool.flags);
    }
    command.args(given);
    Ok(Some(command))
}
