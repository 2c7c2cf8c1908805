//! Expression forms, in each context, mode and type, at each level and on each architecture, against MPFR.
//!
//! Each build takes a seeded slice of the pairs of a form and a context. `TAILOR_MATRIX_ROUNDS=N` has it take every pair,
//! N times, with other modes, types and operands each time.

mod cell;
mod tables;

use self::cell::Cell;
use self::tables::*;
use super::random::{Random, setting};
use crate::support::{Sandbox, assert_matches, checkout};

const CELLS_IN_A_PROGRAM: usize = 160;
/// Of the cells that may be refused, each is a program of its own.
const REFUSALS_IN_A_SLICE: usize = 2;

struct Machine {
    flags: &'static str,
    emulator: &'static str,
    /// The widest comes last.
    types: &'static [Type],
}

const X86: Machine =
    Machine { flags: "-fopenmp", emulator: "", types: &[HALF, FLOAT, DOUBLE, X87, QUAD] };
const AARCH64: Machine = Machine {
    flags: "--target=aarch64-linux-gnu -static -fopenmp-simd",
    emulator: "qemu-aarch64",
    types: &[HALF, FLOAT, DOUBLE, LONG_QUAD],
};
const RISCV: Machine = Machine {
    flags: "--target=riscv64-linux-gnu -static -fopenmp-simd",
    emulator: "qemu-riscv64",
    types: &[FLOAT, DOUBLE, LONG_QUAD],
};

/// How the file that uses the cells gets their definitions.
#[derive(Clone, Copy)]
enum Packaging {
    Included,
    Precompiled,
    Module,
}

struct Build {
    machine: Machine,
    language: Language,
    flags: &'static str,
    packaging: Packaging,
}

impl Build {
    /// The shell lines that make `a.out` from `cells.h` and `main.h`.
    fn commands(&self) -> String {
        let prelude = checkout("tests/product/fp/matrix/prelude.h");
        let (driver, kind) = match self.language {
            Language::C => ("tailor-cc -std=gnu23", "c"),
            _ => ("tailor-c++ -std=gnu++20", "c++"),
        };
        let cc = format!("{driver} {} {} -w", self.machine.flags, self.flags);
        let prelude = format!("echo '#include \"{}\"'", prelude.display());
        match self.packaging {
            Packaging::Included => format!("({prelude}; cat cells.h main.h) > all.h; {cc} -x {kind} all.h -lm"),
            Packaging::Precompiled => format!(
                "({prelude}; cat cells.h) > all.h; {cc} -x {kind}-header all.h -o all.pch
                 {cc} -include-pch all.pch -x {kind} main.h -lm"
            ),
            Packaging::Module => format!(
                "(echo 'module;'; {prelude}; echo 'export module cells; export namespace cells {{'; cat cells.h; echo '}}') > all.cppm
                 ({prelude}; echo 'import cells; using namespace cells;'; cat main.h) > main.cpp
                 {cc} -c all.cppm -fmodule-output=all.pcm; {cc} -fmodule-file=cells=all.pcm main.cpp all.o"
            ),
        }
    }

    fn check(&self, salt: u64) {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!(
            "clang -O1 '{}' -lmpfr -o oracle",
            checkout("tests/product/fp/matrix/oracle.c").display()
        ));
        let (rounds, mut random) = (setting("TAILOR_MATRIX_ROUNDS", 0), Random(salt));
        let contexts = CONTEXTS
            .iter()
            .filter(|context| [self.language, Language::Both].contains(&context.language));
        let pairs: Vec<_> =
            contexts.flat_map(|context| FORMS.iter().map(move |form| (form, context))).collect();
        let draw = |&(form, context)| Cell::draw(form, context, self.machine.types, &mut random);
        let mut cells: Vec<Cell> =
            (0..rounds.max(1)).flat_map(|_| &pairs).filter_map(draw).collect();
        for index in 0..cells.len() {
            cells.swap(index, random.below(index + 1));
        }
        let (mut doubtful, mut certain): (Vec<_>, Vec<_>) =
            cells.into_iter().partition(Cell::may_be_refused);
        if rounds == 0 {
            certain.truncate(CELLS_IN_A_PROGRAM);
            doubtful.truncate(REFUSALS_IN_A_SLICE);
        }

        let mut refused = 0;
        for cells in certain.chunks(CELLS_IN_A_PROGRAM).chain(doubtful.chunks(1)) {
            sandbox.write("questions", cells.iter().map(Cell::question).collect::<String>());
            let [definitions, main] = cell::program(cells, &sandbox.ok("./oracle < questions"));
            sandbox.write("cells.h", definitions);
            sandbox.write("main.h", main);
            let built = sandbox.run(&self.commands());
            if built.status == 1 && cells[0].may_be_refused() {
                assert_matches(
                    &built.stderr,
                    r"(all|main)\.\w+:\d+:\d+: error: .*(tonearestaway|FROMZERO|constant)",
                );
                refused += 1;
                continue;
            }
            assert_eq!(built.status, 0, "{}", built.stderr);
            let levels = if self.machine.emulator.is_empty() {
                sandbox.levels()
            } else {
                vec![String::new()]
            };
            for level in levels {
                sandbox.ok(&format!("TAILOR_CPU={level} {} ./a.out", self.machine.emulator));
            }
        }
        println!(
            "{} cells are exact, and {refused} are refused",
            certain.len() + doubtful.len() - refused
        );
    }
}

macro_rules! builds {
    ($($name:ident: $machine:ident $language:ident $packaging:ident $flags:literal;)*) => {$(
        #[test]
        fn $name() {
            let (language, packaging) = (Language::$language, Packaging::$packaging);
            let salt = tailor_model::stable_hash(stringify!($name).bytes());
            Build { machine: $machine, language, flags: $flags, packaging }.check(salt);
        }
    )*};
}

builds! {
    c_unoptimized: X86 C Included "-O0";
    c_cloned: X86 C Included "-O2 -fclone=all";
    c_precompiled: X86 C Precompiled "-Os -frounding-math";
    cxx_unoptimized: X86 Cxx Included "-O0 -g";
    cxx_precompiled: X86 Cxx Precompiled "-O1";
    cxx_module: X86 Cxx Module "-O2";
    cxx_libcxx: X86 Cxx Included "-O3 -stdlib=libc++ -flto=thin -fuse-ld=lld";
    aarch64_c: AARCH64 C Included "-O2";
    aarch64_cxx: AARCH64 Cxx Included "-O1 -frounding-math";
    riscv_c: RISCV C Included "-O3";
    riscv_cxx: RISCV Cxx Module "-O0";
}
