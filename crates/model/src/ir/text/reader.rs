//! Verifies `fpenv` syntax and rewrites it to the stock form, keeping every line's number.

use std::borrow::Cow;
use std::collections::HashMap;

use super::fields::{self, expect};
use super::lexer::{Kind, Lexer, Token};
use super::memory::Memory;
use super::{
    ENV_ATTRIBUTE, ENV_METADATA, Error, FIXED_ATTRIBUTE, Fault, MEMORY_ATTRIBUTE, Rewrite,
    STATUS_ATTRIBUTE,
};
use crate::fp::{Env, FunctionEnv, Op};

/// Reading stops after this many faults.
const MAX_FAULTS: usize = 20;

/// Rewrites `source` for stock LLVM. Text without the syntax comes back borrowed.
pub fn read(source: &[u8]) -> Result<Cow<'_, [u8]>, Vec<Error>> {
    // An environment or an attribute group may be used above its definition, so a first walk collects them.
    let mut survey = Reader::new(source, None);
    survey.walk();
    if !survey.saw_syntax {
        return Ok(Cow::Borrowed(source));
    }
    let mut reader = Reader::new(source, Some(survey.defined));
    reader.walk();
    if reader.faults.is_empty() {
        Ok(reader.rewrite.finish())
    } else {
        Err(locate(source, reader.faults))
    }
}

fn locate(source: &[u8], mut faults: Vec<Fault>) -> Vec<Error> {
    faults.sort_by_key(|fault| fault.0);
    let located = faults.into_iter().take(MAX_FAULTS).map(|Fault(offset, message)| {
        let lines = source[..offset].split(|&byte| byte == b'\n');
        let (line, last) = lines.fold((0, 0), |(count, _), line| (count + 1, line.len()));
        Error { line, column: last + 1, message }
    });
    located.collect()
}

/// The floating-point attributes of a function header, a call or an attribute group.
#[derive(Clone, Copy, Default)]
struct Attributes {
    env: Option<Env>,
    fixed: Option<FunctionEnv>,
    strictfp: bool,
}

#[derive(Default)]
struct Definitions<'a> {
    envs: HashMap<&'a [u8], Env>,
    groups: HashMap<&'a [u8], Attributes>,
}

struct Instruction<'a> {
    opcode: Token<'a>,
    /// For a call, the name before its arguments.
    callee: Option<Token<'a>>,
    env: Option<Env>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place<'a> {
    TopLevel,
    Declaration,
    Header,
    Body,
    Group(&'a [u8]),
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    rewrite: Rewrite<'a>,
    /// What the first walk found; `None` during it.
    known: Option<Definitions<'a>>,
    defined: Definitions<'a>,
    faults: Vec<Fault>,
    saw_syntax: bool,
    place: Place<'a>,
    braces: usize,
    parentheses: usize,
    attributes: Attributes,
    instruction: Option<Instruction<'a>>,
}

fn is_opcode(word: &[u8]) -> bool {
    matches!(
        word,
        b"ret"
            | b"br"
            | b"switch"
            | b"indirectbr"
            | b"invoke"
            | b"callbr"
            | b"resume"
            | b"catchswitch"
            | b"catchret"
            | b"cleanupret"
            | b"unreachable"
            | b"fneg"
            | b"add"
            | b"fadd"
            | b"sub"
            | b"fsub"
            | b"mul"
            | b"fmul"
            | b"udiv"
            | b"sdiv"
            | b"fdiv"
            | b"urem"
            | b"srem"
            | b"frem"
            | b"shl"
            | b"lshr"
            | b"ashr"
            | b"and"
            | b"or"
            | b"xor"
            | b"extractelement"
            | b"insertelement"
            | b"shufflevector"
            | b"extractvalue"
            | b"insertvalue"
            | b"alloca"
            | b"load"
            | b"store"
            | b"fence"
            | b"cmpxchg"
            | b"atomicrmw"
            | b"getelementptr"
            | b"trunc"
            | b"zext"
            | b"sext"
            | b"fptrunc"
            | b"fpext"
            | b"fptoui"
            | b"fptosi"
            | b"uitofp"
            | b"sitofp"
            | b"ptrtoint"
            | b"ptrtoaddr"
            | b"inttoptr"
            | b"bitcast"
            | b"addrspacecast"
            | b"icmp"
            | b"fcmp"
            | b"phi"
            | b"select"
            | b"freeze"
            | b"call"
            | b"va_arg"
            | b"landingpad"
            | b"catchpad"
            | b"cleanuppad"
    )
}

