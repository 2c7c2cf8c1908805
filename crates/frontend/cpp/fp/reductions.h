// OpenMP's reductions, whose partial results are combined in the mode of their clause.
#pragma once

#include "fp/written.h"

namespace tailor {

/// A use of a reduction variable that may hold a bound, which an ordinary combiner would lose.
struct LostBound {
  const clang::Expr *Use = nullptr;
  /// Whether the use is itself an update in a constant mode.
  bool IsCertain = false;
};

LostBound findLostBound(const clang::Stmt *, WrittenModes &, const clang::ASTContext &);

/// Visits the declared reductions that a directive uses.
void forEachDeclaredReduction(const clang::Stmt *, llvm::function_ref<void(clang::Decl *)>);

} // namespace tailor
