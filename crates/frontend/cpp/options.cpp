// The attributes `target`, `option` and `optimize`.
#include "attributes.h"
#include "control.h"

using namespace clang;
using namespace tailor;

namespace {

constexpr StringRef Group = "ignored-attributes";

/// Clang lets no annotation stand on a function that has versions by `target`, and only finds out
/// that it has at the second one.
void forgetFactsOfVersions(FunctionDecl *Function) {
  auto IsOurs = [](Attr *Found) { return isa<AnnotateAttr>(Found) && Found->isImplicit(); };
  DeclContext *Scope = Function->getDeclContext()->getRedeclContext();
  if (!Scope->isLookupContext())
    return;
  for (NamedDecl *Other : Scope->lookup(Function->getDeclName())) {
    auto *Target = Other->getAttr<TargetAttr>();
    if (Target && Function->getASTContext().hasSameType(cast<ValueDecl>(Other)->getType(),
                                                        Function->getType()))
      llvm::erase_if(Other->getAttrs(), IsOurs);
  }
}

struct Target : FunctionAttribute {
  explicit Target(StringRef Name) : FunctionAttribute(Name, /*TakesArguments=*/true) {}

  AttrHandling handleDeclAttribute(Sema &S, Decl *D, const ParsedAttr &Attribute) const override {
    auto Lists = strings(S, Attribute);
    if (!Lists)
      return AttributeNotApplied;
    SourceLocation Place = Attribute.getLoc();
    if (Lists->empty()) {
      report(S.Diags, Place, DiagnosticsEngine::Error, "this attribute needs a string of options");
      return AttributeNotApplied;
    }
    const TargetInfo &Info = S.Context.getTargetInfo();
    std::string List = llvm::join(*Lists, ",");
    // Under offloading, a file holds attributes for two architectures, which clang sorts out.
    const Reading &Read = readTarget(Info, List);
    bool IsOffloading = S.Context.getAuxTargetInfo();
    std::string Options = IsOffloading ? List : Read.Target;
    if (IsOffloading || !Info.getTriple().isX86() ? S.checkTargetAttr(Place, Options)
                                                  : !Read.report(S.Diags, Place, Group))
      return AttributeNotApplied;

    bool IsIntrinsic = D->hasAttr<AlwaysInlineAttr>() && S.SourceMgr.isInSystemHeader(Place);
    if (!IsIntrinsic) {
      UsesControl = true;
      forgetFactsOfVersions(cast<FunctionDecl>(D));
    }
    if (!Read.Settings.empty())
      recordFact(D, Attribute.getRange(), OwnSettings, Read.Settings);
    if (auto *Earlier = D->getAttr<TargetAttr>(); Earlier && !IsOffloading) {
      Options = readTarget(Info, joined(Earlier->getFeaturesStr(), Options)).Target;
      D->dropAttr<TargetAttr>();
    }
    if (!Options.empty())
      D->addAttr(TargetAttr::Create(S.Context, Options, Attribute.getRange()));
    return AttributeApplied;
  }
};

struct ReplacedTarget : Target {
  ReplacedTarget() : Target(replacementName("target")) {}
};

struct Option : Target {
  Option() : Target("option") {}
};

struct Optimize : FunctionAttribute {
  Optimize() : FunctionAttribute("optimize", /*TakesArguments=*/true) {}

  static std::optional<std::string> spelling(Sema &S, const Expr *Argument) {
    if (!Argument || Argument->isValueDependent())
      return std::nullopt;
    auto *Literal = dyn_cast<StringLiteral>(Argument->IgnoreParenCasts());
    if (Literal && Literal->getCharByteWidth() == 1)
      return Literal->getString().str();
    if (auto Number = Argument->getIntegerConstantExpr(S.Context))
      return toString(*Number, 10);
    return std::nullopt;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D, const ParsedAttr &Attribute) const override {
    std::string List;
    for (unsigned I = 0; I < std::max(1u, Attribute.getNumArgs()); I++) {
      bool IsGiven = I < Attribute.getNumArgs() && Attribute.isArgExpr(I);
      Expr *Argument = IsGiven ? Attribute.getArgAsExpr(I) : nullptr;
      auto Spelled = spelling(S, Argument);
      if (!Spelled) {
        report(S.Diags, Argument ? Argument->getBeginLoc() : Attribute.getLoc(),
               DiagnosticsEngine::Error, "'optimize' takes string literals or a number");
        return AttributeNotApplied;
      }
      List = joined(List, *Spelled);
    }
    CompilerInstance *Compiler = compilerOf(S.PP);
    if (!Compiler)
      return AttributeNotApplied;
    Reading Read = readOptimize(*Compiler, List);
    Read.report(S.Diags, Attribute.getLoc(), Group);
    UsesControl = true;
    if (!Read.Settings.empty())
      recordFact(D, Attribute.getRange(), OwnSettings, Read.Settings);
    return AttributeApplied;
  }
};

ParsedAttrInfoRegistry::Add<ReplacedTarget> RegisteredTarget("tailor-target", "");
ParsedAttrInfoRegistry::Add<Option> RegisteredOption("tailor-option", "");
ParsedAttrInfoRegistry::Add<Optimize> RegisteredOptimize("tailor-optimize", "");
ReplaceAttribute Replaced("target");

} // namespace
