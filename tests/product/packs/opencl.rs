//! OpenCL C kernels, run through their C entries.

use super::{AARCH64, RISCV64, input, traced, version};
use crate::support::{Sandbox, assert_matches};

/// `host.c` checks every result. Each run gives the versions of `product_run` and `saxpy_run`.
fn check_kernels(target: &str, runs: [(&str, [&str; 2]); 2]) -> Sandbox {
    let (sandbox, kernels) = (Sandbox::new(), input("kernels.cl"));
    sandbox.ok(&format!("clang {target} -Wno-psabi -c {}", input("host.c")));
    for flags in ["-O0 -cl-std=CL2.0", "-g"] {
        sandbox.ok(&format!(
            "tailor-cc {target} {flags} -Werror -fextension=clmul -c {kernels}
             clang {target} -fuse-ld=lld host.o kernels.o -lm; {} ./a.out",
            runs[0].0
        ));
    }
    for (qemu, versions) in runs {
        let (_, trace) = traced(&sandbox, qemu, "./a.out");
        assert_eq!(["product_run", "saxpy_run"].map(|entry| version(&trace, entry)), versions);
    }
    sandbox
}

#[test]
fn kernels_run_on_x86_64() {
    let runs = [
        ("qemu-x86_64 -cpu qemu64", ["default"; 2]),
        ("qemu-x86_64 -cpu max", ["pclmul", "x86_64_v3"]),
    ];
    check_kernels("-static", runs).ok("./a.out");
}

#[test]
fn kernels_run_on_aarch64() {
    let plain = "TAILOR_CPU=aarch64 qemu-aarch64";
    check_kernels(
        AARCH64,
        [(plain, ["default"; 2]), ("qemu-aarch64 -cpu max", ["aes", "aarch64_sve"])],
    );
}

#[test]
fn kernels_run_on_risc_v() {
    let runs = [
        ("qemu-riscv64 -cpu rv64,zbc=false", ["default"; 2]),
        ("qemu-riscv64 -cpu rv64,v=true", ["zbc", "riscv64_v"]),
    ];
    let sandbox = check_kernels(RISCV64, runs);
    assert_matches(
        &sandbox.ok("llvm-objdump -d --mattr=+zbc kernels.o"),
        r"\sclmul\s+\w+, \w+, \w+",
    );
    assert_matches(
        &sandbox.ok("tailor inspect kernels.o"),
        r"product_run: .*\n +zbc +[1-9]\d+ bytes",
    );
}

#[test]
fn what_needs_a_runtime_is_refused_by_name() {
    for (parameters, statement, expected) in [
        ("", "barrier(CLK_LOCAL_MEM_FENCE)", "2:1: error: the OpenCL builtin 'barrier' is not"),
        ("global float *x", "*x = sin(*x)", "2:6: error: the OpenCL builtin 'sin' is not"),
        ("global int *x", "atomic_inc(x)", "2:1: error: the OpenCL builtin 'atomic_inc' is not"),
        ("", "printf(\"x\")", "2:1: error: the OpenCL builtin 'printf' is not"),
        ("read_only image2d_t image", "", r"1:\d+: error: the kernel 'k' takes a 'image2d_t'"),
        ("", "void k_run(void); k_run()", r"1:\d+: error: .* needs the name 'k_run'"),
        ("", "if (get_global_id(0)) k()", r"1:\d+: error: OpenCL C does not allow recursion"),
    ] {
        let sandbox =
            Sandbox::with("k.cl", format!("kernel void k({parameters}) {{\n{statement};\n}}\n"));
        assert_matches(
            &sandbox.fails(&format!("tailor-cc {AARCH64} -c k.cl")),
            &format!("k.cl:{expected}"),
        );
        assert!(!sandbox.has("k.o"));
    }
}

#[test]
fn a_kernel_can_call_a_kernel_and_a_c_function() {
    let sandbox = Sandbox::with(
        "k.cl",
        "int twice(int);
         kernel void inner(global int *out) { out[get_global_linear_id()] = twice(get_global_id(1)); }
         kernel void outer(global int *out) { inner(out); }",
    );
    sandbox.write(
        "main.c",
        "int twice(int x) { return 2 * x; }
         int outer_run(int *, unsigned, const unsigned long *, const unsigned long *);
         int main(void) { int out[6]; outer_run(out, 2, (unsigned long[]){2, 3}, 0); return out[1] + out[5] != 4; }",
    );
    sandbox.ok("tailor-cc -cl-std=CL3.0 -c k.cl; tailor-cc main.c k.o; ./a.out");
}

#[test]
fn code_for_a_device_is_left_to_clang() {
    let sandbox = Sandbox::with("k.cl", "kernel void k(void) { barrier(CLK_LOCAL_MEM_FENCE); }");
    let code = sandbox.ok("tailor-cc --target=spir64 -S -emit-llvm k.cl -o -");
    assert_matches(&code, r"(?s)spir_kernel void @k\(.*barrier");
}
