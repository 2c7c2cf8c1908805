#include "clang/synthesize.h"

#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace tailor;

FunctionDecl *tailor::declareSymbol(ASTContext &Context, IdentifierInfo *Name, QualType Result,
                                    const Twine &Symbol) {
  auto *Function =
      FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {}, Name,
                           Context.getFunctionType(Result, {}, {}), nullptr, SC_Extern);
  Function->setImplicit();
  Function->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol.str()));
  Function->addAttr(NoThrowAttr::CreateImplicit(Context));
  Function->addAttr(NoDebugAttr::CreateImplicit(Context));
  return Function;
}

Expr *tailor::addressOf(FunctionDecl *Function, SourceLocation Place) {
  ASTContext &Context = Function->getASTContext();
  auto *Name =
      DeclRefExpr::Create(Context, {}, {}, Function, false, Place, Function->getType(), VK_LValue);
  return ImplicitCastExpr::Create(Context, Context.getPointerType(Function->getType()),
                                  CK_FunctionToPointerDecay, Name, nullptr, VK_PRValue, {});
}

Expr *tailor::afterMarker(ASTContext &Context, StringRef Symbol, Expr *Value, StringRef Name) {
  SourceLocation Place = Value->getExprLoc();
  auto *Marker = declareSymbol(Context, &Context.Idents.get(Name), Context.VoidTy, Symbol);
  auto *Marking = CallExpr::Create(Context, addressOf(Marker, Place), {}, Context.VoidTy,
                                   VK_PRValue, Place, {});
  return BinaryOperator::Create(Context, Marking, Value, BO_Comma, Value->getType(),
                                Value->getValueKind(), Value->getObjectKind(), Place, {});
}

/// `__builtin_assume((Symbol(Arguments), 1))`. Clang emits an assumption that has no side effects.
Expr *SilentCalls::call(StringRef Symbol, SourceLocation Place, ArrayRef<Expr *> Arguments) {
  if (!Assume) {
    Assume = FunctionDecl::Create(
        Context, Context.getTranslationUnitDecl(), {}, {}, &Context.Idents.get("__builtin_assume"),
        Context.getFunctionType(Context.VoidTy, {Context.BoolTy}, {}), nullptr, SC_Extern);
    Assume->setParams(ParmVarDecl::Create(Context, Assume, {}, {}, nullptr, Context.BoolTy, nullptr,
                                          SC_None, nullptr));
    Assume->addAttr(BuiltinAttr::CreateImplicit(Context, Builtin::BI__builtin_assume));
    Assume->addAttr(ConstAttr::CreateImplicit(Context));
  }
  FunctionDecl *&Callee = Declared[Symbol];
  if (!Callee) {
    Callee = declareSymbol(Context, &Context.Idents.get("__tailor_marker"), Context.VoidTy, Symbol);
    Callee->addAttr(ConstAttr::CreateImplicit(Context));
    FunctionProtoType::ExtProtoInfo Form;
    Form.Variadic = !Arguments.empty();
    Callee->setType(Context.getFunctionType(Context.VoidTy, {}, Form));
  }
  auto Call = [&](FunctionDecl *Function, ArrayRef<Expr *> Passed) {
    return CallExpr::Create(Context, addressOf(Function, Place), Passed, Context.VoidTy, VK_PRValue,
                            Place, {});
  };
  Expr *True = CXXBoolLiteralExpr::Create(Context, true, Context.BoolTy, Place);
  return Call(Assume, {BinaryOperator::Create(Context, Call(Callee, Arguments), True, BO_Comma,
                                              Context.BoolTy, VK_PRValue, OK_Ordinary, Place, {})});
}

Expr *tailor::between(ASTContext &Context, Expr *Before, Expr *Value, Expr *After) {
  // A walk meets the value once, since this node has no children. Coverage mapping looks into it.
  auto *AsWritten = new (Context) OpaqueValueExpr(Value->getExprLoc(), Value->getType(),
                                                  Value->getValueKind(), OK_Ordinary, Value);
  AsWritten->setIsUnique(true);
  SmallVector<Expr *, 3> Steps{Before, Value, After};
  llvm::erase(Steps, nullptr);
  // Clang asserts that the result is no bit-field or lane, though it generates either.
  ExprObjectKind Kind = Value->getObjectKind();
  Value->setObjectKind(OK_Ordinary);
  Expr *All = PseudoObjectExpr::Create(Context, AsWritten, Steps, Before ? 1 : 0);
  Value->setObjectKind(Kind);
  return All;
}

Expr *tailor::throughMemory(ASTContext &Context, Expr *Value) {
  QualType Type = Value->getType().getUnqualifiedType();
  SourceLocation Place = Value->getExprLoc();
  return new (Context) CompoundLiteralExpr(Place, Context.getTrivialTypeSourceInfo(Type, Place),
                                           Type, VK_PRValue, Value, /*fileScope=*/false);
}

void tailor::emitMarker(CompilerInstance &Compiler, const Twine &Symbol, QualType Type,
                        Expr *Value) {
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
