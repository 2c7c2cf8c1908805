// Attributes of functions, and how one of ours takes the place of clang's own.
#pragma once

#include "clang/Sema/ParsedAttr.h"

namespace tailor {

/// Spelled `__attribute__((name))`, `[[gnu::name]]` or `[[tailor::name]]`.
class FunctionAttribute : public clang::ParsedAttrInfo {
  std::string Names[4];
  llvm::SmallVector<Spelling, 9> Storage;

protected:
  FunctionAttribute(llvm::StringRef Name, bool TakesArguments);

  /// Applies the attribute of clang's whose place this one has taken.
  void applyClangs(clang::Sema &, clang::Decl *, const clang::ParsedAttr &) const;

  bool diagAppertainsToDecl(clang::Sema &, const clang::ParsedAttr &,
                            const clang::Decl *) const override;

  void getPragmaAttributeMatchRules(
      llvm::SmallVectorImpl<std::pair<clang::attr::SubjectMatchRule, bool>> &,
      const clang::LangOptions &) const override;
};

} // namespace tailor
