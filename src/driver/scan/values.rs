//! Which of clang's options take a value, and where it stands.

/// The options whose values are the next words, whatever those look like, by the count of values.
/// A test holds this to clang's own table.
#[rustfmt::skip]
const SEPARATE: [(usize, &[&str]); 3] = [
    (1, &[
        "--CLASSPATH", "--analyzer-output", "--assert", "--bootclasspath", "--classpath",
        "--config", "--define-macro", "--dyld-prefix", "--encoding", "--extdirs", "--for-linker",
        "--force-link", "--imacros", "--include", "--include-directory",
        "--include-directory-after", "--include-prefix", "--include-with-prefix",
        "--include-with-prefix-after", "--include-with-prefix-before", "--language",
        "--library-directory", "--mhwdiv", "--no-system-header-prefix", "--output",
        "--output-class-directory", "--param", "--prefix", "--print-file-name", "--print-prog-name",
        "--resource", "--rtlib", "--serialize-diagnostics", "--specs", "--std", "--stdlib",
        "--sysroot", "--system-header-prefix", "--undefine-macro", "--vfsoverlay", "-A", "-B", "-D",
        "-F", "-G", "-I", "-L", "-MF", "-MJ", "-MQ", "-MT", "-T", "-U", "-V", "-Xanalyzer",
        "-Xarch_device", "-Xarch_host", "-Xassembler", "-Xclang", "-Xclangas", "-Xcuda-fatbinary",
        "-Xcuda-ptxas", "-Xlinker", "-Xmicrosoft-visualc-tools-root",
        "-Xmicrosoft-visualc-tools-version", "-Xmicrosoft-windows-sdk-root",
        "-Xmicrosoft-windows-sdk-version", "-Xmicrosoft-windows-sys-root", "-Xopenmp-target",
        "-Xpreprocessor", "-Zlinker-input", "-alias_list", "-allowable_client", "-arch",
        "-arch_only", "-b", "-bundle_loader", "-ccc-gcc-name", "-ccc-install-dir", "-client_name",
        "-compatibility_version", "-current_version", "-cxx-isystem", "-darwin-target-variant",
        "-darwin-target-variant-triple", "-dependency-dot", "-dependency-file", "-dsym-dir",
        "-dumpdir", "-dylib_file", "-dylinker_install_name", "-e", "-exported_symbols_list",
        "-fdebug-compilation-dir", "-fexperimental-openacc-macro-override", "-filelist",
        "-fmodule-implementation-of", "-fmodules-user-build-path", "-fnew-alignment", "-force_load",
        "-framework", "-ftrapv-handler", "-gen-cdb-fragment-path", "-hlsl-entry",
        "-iapinotes-modules", "-idirafter", "-iframework", "-iframeworkwithsysroot", "-imacros",
        "-image_base", "-imultilib", "-include", "-include-pch", "-init", "-install_name",
        "-interface-stub-version=", "-iprefix", "-iquote", "-isysroot", "-isystem",
        "-isystem-after", "-ivfsoverlay", "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot",
        "-l", "-lazy_framework", "-lazy_library", "-meabi", "-mllvm", "-mmlir",
        "-module-dependency-dir", "-mthread-model", "-multiply_defined", "-multiply_defined_unused",
        "-o", "-object-file-name", "-pagezero_size", "-read_only_relocs", "-reexport_framework",
        "-reexport_library", "-resource-dir", "-rpath", "-seg1addr", "-seg_addr_table",
        "-seg_addr_table_filename", "-segs_read_only_addr", "-segs_read_write_addr",
        "-serialize-diagnostics", "-specs", "-stdlib++-isystem", "-sub_library", "-sub_umbrella",
        "-target", "-u", "-umbrella", "-undefined", "-unexported_symbols_list",
        "-validator-version", "-vfsoverlay", "-weak_framework", "-weak_library",
        "-weak_reference_mismatches", "-working-directory", "-x", "-z",
    ]),
    (2, &["-sectobjectsymbols", "-segaddr"]),
    (3, &["-sectalign", "-sectcreate", "-sectorder", "-segcreate", "-segprot"]),
];

