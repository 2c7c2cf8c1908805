//! What an environment allows the optimizer to do. Passes call these rules and never restate them.

use super::{Denormal, Env, ExceptMode, Fixed, FunctionEnv, Rounding};

/// The side effects that an operation must show to the optimizer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effects {
    /// It stays on its side of whatever may change a mode or test a flag.
    pub ordered: bool,
    /// It runs exactly as often as the program says, whether or not its result is used.
    pub observed: bool,
    pub speculatable: bool,
    pub will_return: bool,
}

impl Env {
    fn is_masked(&self) -> bool {
        self.except == Some(ExceptMode::Masked)
    }

    /// Whether control always continues past the operation. A trap that need not happen counts as returning.
    pub fn will_return(&self) -> bool {
        self.is_masked() || !self.strict_except
    }

    /// Whether the operation may go once its result is unused.
    pub fn may_delete(&self, function: &FunctionEnv) -> bool {
        !self.strict_except || (self.is_masked() && !function.status_read)
    }

    /// Whether an exception that the program does not raise would go unnoticed.
    pub fn may_add_exceptions(&self, function: &FunctionEnv) -> bool {
        self.is_masked() && !function.status_read
    }

    /// Whether the operation may run on a path that did not run it.
    pub fn may_speculate(&self, function: &FunctionEnv) -> bool {
        self.may_add_exceptions(function) && function.is_fixed()
    }

    /// Whether an operand may stand in for a result that only differs from it by quieting a NaN.
    pub fn may_skip_canonicalization(&self) -> bool {
        !self.strict_snan
    }

    /// Whether a second evaluation may reuse the first, whatever lies between them.
    pub fn may_merge_anywhere(&self, function: &FunctionEnv) -> bool {
        let modes_known = self.dynamic_rounding.is_some() && self.except.is_some();
        self.may_delete(function) && (function.is_fixed() || modes_known)
    }

    /// Whether two operations may be rewritten into new ones, which then take this environment.
    pub fn may_combine(&self, other: &Self, function: &FunctionEnv) -> bool {
        self == other && self.may_add_exceptions(function) && self.may_merge_anywhere(function)
    }

    /// Whether several iterations may run at once. That raises the same flags, but moves a trap past stores.
    pub fn may_vectorize(&self, imprecise_traps: bool) -> bool {
        self.will_return() || imprecise_traps
    }

    /// Whether an instruction that raises no exception at all may implement the operation.
    pub fn may_suppress_exceptions(&self) -> bool {
        !self.strict_except
    }

    /// The mode that has to be put in force for the operation, if the dynamic one is not known to be it.
    pub fn mode_to_establish(&self) -> Option<Rounding> {
        self.rounding.filter(|&mode| Some(mode) != self.dynamic_rounding)
    }

    /// Whether the operation must keep subnormals that the dynamic mode may flush.
    pub fn overrides_flushing(&self) -> bool {
        self.denormals
            .iter()
            .any(|side| side.mode == Some(Denormal::Ieee) && side.dynamic != Some(Denormal::Ieee))
    }

    /// Whether an unannotated LLVM instruction is a correct stand-in. `rounds` says if the mode can affect the result.
    pub fn may_be_plain(&self, rounds: bool, function: &FunctionEnv) -> bool {
        let nearest = self.dynamic_rounding == Some(Rounding::ToNearest)
            && self.mode_to_establish().is_none();
        !self.strict_snan
            && !self.strict_except
            && self.denormals == Self::DEFAULT.denormals
            && self.may_add_exceptions(function)
            && function.except.is_fixed()
            && (!rounds || (nearest && function.rounding.is_fixed()))
    }

    pub fn effects(&self, rounds: bool, function: &FunctionEnv) -> Effects {
        // Even in a function whose mode is fixed, its callers must see that the mode is read.
        let reads_rounding = rounds && self.mode_to_establish().is_none();
        let claim_is_local = self.dynamic_rounding.is_some() && !function.rounding.is_fixed();
        let unnoticed = self.may_add_exceptions(function) && function.except.is_fixed();
        Effects {
            ordered: reads_rounding || claim_is_local || !unnoticed,
            observed: !self.may_delete(function),
            speculatable: self.may_speculate(function),
            will_return: self.will_return(),
        }
    }

    /// Says how the operation's claims contradict its function's, if they do.
    pub fn contradiction(&self, function: &FunctionEnv) -> Option<String> {
        fn clash<T: Copy + PartialEq>(
            field: &str,
            fixed: Fixed<T>,
            claimed: Option<T>,
            name: fn(T) -> &'static str,
        ) -> Option<String> {
            let (fixed, claimed) =
                fixed.known().zip(claimed).filter(|_| fixed.excludes(claimed))?;
            let (fixed, claimed) = (name(fixed), name(claimed));
            Some(format!(
                "`{field}: {claimed}` contradicts the function, whose fixed_fpenv has `{field}: {fixed}`"
            ))
        }
        let denormal = |side: usize| {
            // Flushing is never required, so an operation that expects none is at home in any function.
            let claimed = self.denormals[side].dynamic.filter(|&mode| mode != Denormal::Ieee);
            clash(
                super::env::DYNAMIC_DENORMAL_FIELDS[side],
                function.denormals[side],
                claimed,
                Denormal::name,
            )
        };
        clash("dynamic_rounding_mode", function.rounding, self.dynamic_rounding, Rounding::name)
            .or_else(|| clash("except_mode", function.except, self.except, ExceptMode::name))
            .or_else(|| denormal(0))
            .or_else(|| denormal(1))
    }
}

