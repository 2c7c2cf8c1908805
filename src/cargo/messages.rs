//! Diagnostics, in the form that cargo takes from rustc: it then counts them, shows them again for a
//! fresh crate, and passes them on under `--message-format`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Level {
    Error,
    Warning,
    Remark,
    /// What an option of LLVM's has printed.
    Output,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Message {
    pub level: Level,
    /// A file, line and column, which code without debug information lacks.
    pub place: Option<String>,
    pub text: String,
}

impl Message {
    pub fn warning(text: String) -> Self {
        Self { level: Level::Warning, place: None, text }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self { level: Level::Error, place: None, text: format!("{error:#}") }
    }

    /// Reads what lld printed. It marks no remark as one, and LLVM puts a function's symbol and type
    /// before the text.
    pub fn all_from_lld(printed: &str) -> Vec<Self> {
        let (mut all, mut rest) = (Vec::new(), String::new());
        for line in printed.lines() {
            match Self::from_lld(line) {
                Some(message) => all.push(message),
                None => rest.extend([line, "\n"]),
            }
        }
        let text = rest.trim().to_owned();
        all.extend((!text.is_empty()).then_some(Self { level: Level::Output, place: None, text }));
        all
    }

    fn from_lld(line: &str) -> Option<Self> {
        let levels = [("lld: error: ", Level::Error), ("lld: warning: ", Level::Warning)];
        let marked = |(mark, level)| Some((level, line.split_once::<&str>(mark)?.1));
        let (level, rest) = levels.into_iter().find_map(marked).unwrap_or((Level::Remark, line));
        let is_place = |(place, _): &(&str, &str)| {
            place.rsplit(':').take_while(|part| part.parse::<u32>().is_ok()).count() == 2
        };
        let unplaced = (level != Level::Remark).then_some(("", rest));
        let (place, text) = rest.split_once(": ").filter(is_place).or(unplaced)?;
        let named = text.strip_prefix("in function ").and_then(|rest| rest.split_once("): "));
        Some(Self {
            level,
            place: (!place.is_empty() && !place.ends_with(":0:0")).then(|| place.to_owned()),
            text: named.map_or(text, |(_, text)| text).to_owned(),
        })
    }

    pub fn print(&self, as_json: bool) {
        let (level, heading) = match self.level {
            Level::Error => ("error", "error: "),
            Level::Warning => ("warning", "warning: "),
            Level::Remark => ("note", "remark: "),
            Level::Output => ("note", ""),
        };
        let place = self.place.as_ref().map(|place| format!(" --> {place}\n")).unwrap_or_default();
        let rendered = format!("{heading}{}\n{place}", self.text);
        if !as_json {
            return eprint!("{rendered}");
        }
        let json = serde_json::json!({
            "$message_type": "diagnostic", "message": self.text, "code": null, "level": level,
            "spans": [], "children": [], "rendered": rendered,
        });
        eprintln!("{json}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn llds_lines_lose_what_only_llvm_needs() {
        let printed = "ld.lld: warning: <unknown>:0:0: in function _ZN1a void (ptr): 'a': no\n\n\
                       src/a b.rs:3:9: 'a' is cloned\nld.lld: error: out of memory\n";
        let read: Vec<_> = Message::all_from_lld(printed)
            .into_iter()
            .map(|it| (it.level, it.place.unwrap_or_default(), it.text))
            .collect();
        let expected = [
            (Level::Warning, "", "'a': no"),
            (Level::Remark, "src/a b.rs:3:9", "'a' is cloned"),
            (Level::Error, "", "out of memory"),
        ];
        assert_eq!(read, expected.map(|(level, at, text)| (level, at.into(), text.into())));
    }
}
