//! The code that picks a copy, as IR whose CPU queries tailor's passes then lower.

use std::collections::BTreeSet;
use std::fmt::{Error, Write};

use tailor_model::arch::Architecture;
use tailor_model::ir::names;
use tailor_model::record::{Record, SECTION};
use tailor_model::symbols;

use super::elf::{self, Definition, Use};
use super::interface::Interface;
use super::seal;

/// A copy, and the CPUs that run it. The last one is the baseline's.
pub struct Choice<'a> {
    pub record: Record,
    pub suffix: String,
    pub text_size: u64,
    pub sections: BTreeSet<&'a str>,
}

pub fn module(
    arch: &Architecture,
    interface: &Interface,
    choices: &[Choice],
) -> Result<String, Error> {
    let mut module = Module { text: String::new(), declarations: BTreeSet::new(), choices };
    for function in interface.all().filter(|it| it.is_code) {
        module.forward(arch, function)?;
    }
    let mut kept = vec!["ptr @__tailor_copies".to_owned()];
    let sections: BTreeSet<_> = choices.iter().flat_map(|choice| &choice.sections).collect();
    for (index, array) in sections.into_iter().enumerate() {
        if let Use::Array { is_backward } = elf::use_of(array) {
            module.run_array(array, is_backward, index)?;
            kept.push(format!("ptr @entry{index}"));
        }
    }
    module.records()?;
    let Module { mut text, declarations, .. } = module;
    writeln!(
        text,
        r#"@llvm.used = appending global [{} x ptr] [{}], section "llvm.metadata""#,
        kept.len(),
        kept.join(", ")
    )?;
    Ok(declarations.into_iter().fold(text, |text, line| text + &line + "\n"))
}

struct Module<'a> {
    text: String,
    declarations: BTreeSet<String>,
    choices: &'a [Choice<'a>],
}

impl Module<'_> {
    /// The blocks that test the CPU. Each ends in what `body` gives for its choice.
    fn choose(
        &mut self,
        mut body: impl FnMut(&Choice, &mut BTreeSet<String>) -> String,
    ) -> Result<(), Error> {
        let (last, tested) = self.choices.split_last().ok_or(Error)?;
        for (index, choice) in tested.iter().enumerate() {
            let query = global(&names::CPU_SUPPORTS.symbol(&choice.record.needs));
            self.declarations
                .insert(format!("declare i1 {query}() nounwind willreturn memory(none)"));
            writeln!(self.text, "  %has{index} = call i1 {query}()")?;
            writeln!(self.text, "  br i1 %has{index}, label %with{index}, label %without{index}")?;
            writeln!(
                self.text,
                "with{index}:\n{}\nwithout{index}:",
                body(choice, &mut self.declarations)
            )?;
        }
        writeln!(self.text, "{}", body(last, &mut self.declarations))
    }

    /// A jump that leaves every register and the stack as they are, since the signature is not known.
    fn forward(&mut self, arch: &Architecture, function: &Definition) -> Result<(), Error> {
        let (parameters, types) = if arch.forwards_variadic {
            ("...".to_owned(), "...".to_owned())
        } else {
            let types = [["i64"; 8], ["double"; 8]].concat();
            let named: Vec<_> =
                types.iter().zip(0..).map(|(ty, at)| format!("{ty} %a{at}")).collect();
            (named.join(", "), types.join(", "))
        };
        // Each Rust archive has an allocator, and a program may link several.
        let linkage =
            if function.is_weak || symbols::is_rust(&function.name) { "weak" } else { "" };
        let visibility = if function.is_visible { "" } else { "hidden" };
        let name = global(&function.name);
        writeln!(
            self.text,
            r#"define {linkage} {visibility} void {name}({parameters}) uwtable "thunk" {{"#
        )?;
        self.choose(|choice, declarations| {
            let callee = global(&format!("{}.{}", function.name, choice.suffix));
            declarations.insert(format!("declare hidden void {callee}({types})"));
            format!("  musttail call void ({types}) {callee}({parameters})\n  ret void")
        })?;
        writeln!(self.text, "}}")
    }

    /// One entry in the array, which calls the copy's own with what the C library has passed.
    fn run_array(&mut self, array: &str, is_backward: bool, index: usize) -> Result<(), Error> {
        let passed = "i32 %count, ptr %arguments, ptr %environment";
        let (first, last, step, slot) = match is_backward {
            true => ("%stop", "%start", -1, "%next"),
            false => ("%start", "%stop", 1, "%at"),
        };
        writeln!(
            self.text,
            r#"@entry{index} = private global ptr @__tailor_pick{index}, section "{array}"
define internal void @__tailor_walk{index}(ptr %start, ptr %stop, {passed}) uwtable noinline {{
begin:
  br label %test
test:
  %at = phi ptr [{first}, %begin], [%next, %call]
  %done = icmp eq ptr %at, {last}
  br i1 %done, label %end, label %call
call:
  %next = getelementptr ptr, ptr %at, i32 {step}
  %function = load ptr, ptr {slot}
  call void %function({passed})
  br label %test
end:
  ret void
}}
define internal void @__tailor_pick{index}({passed}) uwtable {{"#
        )?;
        self.choose(|choice, declarations| {
            if !choice.sections.contains(array) {
                return "  ret void".to_owned();
            }
            let [start, stop] =
                seal::bounds(array).map(|it| global(&format!("{it}.{}", choice.suffix)));
            declarations.extend(
                [&start, &stop].map(|it| format!("{it} = external hidden global [0 x ptr]")),
            );
            format!(
                "  call void @__tailor_walk{index}(ptr {start}, ptr {stop}, {passed})\n  ret void"
            )
        })?;
        writeln!(self.text, "}}")
    }

    /// They belong to an empty function, as other records do to theirs, and have no address.
    fn records(&mut self) -> Result<(), Error> {
        writeln!(self.text, "define internal void @__tailor_copies() {{")?;
        let mut lines = vec![format!(r#".pushsection {SECTION},"awo",%progbits,__tailor_copies"#)];
        for choice in self.choices {
            let size = u32::try_from(choice.text_size).unwrap_or(u32::MAX);
            let bytes: Vec<_> = choice.record.encode().iter().map(u8::to_string).collect();
            lines.extend([format!(".4byte 0, {size}"), format!(".byte {}", bytes.join(","))]);
        }
        lines.push(".popsection".to_owned());
        writeln!(
            self.text,
            "  call void asm sideeffect {}, \"\"()\n  ret void\n}}",
            quoted(&lines.join("\n"))
        )
    }
}

fn global(name: &str) -> String {
    format!("@{}", quoted(name))
}

fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:02X}"),
        _ => char::from(byte).to_string(),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
