// The attributes `clone` and `target_clones`.
#include "attributes.h"
#include "control.h"

using namespace clang;
using namespace tailor;

extern "C" void tailor_check_clone_targets(Str Triple, Str List, Sink Error);

namespace {

struct Clone : FunctionAttribute {
  Clone() : FunctionAttribute("clone", /*TakesArguments=*/false) {}

  AttrHandling handleDeclAttribute(Sema &S, Decl *D, const ParsedAttr &Attribute) const override {
    if (cast<FunctionDecl>(D)->isVariadic()) {
      report(S.Diags, Attribute.getLoc(), DiagnosticsEngine::Error,
             "'clone' cannot be applied to a variadic function");
      return AttributeNotApplied;
    }
    UsesControl = true;
    recordFact(D, Attribute.getRange(), CloneMark);
    return AttributeApplied;
  }
};

struct TargetClones : FunctionAttribute {
  TargetClones() : FunctionAttribute(replacementName("target_clones"), /*TakesArguments=*/true) {}

  AttrHandling handleDeclAttribute(Sema &S, Decl *D, const ParsedAttr &Attribute) const override {
    auto Targets = strings(S, Attribute);
    if (!Targets)
      return AttributeNotApplied;
    std::string List = llvm::join(*Targets, ","), Error;
    tailor_check_clone_targets(str(S.Context.getTargetInfo().getTriple().str()), str(List),
                               into(Error));
    if (!Error.empty()) {
      report(S.Diags, Attribute.getLoc(), DiagnosticsEngine::Error, Error);
      return AttributeNotApplied;
    }
    UsesControl = true;
    recordFact(D, Attribute.getRange(), TargetClonesMark, List);
    return AttributeApplied;
  }
};

ParsedAttrInfoRegistry::Add<Clone> RegisteredClone("tailor-clone", "");
ParsedAttrInfoRegistry::Add<TargetClones> RegisteredTargetClones("tailor-target-clones", "");
ReplaceAttribute Replaced("target_clones");

} // namespace
