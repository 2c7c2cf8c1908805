#include "fp/library.h"
#include "fp/operations.h"

using namespace clang;
using namespace tailor;

namespace {

/// In `std`, or in a namespace of the library's own within it, as libc++'s `std::__math`.
bool isInStandardLibrary(const Decl *D) {
  const DeclContext *Around = D->getDeclContext()->getRedeclContext();
  for (; !Around->isStdNamespace(); Around = Around->getParent()->getRedeclContext())
    if (auto *Space = dyn_cast<NamespaceDecl>(Around);
        !Space || !Space->getName().starts_with("__"))
      return false;
  return true;
}

} // namespace

bool tailor::isInSystemHeader(const Decl *D) {
  return D->getASTContext().getSourceManager().isInSystemHeader(D->getLocation());
}

bool tailor::isSimdWrapper(const FunctionDecl *F) {
  auto IsVector = [&](QualType Type) { return isFloatingVector(Type, F->getASTContext()); };
  // SVE's intrinsics are declared alike, but are builtins and have no address.
  return F && !F->getBuiltinID() && F->hasAttr<AlwaysInlineAttr>() && F->hasAttr<NoDebugAttr>() &&
         isInSystemHeader(F) &&
         (IsVector(F->getReturnType()) ||
          llvm::any_of(F->parameters(), [&](auto *P) { return IsVector(P->getType()); }));
}

bool tailor::isMathWrapper(const FunctionDecl *F) {
  if (!F || !F->getIdentifier() || F->param_empty() || F->getBuiltinID() ||
      !(F->getName().starts_with("__tg_") || isInStandardLibrary(F)) || F->isExternC() ||
      !isInSystemHeader(F))
    return false;
  // `remquo` and its like take a pointer for a second result.
  auto IsNumber = [](const ParmVarDecl *Parameter) {
    QualType Type = Parameter->getType();
    return (Type->isPointerType() ? Type->getPointeeType() : Type)->isArithmeticType();
  };
  QualType First = F->getParamDecl(0)->getType();
  return First->isArithmeticType() && (isFloating(First) || F->getPrimaryTemplate()) &&
         llvm::all_of(F->parameters(), IsNumber);
}

std::optional<LibraryFunction> tailor::libraryFunction(const FunctionDecl *F) {
  if (!F || !F->getIdentifier() || isa<CXXMethodDecl>(F))
    return std::nullopt;
  StringRef Name = F->getName();
  bool IsOverload = isMathWrapper(F), IsSystems = true;
  if (IsOverload) {
    Name.consume_front("__tg_");
  } else if (!(F->getBuiltinID() && Name.consume_front("__builtin_"))) {
    const FunctionDecl *Definition = F->getDefinition();
    // `_FORTIFY_SOURCE` declares overloads of some.
    bool IsFortified = F->hasAttr<OverloadableAttr>() && isInSystemHeader(F);
    if (!(F->isExternC() || IsFortified) || (Definition && !isInSystemHeader(Definition)))
      return std::nullopt;
    IsSystems = F->getBuiltinID() || llvm::any_of(F->redecls(), isInSystemHeader);
  }
  LibraryKind Kind = tailor_fp_library_kind(str(Name), IsSystems);
  // An overload converts its arguments, so even one for an exact function may round.
  if (Kind == LibraryKind::None || (Kind == LibraryKind::ExactMath && !IsOverload))
    return std::nullopt;
  return LibraryFunction{Name, Kind, IsOverload};
}

bool tailor::isCalledByName(const CallExpr *Call) {
  return isa<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts());
}
