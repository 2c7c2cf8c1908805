// What the plugin's function attributes share.
#include "attributes.h"

using namespace clang;
using namespace tailor;

FunctionAttribute::FunctionAttribute(StringRef Name, bool TakesArguments)
    : Names{Name.str(), ("gnu::" + Name).str(), ("tailor::" + Name).str()} {
  Storage.push_back({ParsedAttr::AS_GNU, Names[0].c_str()});
  for (auto Syntax : {ParsedAttr::AS_CXX11, ParsedAttr::AS_C23})
    // Clang parses the arguments only if it finds the bare name too.
    for (const std::string &Spelled : Names)
      Storage.push_back({Syntax, Spelled.c_str()});
  Spellings = Storage;
  // The largest count means "any number".
  OptArgs = TakesArguments ? 15 : 0;
  IsSupportedByPragmaAttribute = true;
}

void FunctionAttribute::getPragmaAttributeMatchRules(
    SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &Rules, const LangOptions &) const {
  Rules.emplace_back(attr::SubjectMatchRule_function, /*IsSupported=*/true);
}

bool FunctionAttribute::diagAppertainsToDecl(Sema &S, const ParsedAttr &Attribute,
                                             const Decl *D) const {
  if (!isa<FunctionDecl>(D))
    report(S.Diags, Attribute.getLoc(), DiagnosticsEngine::Error,
           "this attribute only applies to functions");
  return isa<FunctionDecl>(D);
}

std::optional<std::vector<std::string>> FunctionAttribute::strings(Sema &S,
                                                                   const ParsedAttr &Attribute) {
  std::vector<std::string> Found;
  for (unsigned I = 0; I < Attribute.getNumArgs(); I++) {
    Expr *Argument = Attribute.isArgExpr(I) ? Attribute.getArgAsExpr(I) : nullptr;
    auto *Literal = Argument ? dyn_cast<StringLiteral>(Argument->IgnoreParenCasts()) : nullptr;
    if (!Literal || Literal->getCharByteWidth() != 1) {
      report(S.Diags, Argument ? Argument->getBeginLoc() : Attribute.getLoc(),
             DiagnosticsEngine::Error, "this attribute takes string literals");
      return std::nullopt;
    }
    Found.push_back(Literal->getString().str());
  }
  return Found;
}

std::string tailor::replacementName(StringRef Builtin) { return ("tailor_" + Builtin).str(); }

namespace {

std::vector<std::string> &replaced() {
  static std::vector<std::string> Names;
  return Names;
}

/// Renames a replaced attribute where it stands in an attribute list, and nowhere else.
class Renamer : public Extension {
  Preprocessor &PP;
  llvm::SmallDenseMap<const IdentifierInfo *, IdentifierInfo *, 8> Replacements;
  /// The two tokens before this one, the latest first.
  tok::TokenKind Before[2] = {tok::unknown, tok::unknown};
  const IdentifierInfo *LastName = nullptr;
  /// For each open parenthesis, whether it is the inner one of `__attribute__((`.
  llvm::SmallVector<bool, 32> Parentheses;
  bool InUsingGnu = false;
  /// For each open square bracket, whether it directly follows another.
  llvm::SmallVector<bool, 8> Brackets;

  bool namesGnu() const {
    return LastName && (LastName->isStr("gnu") || LastName->isStr("__gnu__"));
  }

  bool atAttributeName() const {
    if (!Brackets.empty() && Brackets.back())
      if (Before[0] == tok::coloncolon
              ? namesGnu()
              : InUsingGnu && (Before[0] == tok::colon || Before[0] == tok::comma))
        return true;
    return !Parentheses.empty() && Parentheses.back() &&
           (Before[0] == tok::l_paren || Before[0] == tok::comma);
  }

public:
  explicit Renamer(Preprocessor &PP) : PP(PP) {}

  // Only a file that is parsed is renamed: the output of -E must suit any compiler.
  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &) override {
    for (const std::string &Name : replaced())
      for (const std::string &Spelled : {Name, "__" + Name + "__"})
        Replacements[PP.getIdentifierInfo(Spelled)] = PP.getIdentifierInfo(replacementName(Name));
    return nullptr;
  }

  void watch(Token &Seen) override {
    if (Seen.is(tok::identifier)) {
      IdentifierInfo *Replacement = Replacements.lookup(Seen.getIdentifierInfo());
      if (Replacement && atAttributeName())
        Seen.setIdentifierInfo(Replacement);
      LastName = Seen.getIdentifierInfo();
    } else if (Seen.is(tok::l_paren)) {
      Parentheses.push_back(Before[0] == tok::l_paren && Before[1] == tok::kw___attribute);
    } else if (Seen.is(tok::r_paren) && !Parentheses.empty()) {
      Parentheses.pop_back();
    } else if (Seen.is(tok::l_square)) {
      Brackets.push_back(Before[0] == tok::l_square);
    } else if (Seen.is(tok::r_square) && !Brackets.empty()) {
      InUsingGnu &= !Brackets.pop_back_val();
    } else if (Seen.is(tok::colon) && Before[1] == tok::kw_using) {
      InUsingGnu = namesGnu();
    }
    Before[1] = std::exchange(Before[0], Seen.getKind());
  }
};

Register<Renamer> Registered;

} // namespace

ReplaceAttribute::ReplaceAttribute(StringRef Builtin) { replaced().push_back(Builtin.str()); }
