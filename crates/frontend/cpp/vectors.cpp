// The front end's part in passing wide vectors as the function's own target has it.
//
// Clang lays out every call for the file's target. The passes put that right, but only the AST
// knows which structs the x86-64 psABI treats as one vector.
#include "control.h"

#include "clang/Basic/DiagnosticFrontend.h"

using namespace clang;
using namespace tailor;

namespace {

using Features = llvm::StringMap<bool>;

uint64_t registerBits(const Features &Enabled) {
  return Enabled.lookup("avx512f") ? 512 : Enabled.lookup("avx") ? 256 : 128;
}

bool isSystemV(const ASTContext &Context) {
  const llvm::Triple &Triple = Context.getTargetInfo().getTriple();
  return Triple.getArch() == llvm::Triple::x86_64 && !Triple.isX32() && Triple.isOSBinFormatELF() &&
         (Triple.isOSLinux() || Triple.isOSUnknown());
}

/// The types of a record's bases and fields.
SmallVector<QualType> partsOf(const RecordDecl *Record) {
  SmallVector<QualType> Parts;
  if (auto *Class = dyn_cast<CXXRecordDecl>(Record); Class && Class->hasDefinition())
    for (const CXXBaseSpecifier &Base : Class->bases())
      Parts.push_back(Base.getType());
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField())
      Parts.push_back(Field->getType());
  return Parts;
}

/// Whether nothing in a type of up to 64 bits is passed as an integer.
bool hasOnlyFloats(const ASTContext &Context, QualType Type) {
  QualType Element = Context.getBaseElementType(Type);
  if (const RecordDecl *Record = Element->getAsRecordDecl())
    return llvm::all_of(partsOf(Record),
                        [&](QualType Part) { return hasOnlyFloats(Context, Part); });
  return Element->isFloatingType() ||
         (Element->isVectorType() && Context.getTypeSize(Element) == 64);
}

/// Whether clang, given the registers, passes the type as one vector of exactly this size.
bool isOneVector(const ASTContext &Context, QualType Type, uint64_t Bits) {
  if (Type->isIncompleteType() || Type->isDependentType() || Context.getTypeSize(Type) != Bits)
    return false;
  if (auto *Vector = Type->getAs<VectorType>())
    return Context.getTypeSize(Vector->getElementType()) <= 64;
  if (auto *Array = Context.getAsConstantArrayType(Type))
    return isOneVector(Context, Array->getElementType(), Bits);
  RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record || !Record->canPassInRegisters() || Record->hasFlexibleArrayMember())
    return Type->isFloat128Type();
  auto IsWhole = [&](QualType Part) { return isOneVector(Context, Part, Bits); };
  // The other members of a union may share the register. Unlike GCC, clang overlooks long arrays.
  auto Shares = [&](QualType Part) {
    uint64_t Size = Context.getTypeSize(Part);
    auto *Array = Context.getAsConstantArrayType(Part);
    return Size <= 64 ? hasOnlyFloats(Context, Part)
                      : isOneVector(Context, Part, Size) ||
                            (Size > 128 && Array && Array->getZExtSize() > 1);
  };
  SmallVector<QualType> Parts = partsOf(Record);
  return llvm::any_of(Parts, IsWhole) &&
         (Record->isUnion() ? llvm::all_of(Parts, Shares) : Parts.size() == 1);
}

/// A test that spares laying out most records.
bool mayHoldWideVector(const RecordDecl *Record) {
  auto Holds = [](QualType Type) {
    const clang::Type *Element = Type->getBaseElementTypeUnsafe();
    const RecordDecl *Inner = Element->getAsRecordDecl();
    return Inner ? mayHoldWideVector(Inner) : Element->isVectorType();
  };
  return llvm::any_of(partsOf(Record), Holds);
}

uint64_t vectorBits(const ASTContext &Context, QualType Type) {
  return isOneVector(Context, Type, 256) ? 256 : isOneVector(Context, Type, 512) ? 512 : 0;
}

SmallVector<QualType> passedTypes(const FunctionDecl *Function) {
  SmallVector<QualType> Types{Function->getReturnType()};
  for (const ParmVarDecl *Parameter : Function->parameters())
    Types.push_back(Parameter->getType());
  return Types;
}

/// Whether the function passes a vector that only registers of `Bits` let it pass in one.
bool gainsRegisters(const FunctionDecl *Function, uint64_t Bits) {
  const ASTContext &Context = Function->getASTContext();
  uint64_t FileBits = registerBits(Context.getTargetInfo().getTargetOpts().FeatureMap);
  return llvm::any_of(passedTypes(Function), [&](QualType Type) {
    uint64_t Own = vectorBits(Context, Type);
    return Own > FileBits && Own <= Bits;
  });
}

