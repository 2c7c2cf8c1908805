//! The functions that hold a kernel's statements, and the entry through which the harness calls them.

use super::{Body, Draft};
use crate::config::Arch;
use crate::rng::Rng;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Static,
    NoInline,
    OtherFile,
    /// Called in a loop, out of which dispatch may be hoisted.
    Repeated,
    ThroughPointer,
    /// A C++ inline function that two files define and call.
    Inline,
    Template,
    Lambda,
    Virtual,
    Throwing,
    Coroutine,
}

const ARGUMENTS: &str = "a, b, c, x, n, s";

impl Form {
    pub fn choose(rng: &Rng) -> Self {
        rng.weighted(&[
            (18, Self::Static),
            (22, Self::NoInline),
            (14, Self::OtherFile),
            (6, Self::Repeated),
            (4, Self::ThroughPointer),
            (5, Self::Inline),
            (7, Self::Template),
            (6, Self::Lambda),
            (3, Self::Virtual),
            (8, Self::Throwing),
            (7, Self::Coroutine),
        ])
    }

    pub fn is_cpp(self) -> bool {
        use Form::*;
        !matches!(self, Static | NoInline | OtherFile | Repeated | ThroughPointer)
    }

    /// The statement that leaves a loop over `i` early.
    pub fn leave(self) -> &'static str {
        match self {
            Self::Throwing => "throw Stop{(int)i};",
            Self::NoInline | Self::Template => "return i;",
            _ => "break;",
        }
    }
}

