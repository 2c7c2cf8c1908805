//! Makes opt's messages speak of the user's file.

use tailor_model::ir::text::Error;

/// `messages`, with each place in the file at `path` shown in `source`, which the user calls `name`.
pub fn relocate(messages: &str, path: &str, name: &str, source: &[u8]) -> String {
    if let Some(error) = syntax_error(messages, path).or_else(|| verifier_error(messages, source)) {
        return error.render(name, source) + "\n";
    }
    messages.replace(path, name).replace("<unknown>:0:0", name)
}

fn syntax_error(messages: &str, path: &str) -> Option<Error> {
    let (_, rest) = messages.lines().find_map(|line| line.split_once(&format!("{path}:")))?;
    let (place, message) = rest.split_once(": error: ")?;
    let (line, column) = place.split_once(':')?;
    Some(Error {
        line: line.parse().ok()?,
        column: column.parse().ok()?,
        message: message.to_owned(),
    })
}

/// LLVM's verifier gives no line, but it prints the instructions at fault. The last of them is where the fault shows.
fn verifier_error(messages: &str, source: &[u8]) -> Option<Error> {
    let mut lines = messages.lines().filter(|_| messages.contains("input module is broken"));
    let message = lines.next()?.to_owned();
    let printed = lines
        .take_while(|line| line.starts_with(' '))
        .filter(|line| line.starts_with("  "))
        .last()?;
    let printed: Vec<&str> = printed.split_whitespace().collect();
    // LLVM respells constants and adds alignments, so the best match is the line that shares the most leading words.
    let shared = |line: &str| {
        line.split_whitespace().zip(&printed).take_while(|(ours, theirs)| ours == *theirs).count()
    };
    let source = String::from_utf8_lossy(source);
    let best = source.lines().map(shared).max().filter(|&words| words >= printed.len().min(3))?;
    let mut matches = source.lines().enumerate().filter(|(_, line)| shared(line) == best);
    let (Some((index, line)), None) = (matches.next(), matches.next()) else { return None };
    Some(Error { line: index + 1, column: line.len() - line.trim_start().len() + 1, message })
}
