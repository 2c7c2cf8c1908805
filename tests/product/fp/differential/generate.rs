//! Random programs, as IR with `fpenv` syntax and as tables for the oracle.

use std::fmt::Write;

use crate::fp::random::Random;

const MODES: [&str; 6] =
    ["tonearest", "downward", "upward", "towardzero", "tonearestaway", "dynamic"];
const DYNAMIC: usize = 5;
const PREDICATES: [&str; 14] = [
    "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule",
    "une",
];
/// The bytes in each row of `struct call`.
const ROW: usize = 80 * 8;

#[derive(Clone, Copy, PartialEq, PartialOrd, Debug)]
enum Type {
    Half,
    Float,
    Double,
    I32,
    I64,
    I1,
}

const FLOATS: [Type; 3] = [Type::Half, Type::Float, Type::Double];

impl Type {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn bits(self) -> u32 {
        [16, 32, 64, 32, 64, 8][self as usize]
    }
}

/// The value of one step.
struct Step {
    ty: Type,
    /// How IR refers to it, unless it may be poison or has no value.
    spelling: Option<String>,
}

struct Program<'a> {
    random: &'a mut Random,
    name: String,
    lanes: usize,
    strict: bool,
    any_mode: bool,
    changes_mode: bool,
    /// The rounding modes and floating-point types that it draws from. Few of either make for longer runs of one mode.
    modes: Vec<usize>,
    floats: Vec<Type>,
    steps: Vec<Step>,
    table: String,
    body: String,
    block: String,
    helpers: String,
}