impl Instruction<'_> {
    fn is_call(&self) -> bool {
        self.opcode.is("call") || self.opcode.is("invoke")
    }

    fn intrinsic(&self) -> Option<&str> {
        let callee = self.callee.filter(|callee| callee.has_sigil(b'@'))?;
        str::from_utf8(callee.content()).ok().filter(|name| name.starts_with("llvm."))
    }

    /// Whether it has the default environment when it has no annotation.
    fn is_operation(&self) -> bool {
        let generic = |name| Op::from_intrinsic(name).is_some_and(|op| !matches!(op, Op::Other(_)));
        self.opcode.is("fcmp")
            || Op::from_opcode(self.opcode.word()).is_some()
            || self.intrinsic().is_some_and(generic)
    }

    fn refuse_env(&self) -> Option<String> {
        let name = self.intrinsic().unwrap_or(self.opcode.word());
        if name == "fneg"
            || ["llvm.fabs.", "llvm.copysign.", "llvm.is.fpclass."]
                .iter()
                .any(|s| name.starts_with(s))
        {
            return Some(format!(
                "`{name}` cannot have an fpenv: it works on bits and uses no environment"
            ));
        }
        let accepted = match self.intrinsic() {
            Some(name) => Op::from_intrinsic(name).is_some(),
            None => self.is_operation() || self.is_call(),
        };
        (!accepted)
            .then(|| format!("`{name}` cannot have an fpenv: it is not a floating-point operation"))
    }
}

impl<'a> Reader<'a> {
    fn new(source: &'a [u8], known: Option<Definitions<'a>>) -> Self {
        Self {
            lexer: Lexer::new(source),
            rewrite: Rewrite::new(source),
            known,
            defined: Definitions::default(),
            faults: Vec::new(),
            saw_syntax: false,
            place: Place::TopLevel,
            braces: 0,
            parentheses: 0,
            attributes: Attributes::default(),
            instruction: None,
        }
    }

    fn walk(&mut self) {
        let mut previous = self.lexer.peek();
        while let Some(token) = self.lexer.next() {
            if let Err(fault) = self.step(previous, token) {
                self.report(fault);
            }
            previous = token;
        }
        self.finish_instruction();
    }

