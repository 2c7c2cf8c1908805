// The code that a declaration or statement consists of, and changes to it that can be taken back.
#pragma once

#include "clang/AST/ExprCXX.h"

namespace tailor {

/// A record of changes to the syntax tree.
class Edits {
public:
  /// Calls `Set` with the new node now, and with the old one when the change is taken back.
  void replace(clang::Stmt *Old, clang::Stmt *New, std::function<void(clang::Stmt *)> Set);
  size_t count() const { return Done.size(); }
  void takeBackTo(size_t Count);

private:
  std::vector<std::pair<clang::Stmt *, std::function<void(clang::Stmt *)>>> Done;
};

/// Returns what is to stand in a node's place, which may be the node itself.
using Mapping = llvm::function_ref<clang::Stmt *(clang::Stmt *)>;

/// Maps each part of a statement that runs when the statement does. A lambda's body is none, and
/// neither is what `defaultValue` gives. Without `Record`, changes are for good.
void mapParts(clang::Stmt *, Mapping, Edits *Record = nullptr);

/// The same for a function's body and member initializers, a variable's initializer, or the
/// expressions of a declared reduction.
void mapCode(clang::Decl *, Mapping, Edits *Record = nullptr);

bool anyPart(const clang::Stmt *, llvm::function_ref<bool(const clang::Stmt *)>);
bool anyCode(const clang::Decl *, llvm::function_ref<bool(const clang::Stmt *)>);

/// The default argument or member initializer that a node stands for, if it does. Its uses share
/// it.
clang::Expr *defaultValue(const clang::Stmt *);

/// Whether a declaration has code of the kinds above, outside any template.
bool hasCode(const clang::Decl *);

} // namespace tailor
