// OpenMP's reductions, whose partial results are combined in the mode of their clause.
#pragma once

#include "fp/written.h"

namespace tailor {

/// The first update of one of a directive's reduction variables that rounds in a constant mode,
/// though the clause's own arithmetic stands outside that mode.
const clang::Expr *findDirectedUpdate(const clang::Stmt *, WrittenModes &,
                                      const clang::ASTContext &);

} // namespace tailor