impl Draft<'_> {
    /// An attribute that asks for clones, or nothing.
    pub(super) fn mark(&self) -> String {
        let lists: &[&str] = match self.config.arch {
            Arch::X86_64 => &["avx2", "avx2+fma", "avx", "arch=haswell", r#"sse4.2", "avx512f"#],
            Arch::AArch64 => &["sve", "sve2", r#"dotprod", "sve2"#, "fp16"],
            Arch::RiscV => &["arch=+v", "arch=+zbb", r#"arch=+zba,+zbb", "arch=+v"#],
        };
        match (self.rng.percent(self.marks), self.rng.percent(60)) {
            (false, _) => String::new(),
            (true, true) => "CLONE ".into(),
            (true, false) => format!("TARGET_CLONES(\"{}\") ", self.rng.pick(lists)),
        }
    }

    fn pointees(&self) -> [String; 3] {
        let [a, b, c] = self.types.map(|cell| cell.to_string());
        self.aggregate.as_ref().map_or([a, b, c.clone()], |name| [name.clone(), name.clone(), c])
    }

    pub(super) fn parameters(&self) -> String {
        let ([a, b, c], s) = (self.pointees(), self.types[0]);
        let only = if self.restrict { "__restrict " } else { "" };
        format!("{a} *{only}a, const {b} *{only}b, const {c} *c, const int *x, int n, {s} s")
    }

    /// Runs the same loops whatever a CPU query answers, so the result does not depend on it.
    fn under_query(&self, loops: &str) -> String {
        format!("  if (__builtin_cpu_supports(\"avx2\")) {{\n{loops}  }} else {{\n{loops}  }}\n")
    }

    pub(super) fn wrap(&mut self, Body { setup, loops, result }: &Body) {
        let (name, parameters, mark) = (self.name.clone(), self.parameters(), self.mark());
        let chance = if self.form == Form::Inline { 40 } else { 1 };
        let queries = self.config.arch == Arch::X86_64 && self.rng.percent(chance);
        let loops = if queries { self.under_query(loops) } else { loops.clone() };
        let block = format!("{{\n{setup}{loops}  return {result};\n}}");
        let head = format!("u64 {name}({parameters})");
        let noinline = self.rng.weighted(&[(2, ""), (3, "NOINLINE ")]);
        let mut call = format!("{name}({ARGUMENTS})");

        let home = match self.form {
            Form::Static => format!("{mark}static {head} {block}"),
            Form::NoInline => format!("{mark}NOINLINE {head} {block}"),
            Form::OtherFile => {
                self.text.away += &format!("{mark}{head} {block}\n");
                format!("{head};")
            }
            Form::Repeated => {
                call = format!(
                    "({{ u64 all = 0; for (int k = 0; k < 2 + (n & 1); k++) all = all * 31 + {call}; all; }})"
                );
                format!("{mark}{noinline}static {head} {block}")
            }
            Form::ThroughPointer => {
                call = format!("{name}pointer({ARGUMENTS})");
                format!(
                    "{mark}static {head} {block}\n__typeof__({name}) *volatile {name}pointer = {name};"
                )
            }
            Form::Inline => {
                let mark = if self.rng.percent(50) { "CLONE " } else { &mark };
                self.text.shared += &format!("{mark}{noinline}inline {head} {block}\n");
                self.text.away += &format!("u64 {name}other({parameters}) {{ return {call}; }}\n");
                call = format!("n & 1 ? {call} : {name}other({ARGUMENTS})");
                format!("u64 {name}other({parameters});")
            }
            Form::Template => {
                let generic = head.replacen(&format!("({} *", self.pointees()[0]), "(Cell *", 1);
                // A template's argument loses a typedef's alignment.
                let head = if self.aggregate.is_some() { &head } else { &generic };
                call = format!("{name}<{}>({ARGUMENTS})", self.types[0]);
                format!("template <class Cell> {mark}{noinline}{head} {block}")
            }
            Form::Lambda => {
                let capture = self.rng.pick(&["&", "="]);
                format!(
                    "static {head} {{\n  return apply([{capture}]() {mark}{noinline}-> u64 {block});\n}}"
                )
            }
            Form::Virtual => {
                call = format!("{name}pointer->run({ARGUMENTS})");
                format!(
                    "struct {name}base {{ virtual u64 run({parameters}) = 0; }};\n\
                     struct {name}class : {name}base {{\n{mark}u64 run({parameters}) override {block}\n}} {name}object;\n\
                     {name}base *{name}pointer = &{name}object;"
                )
            }
            Form::Throwing => {
                call = format!("{name}catcher({ARGUMENTS})");
                format!(
                    "{mark}{noinline}static u64 {name}({parameters}, u64 &total) {{\n  Tally tally{{total}};\n\
                     {setup}{loops}  if (n & 1)\n    throw (u64)({result});\n  return {result};\n}}\n\
                     {}static u64 {name}catcher({parameters}) {{\n  u64 total = 0, found;\n  \
                     try {{ found = {name}({ARGUMENTS}, total); }}\n  \
                     catch (Stop stop) {{ found = stop.at; }}\n  \
                     catch (u64 thrown) {{ found = ~thrown; }}\n  return found + total;\n}}",
                    self.mark()
                )
            }
            Form::Coroutine => {
                call += ".finish()";
                format!(
                    "{mark}{noinline}Task {name}({parameters}) {{\n{setup}  for (int k = 0; k < 2 + (n & 1); k++) {{\n\
                     {loops}  co_await std::suspend_always{{}};\n  }}\n  co_return {result};\n}}"
                )
            }
        };
        self.text.home += &format!("{home}\n{}", self.entry(&call));
    }

    fn entry(&self, call: &str) -> String {
        let ([a, b, c], s) = (self.pointees(), self.types[0]);
        let linkage = if self.form.is_cpp() { "extern \"C\" " } else { "" };
        format!(
            "{linkage}u64 {}entry(void *pa, void *pb, void *pc, const int *x, int n, const void *ps) {{\n  \
             {a} *a = ({a} *)pa; {b} *b = ({b} *)pb; {c} *c = ({c} *)pc; {s} s = *(const {s} *)ps;\n  \
             return {call};\n}}\n",
            self.name
        )
    }
}
