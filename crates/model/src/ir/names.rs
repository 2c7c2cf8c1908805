//! Every name that tailor puts into IR. Stored objects and bitcode hold many of them, so none may
//! change. The front end's C++ gets them in a generated header.

use super::text::FpMemory;
use super::{Attachment, Fact, ModuleFlag, Need, Prefix, Request, Routine, Section, Symbol};
use crate::fp::{Env, FastMath, FunctionEnv, Op};
use crate::function_options::Origin;

macro_rules! names {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $text:literal;)*) => {
        $($(#[$doc])* pub const $name: $kind = <$kind>::new($text);)*

        /// Each constant's name, and its text.
        pub const ALL: &[(&str, &str)] = &[$((stringify!($name), $text)),*];
    };
}

/// How the name of every fact starts.
pub(super) const ANNOTATION: &str = "tailor-";

names! {
    // From the front end

    /// No identifier has a dot, so these symbols cannot be the program's.
    RESERVED: Prefix = "tailor.";
    /// A call states a fact about the functions that it is passed, or else about its caller.
    STATE_FACT: Prefix = "tailor.fact.";
    /// A declaration with the attributes of a function that has no options.
    BASELINE: Symbol = "tailor.baseline";
    /// The variable that makes clang emit that declaration.
    BASELINE_HOLDER: Symbol = "tailor.marker.baseline";
    /// Each such variable has the type of a struct that is passed as one vector.
    VECTOR_STRUCT: Prefix<String> = "tailor.marker.vector.";
    /// Clang copies no annotation to what it makes of an OpenMP region or a block, but a section.
    OUTLINED_SECTION: Section = "tailor.outlined";

    // Options of a function

    /// The source gives it a target, so automatic cloning leaves it alone.
    OWN_TARGET: Fact = "tailor-own-target";
    /// That target, as clang's attribute holds it, such as `avx2,arch=haswell` or `+sve`.
    STATED_TARGET: Fact<String> = "tailor-stated-target";
    /// Something other than its own attribute gives it a target.
    GIVEN_TARGET: Fact<Origin> = "tailor-given-target";
    /// It is one of the definitions among which clang's resolver chooses.
    VERSIONED: Fact = "tailor-versioned";
    /// In a module, the state of the pragmas where it is written. Only the front end reads it.
    PRAGMAS: Fact<String> = "tailor-pragmas";
    /// The options of its own attributes.
    OWN_SETTINGS: Fact<String> = "tailor-settings";
    /// The options of pragmas, of `hot` and of the function around it. Its own come after these.
    GIVEN_SETTINGS: Fact<String> = "tailor-given-settings";
    /// It has loop pragmas, which look the same in the IR as the command line's `-fno-unroll-loops`.
    LOOP_PRAGMAS: Fact = "tailor-loop-pragmas";
    /// It has floating-point pragmas, which no option may loosen.
    FLOAT_PRAGMAS: Fact = "tailor-float-pragmas";
    /// The source says `optnone`, which outranks a level.
    OPTNONE: Fact = "tailor-optnone";
    /// Clang made it of code that is written in the function which uses it.
    OUTLINED: Fact = "tailor-outlined";
    /// Its `noimplicitfloat` is only there to keep the SLP vectorizer away.
    HIDDEN_FROM_SLP: Fact = "tailor-hidden-from-slp";
    /// Its target was widened for its guarded intrinsics. The value is its real `target-features`.
    GUARDED: Fact<String> = "tailor-guarded";
    /// It is a lambda with such intrinsics, and carries the mark of the function around it.
    MARKED_LAMBDA: Fact = "tailor-marked-lambda";
    /// A call of such a function stands before each guarded intrinsic.
    NEEDS: Prefix<Need> = "tailor.needs.";

    // Cloning

    /// The mark that `__attribute__((clone))` leaves.
    CLONE: Fact = "tailor-clone";
    /// The mark that holds the list of `target_clones`.
    TARGET_CLONES: Fact<String> = "tailor-target-clones";
    /// A marked function waits for its profile. The value says whether it was `noinline`.
    POSTPONED: Fact<bool> = "tailor-postponed";
    /// On a family's entry, from cloning until the family is finished.
    FAMILY: Attachment = "tailor.family";
    /// The name of a version's target. It stays, so that nothing is cloned twice.
    VERSION: Fact<String> = "tailor-version";
    /// Some of the function's loops have clones. It holds the baseline's code for them, and chooses.
    HAS_CLONED_LOOPS: Fact = "tailor-has-cloned-loops";
    /// On a loop's clone: the targets that its function tries first.
    OUTRANKED_BY: Fact<Vec<String>> = "tailor-outranked-by";
    /// The features that a version gives up before it is compiled, though its target has them.
    WITHHELD: Fact<Vec<String>> = "tailor-withheld";
    /// The function for which a version's warnings about loops are reported. Empty for none.
    WARNS_AS: Fact<String> = "tailor-warns-as";
    /// The list of a `target_clones` that stands on a prototype, which other compilers may read.
    DECLARED_CLONES: Fact<String> = "tailor-declared-clones";
    /// Calls a math function in a way that no vector library can replace.
    SCALAR_ROUTINE: Symbol = "tailor.scalar";
    /// The function chooses among its family's versions.
    DISPATCHER: Fact = "tailor-dispatcher";
    /// On a dispatcher: nobody asked for these clones.
    UNASKED: Fact = "tailor-unasked";
    /// Automatic cloning has decided about the function.
    SETTLED: Fact = "tailor-settled";
    /// Why the function was not cloned, until that is final.
    MISSED: Fact<String> = "tailor-missed";
    /// On a call that passes wide vectors: the target of the side whose convention it uses.
    CALL_CPU: Fact<String> = "tailor-abi-target-cpu";
    CALL_FEATURES: Fact<String> = "tailor-abi-target-features";
    CALL_TUNING: Fact<String> = "tailor-abi-tune-cpu";
    CALL_VECTOR_WIDTH: Fact<String> = "tailor-abi-prefer-vector-width";
    /// Makes such a call for a caller with another target.
    ADAPTER: Symbol = "tailor.adapter";
    /// Gives back its vector of the type that the rest spells, until LLVM has vectorized.
    PACKED: Prefix<String> = "tailor.packed.";
    /// The function refers to its records.
    ANCHORED: Fact = "tailor-anchored";
    CLONE_RECORDS: Section = ".tailor.clones";
    TARGET_RECORDS: Section = ".tailor.targets";
    /// In COFF, whose images cut names to 8 bytes: the records, and the code that they describe. That of
    /// the clones, of the functions with a target of their own, and of the fallbacks lies apart.
    COFF_RECORDS: Section = ".tailor";
    COFF_CLONES: Section = ".tclones";
    COFF_TARGETS: Section = ".ttarget";
    COFF_FALLBACKS: Section = ".tbase";
    COFF_RECORD: Symbol = "tailor.record";
    /// Starts the name of the section that holds a level's copy of a Rust program.
    COPY_TEXT: Section = ".tailor.text.";

    // Reparsing

    /// The function was parsed for this target, and may use it. That need not give the baseline's results.
    PARSED_FOR: Fact<String> = "tailor-parsed-for";
    /// Where the CPU has one of these targets, another parse of the function runs in its place.
    REPLACED_AT: Fact<Vec<String>> = "tailor-replaced-at";
    /// A family's body that has a text of its own, and so may get clones of its loops.
    PARSED_BODY: Fact = "tailor-parsed-body";
    /// The module's multiply-adds are fused wherever the code that holds them can.
    CONTRACTS_BY_TARGET: ModuleFlag = "tailor.contracts_by_target";
    /// Runs one level's start-up or exit functions.
    STRUCTOR: Symbol = "tailor.structor";

    // Queries

    /// Whether the CPU has the features that the rest spells.
    CPU_SUPPORTS: Prefix<String> = "tailor.cpu.supports.";
    /// Answers such a query in code that any CPU can run.
    CHECK: Symbol = "tailor.check";
    /// Whether the caller's target fuses the type that the rest names.
    HAVE_FMA: Prefix<String> = "tailor.cpu.have_fma.";
    JULIA_HAVE_FMA: Prefix<String> = "julia.cpu.have_fma.";
    JULIA_SUPPORTS: Prefix<String> = "julia.cpu.supports.";

    // Builtin packs

    /// The carrier of a pack's builtin.
    BUILTIN: Prefix<String> = "tailor.builtin.";
    /// The carrier stands for one machine instruction, which no loop widens.
    SCALAR: Fact = "tailor-scalar";
    /// The index of the lowering that the function's builtins must take. `tailor ext check` sets it.
    FORCED_LOWERING: Fact<usize> = "tailor-forced-lowering";
    /// The lowerings in the function.
    LOWERED: Fact<Vec<String>> = "tailor-lowered";
    /// The features of the function's best clone for builtins.
    WANTED: Fact<String> = "tailor-wanted";

    // Floating point, as the source and `fpenv` syntax state it

    /// A call starts a region with an environment, or stands in for a library call with one.
    FP_REQUEST: Prefix<Request> = "tailor.fp.";
    FP_REGION_END: Symbol = "tailor.fp.end";
    /// In a precompiled file, starts a comment that says where a pragma is in force. Only the front end reads it.
    FP_SPAN: Prefix = "tailor.span.";
    /// The function has precise regions. The value has the flags that they lack.
    PRECISE: Fact<FastMath> = "tailor-fp-precise";
    /// A SIMD intrinsic or a `<cmath>` overload, whose operations belong to its caller.
    WRAPPER: Fact = "tailor-fp-wrapper";
    /// `fpenv(...)` on an instruction.
    ENV_NODE: Attachment = "tailor.fpenv";
    /// `fpenv(...)` on a call.
    ENV: Fact<Env> = "tailor-fpenv";
    FIXED_ENV: Fact<FunctionEnv> = "tailor-fixed-fpenv";
    STATUS_READ: Fact = "tailor-fpstatus-read";
    /// Tells apart the effects that LLVM sees as one on `inaccessiblemem`.
    FP_MEMORY: Fact<FpMemory> = "tailor-fp-memory";
    /// An `fcmp` raises invalid for quiet NaNs too, which the syntax has no other way to say.
    SIGNALING: Attachment = "tailor.signaling";

    // Floating point, while LLVM optimizes

    /// The module may hold carriers. Without this the passes have nothing to do.
    FP_IN_USE: ModuleFlag = "tailor.fp";
    /// The module's traps need not happen in program order.
    UNORDERED_TRAPS: ModuleFlag = "tailor.fp.unordered_traps";
    /// By the `llvm.`, LLVM's cost models price a carrier as one instruction and not as a call.
    FP_CARRIER: Prefix<String> = "llvm.tailor.fp.";
    /// Has no effect but to tell attribute inference that its caller raises flags.
    STATUS_ANCHOR: Symbol = "llvm.tailor.fp.status";
    CARRIED_OP: Fact<Op> = "tailor-fp-op";
    CARRIED_ENV: Fact<Env> = "tailor-fp-env";
    /// For a carrier whose result is an integer, as LLVM allows no flags on such a call.
    CARRIED_FLAGS: Fact<FastMath> = "tailor-fp-flags";
    /// The carrier is precise code among fast-math code.
    SEALED: Fact = "tailor-fp-sealed";
    /// The carrier's last argument says which lanes the program computes.
    MASKED: Fact = "tailor-fp-masked";
    /// On a call: the environment of the function that it was last seen in. LLVM's inliner copies
    /// calls, so these two tell a function what has been inlined into it.
    WITHIN_ENV: Fact<FunctionEnv> = "tailor-fp-within";
    WITHIN_READER: Fact = "tailor-fp-within-reader";
    /// The call is only `noinline` for the time being.
    HELD: Fact = "tailor-fp-held";
    /// The call has its mode in the instruction. This lasts until the switches are placed.
    EMBEDDED: Fact = "tailor-fp-embedded";
    /// The operation gives the same bits in every mode. This lasts as long.
    ANY_MODE: Attachment = "tailor.fp.any_mode";
    /// A loop's hint: it switches modes once for a block of iterations, or runs only if that cannot be done.
    STAGED_LOOP: Attachment = "tailor.loop.staged";
    /// An `fma` stands for a multiply-add that need not be fused.
    OPTIONAL_FUSION: Attachment = "tailor.fmuladd";

    // Correctly rounded functions

    /// Takes the result and the operands of the function that the rest names, and sets `errno` as that would.
    ERRNO_CHECK: Prefix<String> = "llvm.tailor.errno.";
    /// The same, once a result is known to be unusual.
    ERRNO_SETTER: Prefix<String> = "tailor.errno.";
    /// Stands for a function of the C library whose address is taken.
    LIBM_ADDRESS: Prefix<String> = "__tailor_pointer_";
    /// A routine that the object has yet to be given.
    LIBM_ROUTINE: Prefix<Routine> = "tailor.libm.";

    // Sums

    /// The front end calls this before an addition that a pragma keeps in its place.
    ORDERED_ADDITION: Symbol = "tailor.ordered";
    /// It is decided which of the function's loops are sums.
    SUMS_DECIDED: Fact = "tailor-sums-decided";
    /// A call of such a function starts a sum, adds to it or ends it.
    SUM: Prefix<String> = "llvm.tailor.sum.";
    /// A loop's hint: it is kept from being unrolled only for its sums.
    SUMMING_LOOP: Attachment = "tailor.loop.summing";
}

/// What asks for a function to be cloned.
pub const MARKS: [Fact; 2] = [CLONE, TARGET_CLONES.any()];

/// What a function's optimization options consist of.
pub const SETTINGS: [Fact; 5] =
    [OWN_SETTINGS.any(), GIVEN_SETTINGS.any(), LOOP_PRAGMAS, FLOAT_PRAGMAS, OPTNONE];
