#include "clang/parts.h"
#include "clang/private_members.h"

#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace tailor;

void Edits::replace(Stmt *Old, Stmt *New, std::function<void(Stmt *)> Set) {
  Set(New);
  Done.emplace_back(Old, std::move(Set));
}

void Edits::takeBackTo(size_t Count) {
  for (; Done.size() > Count; Done.pop_back())
    Done.back().second(Done.back().first);
}

namespace {

struct Mapper {
  Mapping Map;
  Edits *Record;

  template <typename Setter> void part(Stmt *Old, Setter Set) {
    Stmt *New = Old ? Map(Old) : nullptr;
    if (New != Old)
      Record ? Record->replace(Old, New, Set) : Set(New);
  }

  void slot(Stmt *&Slot) {
    part(Slot, [Place = &Slot](Stmt *New) { *Place = New; });
  }

  /// For a node that is no value, and so stays where it is.
  void inside(Stmt *S) {
    part(S, [](Stmt *) {});
  }

  void region(CapturedStmt *Outlined) {
    // The statement is stored after the captures, and again as the body of the outlined function.
    part(Outlined->getCapturedStmt(), [Outlined](Stmt *New) {
      *reinterpret_cast<Stmt **>(Outlined->capture_init_end()) = New;
      Outlined->getCapturedDecl()->setBody(New);
    });
  }

  void directive(OMPExecutableDirective *Directive) {
    for (OMPClause *Clause : Directive->clauses()) {
      if (auto *Early = OMPClauseWithPreInit::get(Clause))
        inside(Early->getPreInitStmt());
      for (Stmt *&Child : Clause->children())
        slot(Child);
    }
    // Code generation takes these two apart, and so they must keep their form.
    auto *Atomic = dyn_cast<OMPAtomicDirective>(Directive);
    for (Stmt *&Helper : helpersOf(*Directive))
      if (!Atomic || (Helper != Atomic->getUpdateExpr() && Helper != Atomic->getCondExpr()))
        slot(Helper);
  }

  void parts(Stmt *S) {
    if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, PseudoObjectExpr>(S))
      return;
    if (auto *Constant = dyn_cast<ConstantExpr>(S); Constant && Constant->hasAPValueResult())
      return;
    if (auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      for (Expr *&Capture : Lambda->capture_inits())
        slot(reinterpret_cast<Stmt *&>(Capture));
      return;
    }
    if (auto *Outlined = dyn_cast<CapturedStmt>(S))
      return region(Outlined);
    if (auto *Block = dyn_cast<BlockExpr>(S))
      return inside(Block->getBody());
    if (auto *Directive = dyn_cast<OMPExecutableDirective>(S))
      directive(Directive);
    if (auto *List = dyn_cast<InitListExpr>(S))
      inside(List->getArrayFiller());
    if (auto *List = dyn_cast<CXXParenListInitExpr>(S))
      inside(List->getArrayFiller());

    const Stmt *Chosen = nullptr;
    if (auto *Choice = dyn_cast<GenericSelectionExpr>(S); Choice && !Choice->isResultDependent())
      Chosen = Choice->getResultExpr();
    if (auto *Choice = dyn_cast<ChooseExpr>(S); Choice && !Choice->isConditionDependent())
      Chosen = Choice->getChosenSubExpr();
    for (Stmt *&Child : S->children())
      if (!Chosen || Child == Chosen)
        slot(Child);
  }

  void code(Decl *D) {
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
      for (CXXCtorInitializer *Member : Constructor->inits())
        slot(valueOf(*Member));
    if (auto *Function = dyn_cast<FunctionDecl>(D))
      inside(Function->getBody());
    if (auto *Variable = dyn_cast<VarDecl>(D); Variable && Variable->getInit())
      slot(*Variable->getInitAddress());
    if (auto *Reduction = dyn_cast<OMPDeclareReductionDecl>(D)) {
      part(Reduction->getCombiner(),
           [Reduction](Stmt *New) { Reduction->setCombiner(cast<Expr>(New)); });
      if (Reduction->getInitializerKind() == OMPDeclareReductionInitKind::Call)
        part(Reduction->getInitializer(), [Reduction](Stmt *New) {
          Reduction->setInitializer(cast<Expr>(New), Reduction->getInitializerKind());
        });
      else if (auto *Private = dyn_cast_or_null<DeclRefExpr>(Reduction->getInitPriv()))
        code(Private->getDecl());
    }
  }
};

template <typename Walk> bool any(llvm::function_ref<bool(const Stmt *)> Holds, Walk Over) {
  bool Found = false;
  Over([&](Stmt *Part) {
    Found = Found || Holds(Part);
    return Part;
  });
  return Found;
}

} // namespace

void tailor::mapParts(Stmt *S, Mapping Map, Edits *Record) { Mapper{Map, Record}.parts(S); }

void tailor::mapCode(Decl *D, Mapping Map, Edits *Record) { Mapper{Map, Record}.code(D); }

bool tailor::anyPart(const Stmt *S, llvm::function_ref<bool(const Stmt *)> Holds) {
  return any(Holds, [&](Mapping Map) { mapParts(const_cast<Stmt *>(S), Map); });
}

bool tailor::anyCode(const Decl *D, llvm::function_ref<bool(const Stmt *)> Holds) {
  return any(Holds, [&](Mapping Map) { mapCode(const_cast<Decl *>(D), Map); });
}

Expr *tailor::defaultValue(const Stmt *S) {
  if (auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
    return const_cast<Expr *>(Argument->getExpr());
  auto *Member = dyn_cast<CXXDefaultInitExpr>(S);
  return Member ? const_cast<Expr *>(Member->getExpr()) : nullptr;
}

bool tailor::hasCode(const Decl *D) {
  if (!isa<FunctionDecl, VarDecl, OMPDeclareReductionDecl>(D) || D->isInvalidDecl() ||
      D->isTemplated())
    return false;
  if (auto *Function = dyn_cast<FunctionDecl>(D))
    return Function->doesThisDeclarationHaveABody();
  auto *Variable = dyn_cast<VarDecl>(D);
  return !Variable || (!isa<ParmVarDecl>(Variable) && Variable->hasInit());
}
