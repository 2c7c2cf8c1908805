// Makes clang's constant evaluator round each operation in the mode that it is written under.
#pragma once

#include "fp/written.h"

namespace tailor {

/// The evaluator reads the mode that an expression stores, so that is corrected where it is wrong.
/// It ignores the mode of complex arithmetic and of SIMD intrinsics. Those are computed here, or
/// else kept for run time. These changes are for good, and precompiled files hold them.
class ConstantRounding {
public:
  ConstantRounding(RawFile &File, WrittenModes &Modes)
      : File(File), Context(File.Compiler->getASTContext()), Modes(Modes) {}

  void correct(clang::Decl *);

private:
  clang::Stmt *visit(clang::Stmt *, bool MustBeConstant);
  clang::Expr *withMode(clang::Expr *, llvm::RoundingMode);
  bool isBeyondEvaluator(const clang::Expr *);
  bool wrapperRounds(const clang::Stmt *);
  void keepForRunTime(clang::Expr *);
  void evaluateAgain(clang::VarDecl *);

  RawFile &File;
  clang::ASTContext &Context;
  WrittenModes &Modes;
  llvm::DenseSet<const void *> Done;
  /// Until something changes, the values that clang has computed are right.
  bool HasChanged = false;
};

} // namespace tailor