impl Program<'_> {
    fn shaped(&self, scalar: &str) -> String {
        if self.lanes == 1 { scalar.to_owned() } else { format!("<{} x {scalar}>", self.lanes) }
    }

    fn ty(&self, ty: Type) -> String {
        self.shaped(&ty.name())
    }

    fn line(&mut self, text: &str) {
        writeln!(self.body, "  {text}").unwrap();
    }

    fn record(
        &mut self,
        op: &str,
        step: Step,
        mode: usize,
        operands: &[usize],
        rest: (Option<usize>, bool, u64),
    ) -> usize {
        let [a, b, c] =
            [0, 1, 2].map(|index| operands.get(index).or(operands.first()).copied().unwrap_or(0));
        let (op, ty, guard) = (
            op.to_uppercase(),
            step.ty.name().to_uppercase(),
            rest.0.map_or("-1".into(), |step| step.to_string()),
        );
        writeln!(
            self.table,
            "  {{{op}, {ty}, {}, {{{a}, {b}, {c}}}, {guard}, {}, {}u}},",
            MODES[mode],
            u8::from(rest.1),
            rest.2
        )
        .unwrap();
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// The address of this iteration's values in the row of the next step.
    fn address(&mut self, ty: Type) -> String {
        let index = self.steps.len();
        self.line(&format!(
            "%row{index} = getelementptr inbounds i8, ptr %rows, i64 {}",
            index * ROW
        ));
        self.line(&format!(
            "%at{index} = getelementptr inbounds i{}, ptr %row{index}, i64 %i",
            ty.bits()
        ));
        format!("ptr %at{index}, align 1")
    }

    fn input(&mut self, ty: Type) -> usize {
        let (name, address) = (format!("%v{}", self.steps.len()), self.address(ty));
        self.line(&format!("{name} = load {}, {address}", self.ty(ty)));
        self.record("input", Step { ty, spelling: Some(name) }, DYNAMIC, &[], (None, false, 0))
    }

    fn constant(&mut self, ty: Type) -> usize {
        let bits = match ty {
            Type::I32 | Type::I64 => self.random.pick(&[
                0,
                1,
                3,
                2049,
                65520,
                16_777_217,
                (1 << 53) + 1,
                u64::MAX,
                1 << 63,
            ]),
            _ => {
                let fraction_bits = [10, 23, 52][ty as usize];
                let (one, bias) =
                    (1u64 << fraction_bits, (1u64 << (ty.bits() - fraction_bits - 2)) - 1);
                let fields = [
                    0,
                    0,
                    1,
                    bias,
                    bias,
                    bias,
                    bias + 1,
                    bias + 2,
                    bias - u64::from(fraction_bits) - 1,
                    2 * bias,
                    2 * bias + 1,
                ];
                let fraction =
                    self.random.pick(&[0, 0, 0, 0, 1, one / 2, one / 4, one / 3, one - 1]);
                u64::from(self.random.one_in(3)) << (ty.bits() - 1)
                    | self.random.pick(&fields) << fraction_bits
                    | fraction
            }
        } & (u64::MAX >> (64 - ty.bits()));
        let scalar = format!("bitcast (i{} u0x{bits:x} to {})", ty.bits(), ty.name());
        let spelling =
            if self.lanes == 1 { scalar } else { format!("splat ({} {scalar})", ty.name()) };
        self.record(
            "constant",
            Step { ty, spelling: Some(spelling) },
            DYNAMIC,
            &[],
            (None, false, bits),
        )
    }

    fn earlier(&mut self, ty: Type) -> Option<usize> {
        let usable =
            |&index: &usize| self.steps[index].ty == ty && self.steps[index].spelling.is_some();
        let candidates: Vec<usize> = (0..self.steps.len()).filter(usable).collect();
        (!candidates.is_empty()).then(|| self.random.pick(&candidates))
    }

    fn operand(&mut self, ty: Type, constant: bool) -> usize {
        match self.random.below(6) {
            _ if constant => self.constant(ty),
            0 => self.constant(ty),
            1 | 2 => self.input(ty),
            _ => self.earlier(ty).unwrap_or_else(|| self.input(ty)),
        }
    }

    fn env(&self, mode: usize) -> String {
        let dynamic = if self.any_mode { "unknown" } else { "tonearest" };
        format!(
            "fpenv(rounding_mode: {}, dynamic_rounding_mode: {dynamic}, strict_snan: {1}, strict_except: {1})",
            MODES[mode], self.strict
        )
    }

    fn attributes(&self, changes_mode: bool) -> String {
        let fixed = match (changes_mode, self.any_mode) {
            (true, _) => "fixed_fpenv(except_mode: masked)",
            (false, true) => "fixed_fpenv(dynamic_rounding_mode: unknown, except_mode: masked)",
            (false, false) => "",
        };
        format!("nounwind {fixed} {}", if self.strict { "fpstatus_read" } else { "" })
    }

    /// An operation's name, its result's type, and its operands' types.
    fn signature(&mut self) -> (&'static str, Type, Vec<Type>) {
        let (ty, other) = (self.random.pick(&self.floats), self.random.pick(&FLOATS));
        let int = self.random.pick(&[Type::I32, Type::I64]);
        match self.random.below(20) {
            0..=1 => ("fma", ty, vec![ty; 3]),
            2 => ("sqrt", ty, vec![ty]),
            3 => (self.random.pick(&["rint", "rint", "nearbyint", "floor", "round"]), ty, vec![ty]),
            4..=6 if other != ty => (if other < ty { "fptrunc" } else { "fpext" }, other, vec![ty]),
            7..=8 => (self.random.pick(&["sitofp", "uitofp"]), ty, vec![int]),
            9 if self.random.one_in(2) => ("frem", ty, vec![ty; 2]),
            9 => (self.random.pick(&["fptosi", "fptoui"]), int, vec![ty]),
            10..=11 => ("fcmp", Type::I1, vec![ty; 2]),
            _ => (self.random.pick(&["fadd", "fsub", "fmul", "fdiv"]), ty, vec![ty; 2]),
        }
    }

    fn operation(&mut self) {
        let (op, ty, operand_types) = self.signature();
        let (mode, all_constant, predicate) =
            (self.random.pick(&self.modes), self.random.one_in(6), self.random.below(14));
        let operands: Vec<usize> =
            operand_types.iter().map(|&ty| self.operand(ty, all_constant)).collect();
        let (index, to, from) = (self.steps.len(), self.ty(ty), self.ty(operand_types[0]));
        let typed = |names: &[String]| {
            names.iter().map(|name| format!("{from} {name}")).collect::<Vec<_>>().join(", ")
        };
        let env = self.env(mode);
        let instruction = |names: &[String]| match op {
            "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                format!("{op} {from} {} {env}", names.join(", "))
            }
            "fcmp" => format!("fcmp {} {from} {} {env}", PREDICATES[predicate], names.join(", ")),
            _ if op.contains("fp") => format!("{op} {from} {} to {to} {env}", names[0]),
            _ => format!("call {to} @llvm.{op}({}) {env}", typed(names)),
        };
        let arguments: Vec<String> =
            operands.iter().filter_map(|&operand| self.steps[operand].spelling.clone()).collect();
        let mut text = instruction(&arguments);
        if self.lanes == 1
            && !operand_types.contains(&Type::Half)
            && ty != Type::Half
            && self.random.one_in(6)
        {
            let parameters: Vec<String> =
                (0..operands.len()).map(|index| format!("%p{index}")).collect();
            let (name, inlining) =
                (format!("@{}.{index}", self.name), self.random.pick(&["noinline", ""]));
            let header = format!(
                "define internal {to} {name}({}) {inlining} {}",
                typed(&parameters),
                self.attributes(false)
            );
            writeln!(
                self.helpers,
                "{header} {{\n  %r = {}\n  ret {to} %r\n}}",
                instruction(&parameters)
            )
            .unwrap();
            text = format!("call {to} {name}({})", typed(&arguments));
        }

        let guard = self.earlier(Type::I1).filter(|_| self.lanes == 1 && self.random.one_in(3));
        if let Some(guard) = guard {
            self.line(&format!("br i1 %v{guard}, label %then{index}, label %join{index}\nthen{index}:\n  %t{index} = {text}"));
            self.line(&format!("br label %join{index}\njoin{index}:"));
            text = format!(
                "phi {to} [ %t{index}, %then{index} ], [ zeroinitializer, %{} ]",
                self.block
            );
            self.block = format!("join{index}");
        }
        self.line(&format!("%v{index} = {text}"));
        let stored = !self.random.one_in(4);
        if stored && ty == Type::I1 {
            let (bytes, address) = (self.shaped("i8"), self.address(ty));
            self.line(&format!(
                "%b{index} = zext {to} %v{index} to {bytes}\n  store {bytes} %b{index}, {address}"
            ));
        } else if stored {
            let address = self.address(ty);
            self.line(&format!("store {to} %v{index}, {address}"));
        }
        let spelling = (!op.starts_with("fpto")).then(|| format!("%v{index}"));
        self.record(
            op,
            Step { ty, spelling },
            mode,
            &operands,
            (guard, stored, predicate as u64 + 1),
        );
    }

    /// Back ends like to fold a negation into its neighbours, which is wrong in a directed mode.
    fn negation(&mut self, operand: usize) {
        let Step { ty, spelling: Some(spelling) } = &self.steps[operand] else { return };
        let (ty, spelling, name) = (*ty, spelling.clone(), format!("%v{}", self.steps.len()));
        if FLOATS.contains(&ty) {
            let (shaped, address) = (self.ty(ty), self.address(ty));
            self.line(&format!(
                "{name} = fneg {shaped} {spelling}\n  store {shaped} {name}, {address}"
            ));
            self.record(
                "fneg",
                Step { ty, spelling: Some(name) },
                DYNAMIC,
                &[operand],
                (None, true, 0),
            );
        }
    }

    fn set_mode(&mut self, mode: usize) {
        self.line(&format!("call void @set_mode(i32 {mode})"));
        self.record("set_mode", Step { ty: Type::I1, spelling: None }, mode, &[], (None, false, 0));
    }

    fn generate(&mut self) {
        if self.changes_mode {
            self.set_mode(0);
        }
        let probes = self.random.one_in(4);
        // Flags hide one another, so strict programs are short.
        for _ in 0..=self.random.below(if self.strict { 3 } else { 9 }) {
            self.operation();
            if self.random.one_in(3) {
                let operand = if self.random.one_in(2) {
                    self.steps.len() - 1
                } else {
                    self.random.below(self.steps.len())
                };
                self.negation(operand);
            }
            if self.changes_mode && self.steps.len() < 40 && self.random.one_in(2) {
                let mode = self.random.below(4);
                self.set_mode(mode);
            } else if probes && self.random.one_in(3) {
                self.line("call void @probe()");
            }
        }
    }
}