/// These take the next word whatever is joined to them, as in `-Xarch_x86_64 -O2`.
const SEPARATE_PREFIXES: [&str; 3] = ["-Xarch_", "-Xoffload-linker", "-Xopenmp-target="];

/// The options that the driver reads: each way to join a value to one, and its name.
const JOINED: [(&str, &str); 7] = [
    ("-o", "-o"),
    ("--output=", "-o"),
    ("-x", "-x"),
    ("--language=", "-x"),
    ("-MF", "-MF"),
    ("-MQ", "-MQ"),
    ("-MT", "-MT"),
];

/// The name of the option that this word is, and how many of the next words belong to it.
pub fn separate(word: &[u8]) -> Option<(&'static str, usize)> {
    let whole = SEPARATE.iter().find_map(|&(count, options)| {
        Some((*options.iter().find(|option| option.as_bytes() == word)?, count))
    });
    let (spelling, count) = whole.or_else(|| {
        Some((SEPARATE_PREFIXES.into_iter().find(|start| word.starts_with(start.as_bytes()))?, 1))
    })?;
    let long = JOINED.iter().find(|(start, _)| start.strip_suffix('=') == Some(spelling));
    Some((long.map_or(spelling, |&(_, name)| name), count))
}

/// The name and the value that this one word holds, if the driver reads that option.
pub fn joined(word: &[u8]) -> Option<(&'static str, &[u8])> {
    // Clang takes the longest option that fits, and these start as `-o` does.
    if word == b"-object" || word.starts_with(b"-object-file-name=") {
        return None;
    }
    JOINED.iter().find_map(|&(start, name)| Some((name, word.strip_prefix(start.as_bytes())?)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use regex::Regex;

    use super::*;

    /// Each spelling of each option of clang's driver, with its kind and its count of values.
    fn clangs_options() -> Vec<(String, String, usize)> {
        let path = concat!(env!("TAILOR_BUILT_PREFIX"), "/include/clang/Options/Options.inc");
        let table = std::fs::read_to_string(path).unwrap();
        let row = r#"(?m)^OPTION\((\d+), \d+ /\* (?:--?|/)(\S*) \*/, \w+, (\w+), .*?DefaultVis[^,]*, (\d+),"#;
        let mut options = Vec::new();
        for row in Regex::new(row).unwrap().captures_iter(&table) {
            let [prefixes, name, kind, count] = row.extract().1;
            // These are offsets into the file's `OptionPrefixesTable`.
            let prefixes: &[_] = match prefixes {
                "1" | "12" => &["-"],
                "6" => &["--"],
                _ => &["-", "--"],
            };
            let count = if kind.ends_with("Separate") { 1 } else { count.parse().unwrap() };
            options.extend(
                prefixes.iter().map(|start| (format!("{start}{name}"), kind.into(), count)),
            );
        }
        options
    }

    #[test]
    fn the_tables_are_clangs() {
        let options = clangs_options();
        let whole = SEPARATE
            .iter()
            .flat_map(|&(count, all)| all.iter().map(move |&name| (name, false, count)));
        let ours: BTreeSet<_> =
            whole.chain(SEPARATE_PREFIXES.map(|name| (name, true, 1))).collect();
        let clangs: BTreeSet<_> = options
            .iter()
            .filter(|(_, _, count)| *count > 0)
            .map(|(name, kind, count)| (name.as_str(), kind == "JoinedAndSeparate", *count))
            .collect();
        let differences: Vec<_> = ours.symmetric_difference(&clangs).collect();
        assert!(differences.is_empty(), "{differences:?}");

        for (name, ..) in options.iter().filter(|(_, _, count)| *count == 0) {
            let value = joined(name.as_bytes()).map(|(_, value)| value).unwrap_or_default();
            assert!(value.is_empty(), "{name} is an option of its own");
        }
    }
}
