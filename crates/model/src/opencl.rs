//! The builtins of OpenCL C that tailor implements.

/// A function with which a work-item finds its place in the range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Query {
    Dimensions,
    GlobalId,
    GlobalSize,
    GlobalOffset,
    LocalId,
    LocalSize,
    GroupId,
    Groups,
    GlobalLinearId,
    LocalLinearId,
}

impl Query {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "get_work_dim" => Self::Dimensions,
            "get_global_id" => Self::GlobalId,
            "get_global_size" => Self::GlobalSize,
            "get_global_offset" => Self::GlobalOffset,
            "get_local_id" => Self::LocalId,
            "get_local_size" | "get_enqueued_local_size" => Self::LocalSize,
            "get_group_id" => Self::GroupId,
            "get_num_groups" => Self::Groups,
            "get_global_linear_id" => Self::GlobalLinearId,
            "get_local_linear_id" => Self::LocalLinearId,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub enum Operation {
    Intrinsic(&'static str),
    LeadingZeros,
    HighProduct { is_signed: bool },
}

/// A builtin's number of arguments, and its operation on signed, unsigned and floating types.
pub fn operation(name: &str) -> Option<(usize, [Option<Operation>; 3])> {
    let call = |name| Some(Operation::Intrinsic(name));
    let high = |is_signed| Some(Operation::HighProduct { is_signed });
    let (zeros, count) = (Some(Operation::LeadingZeros), call("llvm.ctpop"));
    Some(match name {
        "clz" => (1, [zeros, zeros, None]),
        "popcount" => (1, [count, count, None]),
        "mul_hi" => (2, [high(true), high(false), None]),
        "min" => (2, [call("llvm.smin"), call("llvm.umin"), call("llvm.minnum")]),
        "max" => (2, [call("llvm.smax"), call("llvm.umax"), call("llvm.maxnum")]),
        "fmin" => (2, [None, None, call("llvm.minnum")]),
        "fmax" => (2, [None, None, call("llvm.maxnum")]),
        "fma" => (3, [None, None, call("llvm.fma")]),
        "mad" => (3, [None, None, call("llvm.fmuladd")]),
        "sqrt" => (1, [None, None, call("llvm.sqrt")]),
        _ => return None,
    })
}

pub fn is_builtin(name: &str) -> bool {
    operation(name).is_some() || Query::named(name).is_some()
}
