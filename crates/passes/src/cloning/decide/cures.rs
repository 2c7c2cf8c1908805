//! What a user can do about code that has no clone.

const MOVE_OUT: &str =
    "move that out of the loop, or the rest of the loop into a function of its own";
const MARK: &str = "mark the function __attribute__((clone)), or name it in -fhotspot";

/// For each kind of cause, words that stand in all of its phrases.
const CURES: [(&str, &str); 13] = [
    (
        "vector math library",
        "allow other results with -ffast-math, or build this file without -fveclib",
    ),
    (
        "vector width",
        "mark the function __attribute__((clone)), which gives all its clones one width",
    ),
    ("defines a symbol", "give the assembly local labels, such as 1: or .L%="),
    ("inline assembly", "use an intrinsic, or mark the function __attribute__((clone))"),
    (
        "exceptions",
        "declare the functions that it calls noexcept, or move the objects with destructors out of the function",
    ),
    ("sanitizer", "none is needed for a build without sanitizers"),
    ("target of its own", "use target_clones in place of target"),
    ("vector registers", "drop the flag that turns them off, if this code may use them"),
    ("optimized", "build this code with -O2 or -O3"),
    ("cloning is off", "build this file with -O2 or -O3, and without -fno-clone"),
    ("is cold", "drop the attribute, or train the profile on work that runs it"),
    ("section", MARK),
    ("x87", MARK),
];

/// `cause` is a phrase of `obstacle` or `automatic`.
pub fn of(cause: &str) -> &'static str {
    CURES.iter().find(|(words, _)| cause.contains(words)).map_or(MOVE_OUT, |&(_, cure)| cure)
}
