// What a function's body holds. The Rust half is src/clang/body.rs.
#include "clang/private_members.h"
#include "clang/synthesize.h"

#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace tailor;

namespace {

void visit(Stmt *&Place, llvm::function_ref<void(Stmt *&)> Visit) {
  if (!Place || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Place))
    return;
  if (auto *Lambda = dyn_cast<LambdaExpr>(Place)) {
    for (Stmt *&Capture : Lambda->children())
      if (!isa_and_nonnull<CompoundStmt, CoroutineBodyStmt>(Capture))
        visit(Capture, Visit);
  } else if (auto *Region = dyn_cast<CapturedStmt>(Place)) {
    Stmt *Body = Region->getCapturedStmt();
    visit(Body, Visit);
  } else if (auto *If = dyn_cast<IfStmt>(Place); If && If->isConsteval()) {
    Stmt *AtRunTime = If->isNegatedConsteval() ? If->getThen() : If->getElse();
    visit(AtRunTime, Visit);
  } else {
    for (Stmt *&Child : Place->children())
      visit(Child, Visit);
  }
  Visit(Place);
}

/// Calls `Visit` on each place that holds a statement of the function, inner ones first. It enters
/// OpenMP regions, and not lambdas.
void forEachStatement(FunctionDecl *Function, llvm::function_ref<void(Stmt *&)> Visit) {
  Stmt *Body = Function->getBody();
  visit(Body, Visit);
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (CXXCtorInitializer *Initializer : Constructor->inits()) {
      auto *Default = dyn_cast<CXXDefaultInitExpr>(Initializer->getInit());
      Stmt *Value = Default ? Default->getExpr() : Initializer->getInit(), *Before = Value;
      visit(Value, Visit);
      if (Value == Before)
        continue;
      // A marker now precedes it. Other constructors share the member's default.
      if (Default)
        cast<BinaryOperator>(Value)->setRHS(Default);
      valueOf(*Initializer) = Value;
    }
}

bool isComplexProduct(const Stmt *Statement) {
  auto *Operation = dyn_cast<BinaryOperator>(Statement);
  return Operation && Operation->getRHS()->getType()->isComplexType() &&
         llvm::is_contained({BO_Mul, BO_Div, BO_MulAssign, BO_DivAssign}, Operation->getOpcode());
}

} // namespace

namespace tailor {

Extent tailor_body_extent(FunctionRef F) {
  Stmt *Body = F->getBody();
  return Body ? Extent{wrap(Body->getBeginLoc()), wrap(Body->getEndLoc())} : Extent{};
}

Survey tailor_body_survey(FunctionRef F) {
  FPOptions File(F->getASTContext().getLangOpts());
  Survey Found{};
  forEachStatement(F, [&](Stmt *&Statement) {
    if (auto *Marked = dyn_cast<AttributedStmt>(Statement))
      Found.HasLoopPragma |= hasSpecificAttr<LoopHintAttr>(Marked->getAttrs());
    if (auto *Block = dyn_cast<CompoundStmt>(Statement); Block && Block->hasStoredFPFeatures())
      Found.HasFloatPragma |= !(Block->getStoredFPFeatures().applyOverrides(File) == File);
    Found.HasComplexProduct |= isComplexProduct(Statement);
  });
  return Found;
}

void tailor_body_uses(FunctionRef F, Each<Use> Visit) {
  auto Bits = [&](const Stmt *Operand) -> uint64_t {
    QualType Type = cast<Expr>(Operand)->getType();
    return Type->isVectorType() ? F->getASTContext().getTypeSize(Type) : 0;
  };
  auto Widest = [&](auto Operands, uint64_t Most) {
    for (const Stmt *Operand : Operands)
      Most = std::max(Most, Bits(Operand));
    return Most;
  };
  forEachStatement(F, [&](Stmt *&Statement) {
    if (auto *Call = dyn_cast<CallExpr>(Statement)) {
      FunctionDecl *Callee = Call->getDirectCallee();
      bool IsKnown = Callee && (Callee->isDefined() || Callee->getBuiltinID());
      Visit({IsKnown ? UseKind::Call : UseKind::OpaqueCall, Callee,
             Widest(Call->arguments(), Bits(Call)), wrap(Call->getExprLoc()), &Statement});
    } else if (auto *Construction = dyn_cast<CXXConstructExpr>(Statement)) {
      Visit({UseKind::Construction, Construction->getConstructor(), 0,
             wrap(Construction->getExprLoc()), &Statement});
    } else if (auto *Assembly = dyn_cast<AsmStmt>(Statement)) {
      Visit({UseKind::Assembly, nullptr, Widest(Assembly->children(), 0),
             wrap(Assembly->getAsmLoc()), &Statement});
    }
  });
}

void tailor_body_mark(FunctionRef Callee, Stmt **Slot, Str Symbol) {
  *Slot = afterMarker(Callee->getASTContext(), Symbol, cast<Expr>(*Slot));
}

} // namespace tailor
