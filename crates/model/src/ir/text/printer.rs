//! Turns the stock form, as LLVM prints it, back into `fpenv` syntax.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::lexer::{Kind, Lexer, Token};
use super::memory::{FpMemory, Memory};
use super::{
    ENV_ATTRIBUTE, ENV_METADATA, FIXED_ATTRIBUTE, MEMORY_ATTRIBUTE, Rewrite, STATUS_ATTRIBUTE,
};
use crate::fp::{Env, FunctionEnv};

type Edits = Vec<(Range<usize>, String)>;

/// Rewrites LLVM's output. Text without the stock form comes back borrowed.
pub fn print(source: &[u8]) -> Cow<'_, [u8]> {
    let mut edits = Edits::new();
    // What stands for each `!N` and `#N` where it is used.
    let mut spellings: HashMap<&[u8], String> = HashMap::new();
    let mut uses_envs = false;
    let mut lexer = Lexer::new(source);
    while let Some(token) = lexer.next() {
        if token.is("attributes") {
            spellings.extend(attribute_group(source, token, &mut lexer, &mut edits));
        } else if is_env_attachment(token) {
            uses_envs = true;
        } else if uses_envs && token.has_sigil(b'!') && lexer.accept("=") {
            spellings.extend(env_node(source, token, &mut lexer, &mut edits));
        }
    }
    if !spellings.is_empty() {
        respell_uses(source, &spellings, &mut edits);
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut rewrite = Rewrite::new(source);
    for (range, text) in edits {
        if range.start >= rewrite.copied {
            rewrite.replace(range, text.as_bytes());
        }
    }
    rewrite.finish()
}

fn is_env_attachment(token: Token) -> bool {
    token.has_sigil(b'!') && &token.text[1..] == ENV_METADATA.as_bytes()
}

fn through_newline(source: &[u8], range: Range<usize>) -> Range<usize> {
    range.start..range.end + usize::from(source.get(range.end) == Some(&b'\n'))
}

/// Removes the definition `name = !{!"tailor.fpenv", !"fpenv(...)"}`, if that is what follows.
fn env_node<'a>(
    source: &[u8],
    name: Token<'a>,
    lexer: &mut Lexer<'a>,
    edits: &mut Edits,
) -> Option<(&'a [u8], String)> {
    let tagged =
        lexer.accept("!") && lexer.accept("{") && lexer.bump().content() == ENV_METADATA.as_bytes();
    (tagged && lexer.accept(",")).then_some(())?;
    let env: Env = str::from_utf8(lexer.bump().content()).ok()?.parse().ok()?;
    lexer.accept("}").then_some(())?;
    edits.push((through_newline(source, name.start..lexer.taken), String::new()));
    Some((name.text, env.to_string()))
}

/// Rewrites an attribute group. Environments leave it, to be printed at each use.
fn attribute_group<'a>(
    source: &[u8],
    keyword: Token,
    lexer: &mut Lexer<'a>,
    edits: &mut Edits,
) -> Option<(&'a [u8], String)> {
    let name = lexer.bump();
    (lexer.accept("=") && lexer.accept("{")).then_some(())?;
    let (mut moved, mut removals, mut stays) = (Vec::new(), Edits::new(), false);
    let mut memory = None;
    while !lexer.accept("}") {
        let before = lexer.taken;
        let token = lexer.next()?;
        let value = if token.kind == Kind::String && lexer.accept("=") {
            lexer.bump().content()
        } else {
            b""
        };
        let value = str::from_utf8(value).unwrap_or_default();
        let key = if token.kind == Kind::String {
            str::from_utf8(token.content()).unwrap_or_default()
        } else {
            ""
        };
        if token.is("memory") && lexer.accept("(") {
            memory = Memory::parse(lexer).ok().map(|memory| (memory, token.start..lexer.taken));
        } else if let (MEMORY_ATTRIBUTE, Some(parts)) = (key, FpMemory::parse(value)) {
            let (mut effects, range) =
                memory.take().unwrap_or((Memory::everything(), token.start..token.start));
            effects.split(parts);
            removals.push((
                if range.is_empty() { token.start } else { before }..lexer.taken,
                String::new(),
            ));
            removals.push((range, effects.to_string()));
        } else if let Some(spelling) = respell_attribute(key, value) {
            moved.push(spelling);
            removals.push((before..lexer.taken, String::new()));
            continue;
        }
        stays = true;
    }
    if stays {
        edits.append(&mut removals);
    } else if !moved.is_empty() {
        edits.push((through_newline(source, keyword.start..lexer.taken), String::new()));
    }
    let reference = stays.then(|| name.str().to_owned());
    (!moved.is_empty())
        .then(|| (name.text, moved.into_iter().chain(reference).collect::<Vec<_>>().join(" ")))
}

fn respell_attribute(key: &str, value: &str) -> Option<String> {
    match key {
        ENV_ATTRIBUTE => Some(value.parse::<Env>().ok()?.to_string()),
        FIXED_ATTRIBUTE => Some(value.parse::<FunctionEnv>().ok()?.to_string()),
        STATUS_ATTRIBUTE => Some("fpstatus_read".to_owned()),
        _ => None,
    }
}

fn respell_uses(source: &[u8], spellings: &HashMap<&[u8], String>, edits: &mut Edits) {
    let mut lexer = Lexer::new(source);
    // Where the operands of the current instruction end: its environment goes before all attachments.
    let mut operands_end = 0;
    while let Some(token) = lexer.next() {
        if token.is(",")
            && lexer.peek().has_sigil(b'!')
            && lexer.peek().text[1].is_ascii_alphabetic()
        {
            let (kind, node) = (lexer.bump(), lexer.bump());
            if let Some(env) = spellings.get(node.text).filter(|_| is_env_attachment(kind)) {
                edits.push((operands_end..operands_end, format!(" {env}")));
                edits.push((token.start..node.end(), String::new()));
            }
            continue;
        }
        if let Some(spelling) =
            spellings.get(token.text).filter(|_| token.has_sigil(b'#') && !lexer.peek().is("="))
        {
            edits.push((token.start..token.end(), spelling.clone()));
        }
        operands_end = token.end();
    }
}
