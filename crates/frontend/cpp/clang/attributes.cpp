#include "clang/attributes.h"
#include "hooks.h"

using namespace clang;
using namespace tailor;

namespace {

/// A plugin cannot replace one of clang's attributes by registering the same name. So ours is
/// registered under another, to which the token is renamed.
constexpr StringRef Replaced[] = {"target", "target_clones", "target_version"};

std::string registeredName(StringRef Name) {
  return (llvm::is_contained(Replaced, Name) ? "tailor_" + Name : Name).str();
}

} // namespace

FunctionAttribute::FunctionAttribute(StringRef Spelled, bool TakesArguments) {
  Names[0] = registeredName(Spelled);
  Names[1] = "gnu::" + Names[0];
  Names[2] = "tailor::" + Names[0];
  // `__has_c_attribute` and its kin ask for this one, whatever the scope.
  Names[3] = Spelled;
  Storage.push_back({ParsedAttr::AS_GNU, Names[0].c_str()});
  for (auto Syntax : {ParsedAttr::AS_CXX11, ParsedAttr::AS_C23})
    // Clang parses the arguments only if it finds the bare name too.
    for (const std::string &Name : Names)
      Storage.push_back({Syntax, Name.c_str()});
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
    RawFile::of(S.PP).report(Attribute.getLoc(), Complaint::Error,
                             "this attribute only applies to functions");
  return isa<FunctionDecl>(D);
}

void FunctionAttribute::applyClangs(Sema &S, Decl *D, const ParsedAttr &Attribute) const {
  SmallVector<ArgsUnion> Arguments;
  for (unsigned I = 0; I < Attribute.getNumArgs(); ++I)
    Arguments.push_back(Attribute.getArg(I));
  AttributeFactory Factory;
  ParsedAttributes Original(Factory);
  Original.addNew(S.PP.getIdentifierInfo(Names[3]), Attribute.getRange(), AttributeScopeInfo(),
                  Arguments.data(), Arguments.size(), ParsedAttr::Form::GNU());
  S.ProcessDeclAttributeList(S.getCurScope(), D, Original);
}

namespace {

/// Renames a replaced attribute where it stands in an attribute list, and nowhere else.
class Renamer : public FileHook {
  llvm::SmallDenseMap<const IdentifierInfo *, IdentifierInfo *, 8> Replacements;
  /// The two tokens before this one, the latest first.
  tok::TokenKind Before[2] = {tok::unknown, tok::unknown};
  const IdentifierInfo *LastName = nullptr;
  /// For each open parenthesis, whether it is the inner one of `__attribute__((`.
  llvm::SmallVector<bool, 32> Parentheses;
  bool UsesOurScope = false;
  /// For each open square bracket, whether it directly follows another.
  llvm::SmallVector<bool, 8> Brackets;

  bool namesOurScope() const {
    return LastName &&
           llvm::is_contained<StringRef>({"gnu", "__gnu__", "tailor"}, LastName->getName());
  }

  bool atAttributeName() const {
    if (!Brackets.empty() && Brackets.back())
      if (Before[0] == tok::coloncolon
              ? namesOurScope()
              : UsesOurScope && (Before[0] == tok::colon || Before[0] == tok::comma))
        return true;
    return !Parentheses.empty() && Parentheses.back() &&
           (Before[0] == tok::l_paren || Before[0] == tok::comma);
  }

public:
  using FileHook::FileHook;

  // Only a file that is parsed is renamed: the output of -E must suit any compiler.
  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &) override {
    for (StringRef Name : Replaced)
      for (const std::string &Spelled : {Name.str(), ("__" + Name + "__").str()})
        Replacements[File.PP.getIdentifierInfo(Spelled)] =
            File.PP.getIdentifierInfo(registeredName(Name));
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
      UsesOurScope &= !Brackets.pop_back_val();
    } else if (Seen.is(tok::colon) && Before[1] == tok::kw_using) {
      UsesOurScope = namesOurScope();
    }
    Before[1] = std::exchange(Before[0], Seen.getKind());
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookAttributeNames(RawFile &File) {
  return std::make_unique<Renamer>(File);
}