/// Hands the passes a variable that they read and delete.
void emitMarker(CompilerInstance &Compiler, const Twine &Symbol, QualType Type, Expr *Value) {
  ASTContext &Context = Compiler.getASTContext();
  auto *Variable = VarDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {},
                                   &Context.Idents.get(Symbol.str()), Type, nullptr, SC_None);
  Variable->setImplicit();
  Variable->setInit(Value);
  Variable->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol.str()));
  Variable->addAttr(WeakAttr::CreateImplicit(Context));
  Variable->addAttr(NoDebugAttr::CreateImplicit(Context));
  if (Compiler.getPreprocessor().TUKind == TU_Prefix)
    Context.getTranslationUnitDecl()->addHiddenDecl(Variable);
  else
    Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Variable));
}

} // namespace

void tailor::checkVectorPassing(Sema &S, FunctionDecl *Function) {
  ASTContext &Context = S.Context;
  if (!isSystemV(Context))
    return;
  Features Own = featuresOf(Context, Function);
  const Features &File = Context.getTargetInfo().getTargetOpts().FeatureMap;
  uint64_t Bits = registerBits(Own);
  auto IsInSse = [&](QualType Type) {
    return Type->isVectorType() || (Type->isRealFloatingType() && Context.getTypeSize(Type) <= 64);
  };
  if (File.lookup("sse") && !Own.lookup("sse") && llvm::any_of(passedTypes(Function), IsInSse) &&
      factOf(Function, GivenTarget) != "borrowed")
    report(S.Diags, Function->getLocation(), DiagnosticsEngine::Error,
           "this function's target is refused: without SSE, its floating-point arguments or result "
           "would change the ABI");
  if (gainsRegisters(Function, Bits) && Function->isExternallyVisible() && !Function->isInlined() &&
      !Function->isTemplateInstantiation())
    warn(S.Diags, Function->getLocation(), "psabi",
         "'" + Function->getNameAsString() +
             "' passes wide vectors in registers, as GCC and -mavx do; callers that clang compiles "
             "without -mavx pass them in memory");
}

void tailor::allowCallsAcrossTargets([[maybe_unused]] ASTContext &Context) {
  // An LLVM that is built with assertions lets no error be turned off.
#if !LLVM_ENABLE_ABI_BREAKING_CHECKS
  if (isSystemV(Context))
    Context.getDiagnostics().setSeverity(diag::err_avx_calling_convention, diag::Severity::Ignored,
                                         {});
#endif
}

void tailor::describeFile(CompilerInstance &Compiler) {
  ASTContext &Context = Compiler.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  bool IsPrefix = Compiler.getPreprocessor().TUKind == TU_Prefix;
  if (!IsPrefix) {
    auto *Plain = declareSymbol(Context, &Context.Idents.get("__tailor_baseline"), Context.VoidTy,
                                "tailor.baseline");
    Expr *Address = addressOf(Plain, {});
    emitMarker(Compiler, "tailor.marker.baseline", Address->getType(), Address);
  }
  if (!isSystemV(Context))
    return;
  uint64_t FileBits = registerBits(Context.getTargetInfo().getTargetOpts().FeatureMap);
  llvm::SetVector<RecordDecl *> Records;
  // Looking at a record may load more types from a precompiled header.
  for (size_t I = 0; I < Context.getTypes().size(); I++) {
    auto *Found = dyn_cast<RecordType>(Context.getTypes()[I]);
    RecordDecl *Record = Found ? Found->getDecl()->getDefinition() : nullptr;
    if (Record && Record->isCompleteDefinition() && !Record->isInvalidDecl() &&
        !Record->isDependentType() && mayHoldWideVector(Record) &&
        vectorBits(Context, Context.getCanonicalTagType(Record)) > FileBits)
      Records.insert(Record);
  }
  // A precompiled header's markers must not have the names of the file's own.
  std::string Prefix = "tailor.marker.vector." + std::to_string(Sources.getNextLocalOffset()) +
                       (IsPrefix ? ".header." : ".");
  for (auto [Index, Record] : llvm::enumerate(Records)) {
    QualType Type = Context.getCanonicalTagType(Record);
    emitMarker(Compiler, Prefix + Twine(Index), Type, new (Context) ImplicitValueInitExpr(Type));
  }
}
