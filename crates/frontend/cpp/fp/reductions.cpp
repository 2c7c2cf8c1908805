#include "fp/reductions.h"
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

struct Finder {
  WrittenModes &Modes;
  const ASTContext &Context;
  llvm::DenseSet<const Decl *> Reduced = {}, Entered = {};
  const Expr *Found = nullptr;

  template <class Clause> void collect(const OMPExecutableDirective &Directive) {
    for (const Clause *Each : Directive.getClausesOfKind<Clause>())
      for (auto [Item, Combiner] : llvm::zip(Each->varlist(), Each->reduction_ops()))
        if (Combiner && holdsRounding(Combiner, Context) && variableOf(Item))
          Reduced.insert(variableOf(Item));
  }

  bool isDirected(const Expr *E) {
    RoundingMode Mode = Modes.modeAt(E->getExprLoc());
    return rounds(E, Context) && Mode != RoundingMode::Dynamic &&
           (Mode != RoundingMode::NearestTiesToEven || Context.getLangOpts().RoundingMath);
  }

  /// Also looks into the functions that the code names.
  bool holdsDirected(const Stmt *S) {
    auto Holds = [&](const Stmt *Part) { return holdsDirected(Part); };
    auto *Name = dyn_cast<DeclRefExpr>(S);
    auto *Used = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
    if (Used && Used->hasBody(Used) && Entered.insert(Used).second && anyCode(Used, Holds))
      return true;
    return (isa<Expr>(S) && isDirected(cast<Expr>(S))) || anyPart(S, Holds);
  }

  bool search(const Stmt *S) {
    auto *Update = dyn_cast<BinaryOperator>(S);
    if (Update && Update->isAssignmentOp() && Reduced.contains(variableOf(Update->getLHS()))) {
      // An ordinary sum of directed terms is no bound, however it is grouped.
      const Expr *Step =
          Update->isCompoundAssignmentOp() ? Update : Update->getRHS()->IgnoreParenImpCasts();
      if (isa<BinaryOperator>(Step) ? isDirected(Step) : holdsDirected(Step))
        return Found = Update;
    }
    return anyPart(S, [&](const Stmt *Part) { return search(Part); });
  }
};

} // namespace

const Expr *tailor::findDirectedUpdate(const Stmt *S, WrittenModes &Modes,
                                       const ASTContext &Context) {
  auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  if (!Directive)
    return nullptr;
  Finder Search{Modes, Context};
  Search.collect<OMPReductionClause>(*Directive);
  Search.collect<OMPTaskReductionClause>(*Directive);
  if (!Search.Reduced.empty() && Directive->hasAssociatedStmt())
    Search.search(Directive->getRawStmt());
  return Search.Found;
}
