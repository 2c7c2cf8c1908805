//! Writes the C program that compiles and compares a pack's lowerings for one architecture.

use tailor_model::ir::names::FORCED_LOWERING;
use tailor_model::packs::{Builtin, Kind, Scalar, Type};

/// One lowering of one builtin.
#[derive(Clone, Copy)]
pub struct Case<'p> {
    pub builtin: &'p Builtin,
    pub index: usize,
}

impl Case<'_> {
    /// Why the lowering cannot be compared with the fallback on random input, if that is so.
    pub fn obstacle(&self) -> Option<&'static str> {
        let builtin = self.builtin;
        if !builtin.has_fallback() {
            Some("there is no fallback")
        } else if !builtin.has_no_side_effects || builtin.signature.result == Type::Void {
            Some("the builtin may have side effects")
        } else if builtin.signature.has_pointer() {
            Some("random pointers would not be valid")
        } else {
            None
        }
    }
}

/// A file that only calls each case, and needs no C library.
pub fn calls(cases: &[Case]) -> String {
    let mut text = String::new();
    for (number, case) in cases.iter().enumerate() {
        text += &caller(&format!("check_lowered{number}"), case.builtin, case.index);
        if case.obstacle().is_none() {
            let fallback = case.builtin.lowerings.len() - 1;
            text += &caller(&format!("check_fallback{number}"), case.builtin, fallback);
        }
    }
    text
}

/// The rest of the program. Its comparisons have the numbers of the cases.
pub fn comparisons(cases: &[Case]) -> String {
    let comparable = cases.iter().enumerate().filter(|(_, case)| case.obstacle().is_none());
    let arms: String = comparable.map(|(number, case)| comparison(number, case.builtin)).collect();
    let harness = include_str!("harness.c");
    format!("{harness}static int check_round(int comparison) {{\n{arms}  exit(2);\n}}\n")
}

fn c_type(ty: &Type) -> String {
    match ty {
        Type::Void => "void".to_owned(),
        Type::Number { scalar, lanes: 1 } => scalar.c_name.to_owned(),
        Type::Number { scalar, lanes } => {
            format!("__typeof__({} __attribute__((ext_vector_type({lanes}))))", scalar.c_name)
        }
        Type::Pointer { to, is_const } => {
            format!("{}{} *", if *is_const { "const " } else { "" }, c_type(to))
        }
    }
}

/// `void NAME(void *result, void **arguments)`, which calls a builtin by one lowering.
fn caller(name: &str, builtin: &Builtin, index: usize) -> String {
    let argument = |(place, ty)| format!("*({} *)arguments[{place}]", c_type(ty));
    let arguments: Vec<_> = builtin.signature.parameters.iter().enumerate().map(argument).collect();
    let store = match &builtin.signature.result {
        Type::Void => String::new(),
        ty => format!("*({} *)result = ", c_type(ty)),
    };
    // A mistake in the header is then reported at the builtin's line of the manifest.
    let (file, line) = file_and_line(&builtin.place);
    let forced = FORCED_LOWERING.annotation(&index);
    format!(
        "#line {line} {file:?}\n\
         __attribute__((annotate(\"{forced}\"))) \
         void {name}(void *result, void **arguments) {{ {store}{}({}); }}\n",
        builtin.name,
        arguments.join(", "),
    )
}

fn file_and_line(place: &str) -> (&str, &str) {
    let rest = place.rsplit_once(':').map_or(place, |(rest, _)| rest);
    rest.rsplit_once(':').unwrap_or((rest, "1"))
}

fn number(ty: &Type) -> (&'static Scalar, u32) {
    match *ty {
        Type::Number { scalar, lanes } => (scalar, lanes),
        _ => unreachable!("only numbers are compared"),
    }
}

fn comparison(case: usize, builtin: &Builtin) -> String {
    let shape = |ty| format!("sizeof({}), {}", number(ty).0.c_name, number(ty).1);
    let (mut setup, mut addresses, mut prints) = (String::new(), String::new(), String::new());
    for (place, ty) in builtin.signature.parameters.iter().enumerate() {
        let (label, shape) = (if place == 0 { "" } else { ", " }, shape(ty));
        setup += &format!("{} a{place} = {{0}}; check_fill(&a{place}, {shape});\n", c_type(ty));
        addresses += &format!("&a{place}, ");
        prints += &format!("check_print(\"{label}\", &a{place}, {shape});\n");
    }
    let result = &builtin.signature.result;
    let is_float = u8::from(number(result).0.kind == Kind::Float);
    let (name, ty, shape) = (&builtin.name, c_type(result), shape(result));
    format!(
        r#"if (comparison == {case}) {{
             void check_lowered{case}(void *, void **), check_fallback{case}(void *, void **);
             {setup} void *arguments[] = {{{addresses}NULL}};
             {ty} lowered, fallback;
             check_lowered{case}(&lowered, arguments);
             check_fallback{case}(&fallback, arguments);
             if (check_same(&lowered, &fallback, {shape}, {is_float}))
               return 1;
             printf("{name}(");
             {prints} check_print(") is ", &lowered, {shape});
             check_print(", but the fallback gives ", &fallback, {shape});
             return 0;
           }}
        "#
    )
}
