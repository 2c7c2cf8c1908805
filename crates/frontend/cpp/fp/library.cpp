#include "fp/library.h"

using namespace clang;
using namespace tailor;

namespace {

bool isInSystemHeader(const Decl *D) {
  return D->getASTContext().getSourceManager().isInSystemHeader(D->getLocation());
}

} // namespace

bool tailor::isFloating(QualType Type) {
  return !Type.isNull() && (Type->hasFloatingRepresentation() || Type->isComplexType());
}

bool tailor::isFloatingVector(QualType Type, const ASTContext &Context) {
  return (Type->isVectorType() && isFloating(Type)) ||
         ((Type->isSveVLSBuiltinType() || Type->isRVVVLSBuiltinType()) &&
          Type->getSizelessVectorEltType(Context)->isFloatingType());
}

bool tailor::isSimdWrapper(const FunctionDecl *F) {
  auto IsVector = [&](QualType Type) { return isFloatingVector(Type, F->getASTContext()); };
  // SVE's intrinsics are declared alike, but are builtins and have no address.
  return F && !F->getBuiltinID() && F->hasAttr<AlwaysInlineAttr>() && F->hasAttr<NoDebugAttr>() &&
         isInSystemHeader(F) &&
         (IsVector(F->getReturnType()) ||
          llvm::any_of(F->parameters(), [&](auto *P) { return IsVector(P->getType()); }));
}

std::optional<LibraryFunction> tailor::libraryFunction(const FunctionDecl *F) {
  if (!F || !F->getIdentifier() || isa<CXXMethodDecl>(F) || !F->getType()->isFunctionProtoType())
    return std::nullopt;
  StringRef Name = F->getName();
  bool IsOverload = Name.consume_front("__tg_") || (F->isInStdNamespace() && !F->isExternC());
  if (!IsOverload) {
    const FunctionDecl *Definition = F->getDefinition();
    if (!Name.consume_front("__builtin_") &&
        (!F->isExternC() || (Definition && !isInSystemHeader(Definition))))
      return std::nullopt;
    auto *Label = F->getAttr<AsmLabelAttr>();
    return LibraryFunction{Name.str(), (Label ? Label->getLabel() : Name).str(), F->getType()};
  }
  if (!isInSystemHeader(F) || F->param_empty())
    return std::nullopt;

  // The templates of <cmath> promote their arguments to the type that they return.
  ASTContext &Context = F->getASTContext();
  SmallVector<QualType, 3> Parameters;
  bool Scales = Name == "ldexp" || Name.starts_with("scalb");
  QualType Result = F->getReturnType(),
           Promoted = Result->isRealFloatingType() ? Result : Context.DoubleTy;
  for (const ParmVarDecl *Parameter : F->parameters()) {
    QualType Type = Parameter->getType().getUnqualifiedType();
    if (!Type->isArithmeticType())
      return std::nullopt;
    bool Promotes = F->getPrimaryTemplate() && (Parameters.empty() || !Scales);
    Parameters.push_back(Promotes ? Promoted : Type);
  }
  auto *Complex = Parameters[0]->getAs<ComplexType>();
  QualType Real = Complex ? Complex->getElementType() : Parameters[0];
  const char *Suffix = Context.hasSameType(Real, Context.FloatTy)        ? "f"
                       : Context.hasSameType(Real, Context.LongDoubleTy) ? "l"
                       : Context.hasSameType(Real, Context.DoubleTy)     ? ""
                                                                         : nullptr;
  if (!Suffix)
    return std::nullopt;
  std::string Symbol = (Twine(Complex ? "c" : "") + Name + Suffix).str();
  return LibraryFunction{Symbol, Symbol, Context.getFunctionType(Result, Parameters, {})};
}

bool tailor::isMathWrapper(const FunctionDecl *F) {
  return F && !F->isExternC() && !F->getBuiltinID() && libraryFunction(F);
}
