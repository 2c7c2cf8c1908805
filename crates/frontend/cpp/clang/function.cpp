// What a function's declaration says. The Rust half is src/clang/function.rs.
#include "clang/function.h"

#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace tailor;

FunctionDecl *tailor::functionAround(DeclContext *Context) {
  while (isa<CapturedDecl, BlockDecl>(Context))
    Context = Context->getParent();
  return dyn_cast<FunctionDecl>(Context);
}

namespace tailor {

bool tailor_function_is(FunctionRef F, Quality Asked) {
  switch (Asked) {
  case Quality::Inlined:
    return F->isInlined();
  case Quality::Instance:
    return F->isTemplateInstantiation();
  case Quality::Templated:
    return F->isTemplated();
  case Quality::ExternallyVisible:
    return F->isExternallyVisible();
  case Quality::Variadic:
    return F->isVariadic();
  case Quality::MultiVersion:
    return F->isMultiVersion();
  case Quality::Definition:
    return F->doesThisDeclarationHaveABody();
  case Quality::AlwaysInline:
    return F->hasAttr<AlwaysInlineAttr>();
  case Quality::Hot:
    return F->hasAttr<HotAttr>();
  case Quality::Optnone:
    return F->hasAttr<OptimizeNoneAttr>();
  case Quality::ClonableByClang: {
    auto *Method = dyn_cast<CXXMethodDecl>(F);
    bool IsSpecial = Method && (Method->isVirtual() || Method->getParent()->isLambda() ||
                                isa<CXXConstructorDecl, CXXDestructorDecl>(F));
    return F->getASTContext().getTargetInfo().supportsMultiVersioning() && !IsSpecial &&
           !F->isMain() && !F->getDescribedFunctionTemplate() &&
           !F->getReturnType()->isUndeducedType();
  }
  }
  llvm_unreachable("every quality is listed");
}

FunctionRef tailor_function_pattern(FunctionRef F) { return F->getTemplateInstantiationPattern(); }

FunctionRef tailor_function_previous(FunctionRef F) { return F->getPreviousDecl(); }

FunctionRef tailor_function_latest(FunctionRef F) { return F->getMostRecentDecl(); }

FunctionRef tailor_function_enclosing(FunctionRef F) {
  auto *Method = dyn_cast<CXXMethodDecl>(F);
  bool IsLambda = Method && Method->getParent()->isLambda();
  return IsLambda ? functionAround(Method->getParent()->getDeclContext()) : nullptr;
}

void tailor_function_namesakes(FunctionRef F, Each<FunctionRef> Visit) {
  DeclContext *Scope = F->getDeclContext()->getRedeclContext();
  if (Scope->isLookupContext())
    for (NamedDecl *Found : Scope->lookup(F->getDeclName()))
      if (auto *Other = dyn_cast<FunctionDecl>(Found);
          Other && F->getASTContext().hasSameType(Other->getType(), F->getType()))
        Visit(Other);
}

PlaceRef tailor_function_place(FunctionRef F) { return wrap(F->getLocation()); }

void tailor_function_name(FunctionRef F, Sink Name) { Name(F->getNameAsString()); }

void tailor_function_annotations(FunctionRef F, bool WithInherited, Sink Texts) {
  for (auto *Annotation : F->specific_attrs<AnnotateAttr>())
    if (WithInherited || !Annotation->isInherited())
      Texts(Annotation->getAnnotation());
}

void tailor_function_annotate(FunctionRef F, Str Text, bool IsInherited) {
  auto *New = AnnotateAttr::CreateImplicit(F->getASTContext(), Text, nullptr, 0, F->getLocation());
  New->setInherited(IsInherited);
  // `addAttr` would move an inherited one to the front.
  if (F->hasAttrs())
    F->getAttrs().push_back(New);
  else
    F->addAttr(New);
}

void tailor_function_forget_annotation(FunctionRef F, Str Text) {
  if (F->hasAttrs())
    llvm::erase_if(F->getAttrs(), [&](Attr *A) {
      return isa<AnnotateAttr>(A) && cast<AnnotateAttr>(A)->getAnnotation() == Text.ref();
    });
}

bool tailor_function_target(FunctionRef F, TargetAttribute *Found) {
  auto *Target = F->getAttr<TargetAttr>();
  if (Target)
    *Found = {str(Target->getFeaturesStr()), wrap(Target->getLocation()), !Target->isImplicit()};
  return Target;
}

void tailor_function_set_target(FunctionRef F, const TargetAttribute *New) {
  F->dropAttr<TargetAttr>();
  if (New) {
    auto *Target = TargetAttr::Create(F->getASTContext(), New->List, unwrap(New->Place));
    Target->setImplicit(!New->IsWritten);
    F->addAttr(Target);
  }
}

void tailor_function_features(FileRef File, FunctionRef F, Sink Flags) {
  llvm::StringMap<bool> Own;
  bool HasOwn = F && F->hasAttr<TargetAttr>();
  if (HasOwn)
    F->getASTContext().getFunctionFeatureMap(Own, F);
  for (const auto &[Name, IsOn] :
       HasOwn ? Own : File->PP.getTargetInfo().getTargetOpts().FeatureMap)
    Flags(((IsOn ? "+" : "-") + Name).str());
}

void tailor_function_requirement(FunctionRef F, Sink Terms) {
  const ASTContext &Context = F->getASTContext();
  if (unsigned Builtin = F->getBuiltinID()) {
    bool IsOwn = !Context.BuiltinInfo.isAuxBuiltinID(Builtin);
    if (const char *Features = IsOwn ? Context.BuiltinInfo.getRequiredFeatures(Builtin) : nullptr)
      Terms(Features);
  } else if (auto *Target = F->getAttr<TargetAttr>(); Target && F->hasAttr<AlwaysInlineAttr>()) {
    for (StringRef Feature :
         Context.getTargetInfo().parseTargetAttr(Target->getFeaturesStr()).Features)
      if (Feature.consume_front("+"))
        Terms(Feature);
  }
}

void tailor_function_forget_exemptions(FunctionRef F) {
  if (F->hasAttrs())
    llvm::erase_if(F->getAttrs(),
                   [](Attr *A) { return isa<NoSanitizeAttr>(A) && A->isImplicit(); });
}

void tailor_function_exempt(FunctionRef F, Str Check) {
  StringRef Only = Check;
  F->addAttr(NoSanitizeAttr::CreateImplicit(F->getASTContext(), &Only, 1));
}

} // namespace tailor
