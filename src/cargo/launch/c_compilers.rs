//! Has the `cc` crate compile with `tailor-cc`, unless the user has named another compiler.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

use super::config::Config;
use crate::cargo::messages::Message;

const LANGUAGES: [(&str, &str, &str); 2] =
    [("CC", "CFLAGS", "tailor-cc"), ("CXX", "CXXFLAGS", "tailor-c++")];

pub fn choose(cargo: &mut Command, config: &Config, target: &str, flags: &[String]) -> Result<()> {
    let (this, suffix) = (env::current_exe()?, target.replace('-', "_"));
    // The crate's spellings of a variable, from the one that counts most.
    let spellings = |name: &str| {
        let general = ["TARGET_", "HOST_", ""].map(|prefix| format!("{prefix}{name}"));
        [format!("{name}_{target}"), format!("{name}_{suffix}")].into_iter().chain(general)
    };
    let users = |name| spellings(name).find_map(|it| Some((config.variable(&it)?.0, it)));
    for (name, flags_name, compiler) in LANGUAGES {
        // For another C library, the crate knows which compiler has the headers, and clang does not.
        let is_served = target.contains("-linux-gnu");
        let beside_us = Some(this.with_file_name(compiler)).filter(|it| is_served && it.exists());
        let chosen = users(name).map(|(value, _)| value).or(beside_us.map(OsString::from));
        let is_ours = |chosen: &OsString| chosen.as_encoded_bytes().ends_with(compiler.as_bytes());
        let Some(compiler) = chosen.filter(is_ours) else { continue };

        let given = users(flags_name);
        let own = format!("{flags_name}_{suffix}");
        let variable =
            given.iter().map(|(_, name)| name).find(|it| it.contains('-')).unwrap_or(&own);
        if config.variable(variable).is_some_and(|(_, is_forced)| is_forced) {
            let text = format!("[env] forces {variable}, so tailor's flags do not reach C and C++");
            Message::warning(text).print(false);
        }
        // The crate splits its flags at spaces, which mean nothing in ours.
        let ours = flags.iter().map(|flag| OsString::from(flag.replace(' ', "")));
        let all: Vec<_> = given.iter().map(|(value, _)| value.clone()).chain(ours).collect();
        cargo.env(format!("{name}_{suffix}"), compiler).env(variable, all.join(" ".as_ref()));
    }
    Ok(())
}
