#include "fp/reductions.h"
#include "fp/library.h"
#include "fp/operations.h"
#include "clang/parts.h"

#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace tailor;
using llvm::RoundingMode;

namespace {

/// The variable that an expression names, or whose element or section it names.
const Decl *variableOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return variableOf(Element->getBase());
  if (auto *Section = dyn_cast<ArraySectionExpr>(E))
    return variableOf(Section->getBase());
  if (auto *Member = dyn_cast<MemberExpr>(E))
    return Member->getMemberDecl();
  auto *Name = dyn_cast<DeclRefExpr>(E);
  auto *Captured = Name ? dyn_cast<OMPCapturedExprDecl>(Name->getDecl()) : nullptr;
  return Captured && Captured->hasInit() ? variableOf(Captured->getInit())
         : Name                          ? Name->getDecl()->getCanonicalDecl()
                                         : nullptr;
}

OMPDeclareReductionDecl *declarationOf(const Expr *Operation) {
  auto *Call = dyn_cast_or_null<CallExpr>(Operation);
  auto *Callee = Call ? dyn_cast<OpaqueValueExpr>(Call->getCallee()) : nullptr;
  auto *Name = Callee ? dyn_cast<DeclRefExpr>(Callee->getSourceExpr()->IgnoreImpCasts()) : nullptr;
  return Name ? dyn_cast<OMPDeclareReductionDecl>(Name->getDecl()) : nullptr;
}

/// The expression that combines two partial results.
const Expr *combinerOf(const Expr *Operation) {
  auto *Declared = declarationOf(Operation);
  return Declared ? Declared->getCombiner() : Operation;
}

template <class Clause>
void visitDeclared(const OMPExecutableDirective &Directive,
                   llvm::function_ref<void(Decl *)> Visit) {
  for (const Clause *Each : Directive.getClausesOfKind<Clause>())
    for (const Expr *Operation : Each->reduction_ops())
      if (Decl *Declared = declarationOf(Operation))
        Visit(Declared);
}

/// The definition of the function that a node names, or of the pointer to one.
const Decl *codeNamedBy(const Stmt *S) {
  if (auto *Lambda = dyn_cast<LambdaExpr>(S))
    return Lambda->getCallOperator();
  auto *Name = dyn_cast<DeclRefExpr>(S);
  auto *Member = dyn_cast<MemberExpr>(S);
  const ValueDecl *Named = Name ? Name->getDecl() : Member ? Member->getMemberDecl() : nullptr;
  if (auto *Pointer = dyn_cast_or_null<VarDecl>(Named))
    return Pointer->getType()->isFunctionPointerType() ? Pointer->getInitializingDeclaration()
                                                       : nullptr;
  auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
  return Function && Function->hasBody(Function) ? Function : nullptr;
}

struct Finder {
  WrittenModes &Modes;
  const ASTContext &Context;
  llvm::DenseSet<const Decl *> Reduced = {};
  /// The first directed update, and the first use that is no update at all.
  const Expr *Update = nullptr, *Other = nullptr;

  bool computes(const Expr *E) const {
    auto *Call = dyn_cast<CallExpr>(E);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return rounds(E, Context) || (Callee && isFloating(E->getType()) &&
                                  (Callee->getBuiltinID() || libraryFunction(Callee)));
  }

  bool isDirected(const Expr *E) const {
    RoundingMode Mode = computes(E) ? Modes.modeAt(E->getExprLoc()) : RoundingMode::Dynamic;
    return Mode != RoundingMode::Dynamic &&
           (Mode != RoundingMode::NearestTiesToEven || Context.getLangOpts().RoundingMath);
  }

  /// Also looks into the functions that the code names.
  bool reaches(const Stmt *Root, bool (Finder::*Test)(const Expr *) const) const {
    llvm::DenseSet<const Decl *> Entered;
    std::function<bool(const Stmt *)> Holds = [&](const Stmt *S) {
      const Decl *Used = codeNamedBy(S);
      return (Used && Entered.insert(Used).second && anyCode(Used, Holds)) ||
             (isa<Expr>(S) && (this->*Test)(cast<Expr>(S))) || anyPart(S, Holds);
    };
    return Holds(Root);
  }

  template <class Clause> void collect(const OMPExecutableDirective &Directive) {
    for (const Clause *Each : Directive.getClausesOfKind<Clause>())
      for (auto [Item, Operation] : llvm::zip(Each->varlist(), Each->reduction_ops()))
        if (const Expr *Combiner = Operation && variableOf(Item) ? combinerOf(Operation) : nullptr;
            Combiner && reaches(Combiner, &Finder::computes) &&
            !reaches(Combiner, &Finder::isDirected))
          Reduced.insert(variableOf(Item));
  }

  bool search(const Stmt *S) {
    auto *Assignment = dyn_cast<BinaryOperator>(S);
    if (Assignment && Assignment->isAssignmentOp() &&
        Reduced.contains(variableOf(Assignment->getLHS()))) {
      const Expr *Step = Assignment->isCompoundAssignmentOp()
                             ? Assignment
                             : Assignment->getRHS()->IgnoreParenImpCasts();
      if (isa<BinaryOperator>(Step) ? isDirected(Step) : reaches(Step, &Finder::isDirected))
        return (Update = Assignment);
      // An ordinary sum of directed terms is no bound, however it is grouped.
      if (isa<BinaryOperator>(Step))
        return false;
    }
    if (!Other && isa<DeclRefExpr, MemberExpr>(S) && Reduced.contains(variableOf(cast<Expr>(S))))
      Other = cast<Expr>(S);
    return anyPart(S, [&](const Stmt *Part) { return search(Part); });
  }
};

} // namespace

LostBound tailor::findLostBound(const Stmt *S, WrittenModes &Modes, const ASTContext &Context) {
  auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  if (!Directive || !Directive->hasAssociatedStmt())
    return {};
  Finder Search{Modes, Context};
  Search.collect<OMPReductionClause>(*Directive);
  Search.collect<OMPTaskReductionClause>(*Directive);
  if (!Search.Reduced.empty() && Search.search(Directive->getRawStmt()))
    return {Search.Update, true};
  return {Search.Other && Search.reaches(Directive->getRawStmt(), &Finder::isDirected)
              ? Search.Other
              : nullptr};
}

void tailor::forEachDeclaredReduction(const Stmt *S, llvm::function_ref<void(Decl *)> Visit) {
  if (auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
    visitDeclared<OMPReductionClause>(*Directive, Visit);
    visitDeclared<OMPTaskReductionClause>(*Directive, Visit);
    visitDeclared<OMPInReductionClause>(*Directive, Visit);
  }
}
