use std::borrow::Cow;

use proptest::prelude::*;
use proptest::sample::select;

use super::{print, read};
use crate::fp::{Denormal, Denormals, Env, ExceptMode, Rounding};

fn in_function(attributes: &str, instruction: &str) -> String {
    format!("define float @f(float %a) {attributes} {{\n  %r = {instruction}\n  ret float %r\n}}\n")
}

fn stock(text: &str) -> String {
    String::from_utf8(read(text.as_bytes()).unwrap().into_owned()).unwrap()
}

#[test]
fn ordinary_text_is_borrowed() {
    let text = b"; fpenv(\xff\n/* fixed_fpenv() */ @fpenv = constant [6 x i8] c\"fpenv(\"\n%fpenv = type { i8 }\n\
        define void @\"a fpenv(\"(i8 %fpstatus_read) memory(argmem: read) \"fpenv\" {\nfpenv:\n br label %fpstatus_read\n\
        fpstatus_read:\n ret void, !fpenv !0\n}\n!0 = !{!\"fpenv()\"}\n$fpenv = comdat any";
    assert!(matches!(read(text), Ok(Cow::Borrowed(_))));
    assert!(matches!(print(text), Cow::Borrowed(_)));
}

#[test]
fn lines_keep_their_numbers() {
    let text = in_function("", "fadd float %a, %a fpenv(%up)")
        + "%up = fpenv(\n rounding_mode: upwardzero, ; why\n)\n@x = global i8 0";
    let output = stock(&text);
    assert!(
        output.lines().nth(1).unwrap().contains(r#"!"fpenv(rounding_mode: towardzero)""#),
        "{output}"
    );
    assert_eq!(output.lines().nth(7), Some("@x = global i8 0"));
}

#[test]
fn faults_are_located() {
    let upward = "fixed_fpenv(dynamic_rounding_mode: upward)";
    let table = [
        ("", "fadd float %a, %a fpenv(rounding: upward)", "2:32: error: unknown field `rounding`"),
        ("", "fadd float %a, %a fpenv(rounding_mode: up)", "2:47: error: unknown value `up`"),
        (
            "",
            "fadd float %a, %a fpenv(strict_snan: true, strict_snan: true)",
            "2:51: error: repeated field",
        ),
        ("", "fadd float %a, %a fpenv() fpenv()", "2:34: error: repeated fpenv"),
        ("", "fadd float %a, %a fpenv(%none)", "2:32: error: undefined environment `%none`"),
        ("", "fneg float %a fpenv()", "2:22: error: `fneg` cannot"),
        ("", "call float @llvm.fabs.f32(float %a) fpenv()", "2:44: error: `llvm.fabs.f32` cannot"),
        (
            "",
            "atomicrmw fadd ptr null, float %a monotonic fpenv()",
            "2:52: error: `atomicrmw` cannot",
        ),
        (
            "",
            "fadd float %a, %a fpenv(except_mode: unmasked)",
            "2:26: error: `except_mode: unmasked` contradicts",
        ),
        (upward, "fadd float %a, %a", "2:8: error: an operation without an fpenv"),
        (
            "fixed_fpenv(strict_snan: true)",
            "fneg float %a",
            "1:39: error: unknown field `strict_snan`",
        ),
        ("fpenv()", "fneg float %a", "1:27: error: fpenv must follow"),
        (
            "memory(fpenv: read, fpenv: none)",
            "fneg float %a",
            "1:47: error: repeated memory location",
        ),
    ];
    for (attributes, instruction, expected) in table {
        let errors = read(in_function(attributes, instruction).as_bytes()).unwrap_err();
        assert!(
            errors.len() == 1 && errors[0].to_string().starts_with(expected),
            "{instruction}: {errors:?}"
        );
    }
}

#[test]
fn attribute_groups_are_verified_where_they_are_used() {
    let text = in_function("#0", "call float @llvm.sqrt.f32(float %a) #1")
        + "attributes #0 = { fixed_fpenv(except_mode: unmasked) }\nattributes #1 = { fpenv(strict_snan: true) }";
    assert_eq!(read(text.as_bytes()).unwrap_err()[0].line, 2);
}

#[test]
fn memory_locations_read_back() {
    for effects in
        ["fpenv: read, fpstatus: write", "readwrite, argmem: read, fpenv: read, fpstatus: none"]
    {
        let text = format!("attributes #0 = {{ nounwind memory({effects}) }}");
        assert_eq!(print(stock(&text).as_bytes()), text.as_bytes());
    }
}

fn any_env() -> impl Strategy<Value = Env> {
    let rounding = || prop::option::of(select(&Rounding::ALL[..]));
    let denormal = || prop::option::of(select(&Denormal::ALL[..]));
    let denormals =
        || (denormal(), denormal()).prop_map(|(mode, dynamic)| Denormals { mode, dynamic });
    let except = prop::option::of(select(&ExceptMode::ALL[..]));
    (rounding(), rounding(), except, any::<[bool; 2]>(), [denormals(), denormals()]).prop_map(
        |(rounding, dynamic_rounding, except, [strict_snan, strict_except], denormals)| Env {
            rounding,
            dynamic_rounding,
            except,
            strict_snan,
            strict_except,
            denormals,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn environments_read_back(env in any_env(), other in any_env()) {
        prop_assert_eq!(env.to_string().parse(), Ok(env));
        prop_assert_eq!(env.code() == other.code(), env == other);
    }
}