/// `count` programs: the IR that defines `entries`, and the contents of `programs.inc`.
pub fn programs(seed: u64, count: usize) -> (String, String) {
    let mut random = Random(seed);
    let mut ir = "declare void @set_mode(i32)\ndeclare void @probe()\n".to_owned();
    let mut tables = String::new();
    for index in 0..count {
        let (lanes, strict, any_mode) =
            (random.pick(&[1, 1, 1, 1, 1, 2, 3, 4, 8, 16]), random.one_in(2), !random.one_in(3));
        let mut program = Program {
            name: format!("program{index}"),
            lanes,
            strict,
            any_mode,
            changes_mode: any_mode && random.one_in(4),
            modes: (0..=random.below(4))
                .map(|_| random.pick(&[0, 1, 1, 2, 2, 3, 4, DYNAMIC, DYNAMIC]))
                .collect(),
            floats: (0..=random.below(2)).map(|_| random.pick(&FLOATS)).collect(),
            random: &mut random,
            steps: Vec::new(),
            table: String::new(),
            body: String::new(),
            block: "loop".to_owned(),
            helpers: String::new(),
        };
        program.generate();
        let attributes = program.attributes(program.changes_mode);
        let Program { name, body, block, helpers, table, steps, .. } = program;
        writeln!(
            ir,
            "{helpers}define void @{name}(ptr noalias %rows, i64 %cases) {attributes} {{\nentry:\n  br label %loop\nloop:\n  \
             %i = phi i64 [ 0, %entry ], [ %next, %{block} ]\n{body}  %next = add nuw nsw i64 %i, {lanes}\n  \
             %done = icmp sge i64 %next, %cases\n  br i1 %done, label %exit, label %loop\nexit:\n  ret void\n}}"
        )
        .unwrap();
        writeln!(
            tables,
            "{{{}, {lanes}, {}, {}, {{\n{table}}}}},",
            steps.len(),
            u8::from(strict),
            u8::from(any_mode)
        )
        .unwrap();
    }
    let entries: Vec<String> = (0..count).map(|index| format!("ptr @program{index}")).collect();
    writeln!(ir, "@entries = constant [{count} x ptr] [{}]", entries.join(", ")).unwrap();
    (ir, tables)
}