impl FunctionEnv {
    /// The environment after the body of `callee` is inlined.
    pub fn after_inlining(mut self, callee: &Self) -> Self {
        if !callee.rounding.is_fixed() {
            self.rounding = Fixed::No;
        }
        if !callee.except.is_fixed() {
            self.except = Fixed::No;
        }
        if !callee.is_fixed() {
            self.denormals = [Fixed::No; 2];
        }
        self.status_read |= callee.status_read;
        self
    }

    /// The environment once nothing in the body is found to change a mode.
    pub fn never_changed(mut self) -> Self {
        if !self.rounding.is_fixed() {
            self.rounding = Fixed::Unknown;
        }
        if !self.except.is_fixed() {
            self.except = Fixed::Unknown;
        }
        self
    }

    /// The environment without the claims that an inlined operation contradicts.
    pub fn admitting(mut self, operation: &Env) -> Self {
        if self.rounding.excludes(operation.dynamic_rounding) {
            self.rounding = Fixed::Unknown;
        }
        if self.except.excludes(operation.except) {
            self.except = Fixed::Unknown;
        }
        for (fixed, side) in self.denormals.iter_mut().zip(operation.denormals) {
            if side.dynamic != Some(Denormal::Ieee) && fixed.excludes(side.dynamic) {
                *fixed = Fixed::Unknown;
            }
        }
        self
    }

    /// The environment of an unannotated operation that does not round: it claims only what the function does.
    pub fn exact_operation(&self) -> Env {
        let except = self.except.known().or(Env::DEFAULT.except);
        Env { dynamic_rounding: self.rounding.known(), except, ..Env::DEFAULT }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DYNAMIC: Env = Env { dynamic_rounding: None, ..Env::DEFAULT };
    const UPWARD: Env = Env { rounding: Some(Rounding::Upward), ..Env::DEFAULT };
    const FLAGS: Env = Env { strict_except: true, ..Env::DEFAULT };
    const MAY_TRAP: Env = Env { except: None, ..Env::DEFAULT };
    const ORDINARY: FunctionEnv = FunctionEnv::DEFAULT;
    const CHANGING: FunctionEnv = FunctionEnv::CHANGING;
    const READER: FunctionEnv = FunctionEnv { status_read: true, ..ORDINARY };

    #[test]
    fn deletion_speculation_and_merging() {
        let table = [
            (UPWARD, ORDINARY, [true, true, true]),
            (UPWARD, CHANGING, [true, false, true]),
            (UPWARD, READER, [true, false, true]),
            (DYNAMIC, CHANGING, [true, false, false]),
            (DYNAMIC, CHANGING.never_changed(), [true, true, true]),
            (FLAGS, ORDINARY, [true, true, true]),
            (FLAGS, READER, [false, false, false]),
            (MAY_TRAP, ORDINARY, [true, false, true]),
            (Env::STRICT, ORDINARY, [false, false, false]),
        ];
        for (env, function, expected) in table {
            let allowed = [
                env.may_delete(&function),
                env.may_speculate(&function),
                env.may_merge_anywhere(&function),
            ];
            assert_eq!(allowed, expected, "{env} in {function:?}");
        }
    }

    #[test]
    fn only_a_required_trap_may_not_return() {
        assert_eq!(
            [FLAGS, MAY_TRAP, Env::STRICT].map(|env| env.will_return()),
            [true, true, false]
        );
    }

    #[test]
    fn combining_needs_equal_environments_that_cannot_change() {
        assert!(UPWARD.may_combine(&UPWARD, &CHANGING));
        assert!(DYNAMIC.may_combine(&DYNAMIC, &ORDINARY));
        assert!(!DYNAMIC.may_combine(&DYNAMIC, &CHANGING));
        assert!(!UPWARD.may_combine(&DYNAMIC, &ORDINARY));
        assert!(!UPWARD.may_combine(&UPWARD, &READER));
    }

    #[test]
    fn plain_instructions_need_the_default_environment() {
        assert!(Env::DEFAULT.may_be_plain(true, &ORDINARY));
        assert!(DYNAMIC.may_be_plain(false, &ORDINARY));
        assert!(!DYNAMIC.may_be_plain(true, &ORDINARY));
        assert!(!Env::DEFAULT.may_be_plain(true, &CHANGING));
        assert!(!Env::DEFAULT.may_be_plain(false, &READER));
    }

    #[test]
    fn inlining_keeps_the_weaker_promise() {
        assert_eq!(ORDINARY.after_inlining(&CHANGING), CHANGING);
        assert_eq!(ORDINARY.after_inlining(&CHANGING.never_changed()), ORDINARY);
        assert_eq!(ORDINARY.after_inlining(&READER), READER);
    }
}