    fn report(&mut self, fault: Fault) {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(fault);
        }
    }

    /// Replaces everything from `start` to the last token taken. What follows keeps its line, and its column if it can.
    fn replace(&mut self, start: usize, text: &str) {
        if self.known.is_none() {
            return;
        }
        let old = &self.rewrite.source[start..self.lexer.taken];
        let first_line = old.iter().position(|&byte| byte == b'\n').unwrap_or(old.len());
        let blanked = old[first_line.min(text.len())..]
            .iter()
            .map(|&byte| if byte == b'\n' { byte } else { b' ' });
        let new: Vec<u8> = text.bytes().chain(blanked).collect();
        self.rewrite.replace(start..self.lexer.taken, &new);
    }

    fn step(&mut self, previous: Token<'a>, token: Token<'a>) -> Result<(), Fault> {
        let outermost = self.braces == 0 && self.parentheses == 0;
        match token.text {
            _ if token.kind == Kind::Label => {}
            b"(" => {
                if let Some(call) = self.instruction.as_mut().filter(|_| self.parentheses == 0) {
                    call.callee =
                        call.callee.or(Some(previous).filter(|name| name.has_sigil(b'@')));
                }
                self.parentheses += 1;
            }
            b")" => self.parentheses = self.parentheses.saturating_sub(1),
            b"{" => self.braces += 1,
            b"}" => self.close_brace(),
            b"define" => self.begin(Place::Header),
            b"declare" => self.begin(Place::Declaration),
            b"attributes" if outermost => self.begin(Place::Group(self.lexer.peek().text)),
            b"=" if outermost
                && !matches!(self.place, Place::Group(_))
                && previous.kind == Kind::Name =>
            {
                self.place = Place::TopLevel;
                if previous.has_sigil(b'%') && self.lexer.accept("fpenv") {
                    return self.named_env(previous);
                }
            }
            b"strictfp" if self.place != Place::Body => self.attributes.strictfp = true,
            b"fpenv" => return self.env(previous, token),
            b"fixed_fpenv" | b"fpstatus_read" => return self.function_attribute(token),
            b"memory" if self.lexer.peek().is("(") => return self.memory(token),
            [b'#', b'0'..=b'9', ..] if !matches!(self.place, Place::Group(_)) => {
                return self.group_reference(token);
            }
            word if is_opcode(word) => self.opcode(previous, token),
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, place: Place<'a>) {
        self.finish_instruction();
        (self.place, self.attributes, self.braces, self.parentheses) =
            (place, Attributes::default(), 0, 0);
    }

    fn close_brace(&mut self) {
        self.braces = self.braces.saturating_sub(1);
        match self.place {
            Place::Group(name) => {
                self.defined.groups.insert(name, self.attributes);
                self.begin(Place::TopLevel);
            }
            Place::Body if self.braces == 0 => self.begin(Place::TopLevel),
            _ => {}
        }
    }

    fn opcode(&mut self, previous: Token, token: Token<'a>) {
        let in_function = matches!(self.place, Place::Header | Place::Body)
            && self.braces == 1
            && self.parentheses == 0;
        let is_operand =
            previous.is("atomicrmw") || previous.is("volatile") || self.lexer.peek().is("(");
        if in_function && !is_operand {
            self.finish_instruction();
            self.place = Place::Body;
            self.instruction = Some(Instruction { opcode: token, callee: None, env: None });
        }
    }

    fn function_env(&self) -> FunctionEnv {
        self.attributes.fixed.unwrap_or(if self.attributes.strictfp {
            FunctionEnv::CHANGING
        } else {
            FunctionEnv::DEFAULT
        })
    }

    fn finish_instruction(&mut self) {
        let Some(instruction) = self.instruction.take() else { return };
        if instruction.env.is_none()
            && self.attributes.fixed.is_some()
            && instruction.is_operation()
            && let Some(problem) = Env::DEFAULT.contradiction(&self.function_env())
        {
            let message =
                format!("an operation without an fpenv has the default one, and {problem}");
            self.report(Fault(instruction.opcode.start, message));
        }
    }

    /// Parses the parenthesized part of `fpenv(...)`.
    fn env_operand(&mut self) -> Result<Env, Fault> {
        self.saw_syntax = true;
        expect(&mut self.lexer, "(")?;
        let name = self.lexer.peek();
        if !name.has_sigil(b'%') {
            return fields::env(&mut self.lexer);
        }
        self.lexer.bump();
        expect(&mut self.lexer, ")")?;
        // A definition may only name an earlier one, which rules out cycles.
        let later =
            self.known.as_ref().filter(|_| self.place != Place::TopLevel).map(|known| &known.envs);
        match self.defined.envs.get(name.content()).or_else(|| later?.get(name.content())) {
            Some(&env) => Ok(env),
            None => Err(Fault(name.start, format!("undefined environment {}", name.describe()))),
        }
    }

    fn named_env(&mut self, name: Token<'a>) -> Result<(), Fault> {
        let env = self.env_operand();
        // A faulty definition still defines the name, so that its uses add no errors of their own.
        let fallback = Env { dynamic_rounding: None, except: None, ..Env::DEFAULT };
        if self.defined.envs.insert(name.content(), *env.as_ref().unwrap_or(&fallback)).is_some() {
            return Err(Fault(
                name.start,
                format!("redefinition of environment {}", name.describe()),
            ));
        }
        env.map(|_| self.replace(name.start, ""))
    }

    fn env(&mut self, previous: Token, keyword: Token) -> Result<(), Fault> {
        let env = self.env_operand().inspect_err(|_| {
            self.instruction = None;
        })?;
        let is_attribute = if matches!(self.place, Place::Group(_)) {
            if self.attributes.env.replace(env).is_some() {
                return Err(Fault(keyword.start, "repeated fpenv".to_owned()));
            }
            true
        } else {
            self.attach(env).map_err(|message| Fault(keyword.start, message))?
        };
        let text = match is_attribute {
            true => format!(r#""{ENV_ATTRIBUTE}"="{env}""#),
            false => format!(r#",!{ENV_METADATA} !{{!"{ENV_METADATA}",!"{env}"}}"#),
        };
        self.replace(if previous.is(",") { previous.start } else { keyword.start }, &text);
        Ok(())
    }

    /// Gives the current instruction its environment, and says whether it is a call.
    fn attach(&mut self, env: Env) -> Result<bool, String> {
        let function = self.function_env();
        let Some(instruction) = self.instruction.as_mut().filter(|_| self.parentheses == 0) else {
            return Err(
                "fpenv must follow the operands of an instruction; a function takes fixed_fpenv"
                    .to_owned(),
            );
        };
        if instruction.env.replace(env).is_some() {
            return Err("repeated fpenv".to_owned());
        }
        instruction
            .refuse_env()
            .or_else(|| env.contradiction(&function))
            .map_or(Ok(instruction.is_call()), Err)
    }

    fn function_attribute(&mut self, keyword: Token) -> Result<(), Fault> {
        self.saw_syntax = true;
        let mut text = format!(r#""{STATUS_ATTRIBUTE}""#);
        if keyword.is("fixed_fpenv") {
            expect(&mut self.lexer, "(")?;
            let fixed = fields::function_env(&mut self.lexer);
            let earlier =
                self.attributes.fixed.replace(*fixed.as_ref().unwrap_or(&FunctionEnv::CHANGING));
            text = format!(r#""{FIXED_ATTRIBUTE}"="{}""#, fixed?);
            if earlier.is_some() && self.place != Place::Body {
                return Err(Fault(keyword.start, "repeated fixed_fpenv".to_owned()));
            }
        }
        if matches!(self.place, Place::TopLevel | Place::Body) || self.parentheses > 0 {
            return Err(Fault(
                keyword.start,
                format!("{} is an attribute of a function", keyword.describe()),
            ));
        }
        self.replace(keyword.start, &text);
        Ok(())
    }

    fn memory(&mut self, keyword: Token) -> Result<(), Fault> {
        self.lexer.bump();
        if !Memory::mentions_fp(&self.lexer) {
            self.parentheses += 1;
            return Ok(());
        }
        self.saw_syntax = true;
        let mut memory = Memory::parse(&mut self.lexer)?;
        let parts = memory.merge();
        self.replace(keyword.start, &format!(r#"{memory} "{MEMORY_ATTRIBUTE}"="{parts}""#));
        Ok(())
    }

    fn group_reference(&mut self, name: Token) -> Result<(), Fault> {
        let Some(&group) = self.known.as_ref().and_then(|known| known.groups.get(name.text)) else {
            return Ok(());
        };
        if let Some(env) = group.env {
            self.attach(env).map_err(|message| Fault(name.start, message))?;
        }
        if self.place != Place::Body {
            self.attributes.strictfp |= group.strictfp;
            if group.fixed.is_some_and(|fixed| {
                self.attributes.fixed.replace(fixed).is_some_and(|old| old != fixed)
            }) {
                return Err(Fault(name.start, "repeated fixed_fpenv".to_owned()));
            }
        }
        Ok(())
    }
}
