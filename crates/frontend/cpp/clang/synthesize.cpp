#include "clang/synthesize.h"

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

Expr *tailor::afterMarker(ASTContext &Context, StringRef Symbol, Expr *Value) {
  SourceLocation Place = Value->getExprLoc();
  auto *Marker =
      declareSymbol(Context, &Context.Idents.get("__tailor_marker"), Context.VoidTy, Symbol);
  auto *Marking = CallExpr::Create(Context, addressOf(Marker, Place), {}, Context.VoidTy,
                                   VK_PRValue, Place, {});
  return BinaryOperator::Create(Context, Marking, Value, BO_Comma, Value->getType(),
                                Value->getValueKind(), Value->getObjectKind(), Place, {});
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
