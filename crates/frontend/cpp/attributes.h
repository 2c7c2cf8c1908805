// What the plugin's function attributes share.
#pragma once

#include "plugin.h"

#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

namespace tailor {

/// An attribute of functions, spelled `__attribute__((name))`, `[[gnu::name]]` or
/// `[[tailor::name]]`.
class FunctionAttribute : public clang::ParsedAttrInfo {
  std::string Names[3];
  llvm::SmallVector<Spelling, 5> Storage;

protected:
  FunctionAttribute(llvm::StringRef Name, bool TakesArguments);

  bool diagAppertainsToDecl(clang::Sema &, const clang::ParsedAttr &,
                            const clang::Decl *) const override;

  void getPragmaAttributeMatchRules(
      llvm::SmallVectorImpl<std::pair<clang::attr::SubjectMatchRule, bool>> &,
      const clang::LangOptions &) const override;

  /// The attribute's arguments, or nothing after an error about one that is no string literal.
  static std::optional<std::vector<std::string>> strings(clang::Sema &, const clang::ParsedAttr &);
};

/// The name under which the plugin registers its replacement for one of clang's own attributes.
std::string replacementName(llvm::StringRef Builtin);

/// Makes the parser hand that attribute of clang's to the replacement, which a plugin cannot do
/// by registering the same name.
struct ReplaceAttribute {
  explicit ReplaceAttribute(llvm::StringRef Builtin);
};

} // namespace tailor
