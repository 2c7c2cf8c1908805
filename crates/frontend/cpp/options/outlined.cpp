// Marks the code that clang will make functions of, though the source declares none.
#include "hooks.h"
#include "clang/synthesize.h"

#include "clang/AST/DeclOpenMP.h"

using namespace clang;
using namespace tailor;

namespace {

class Consumer : public ASTConsumer {
  llvm::DenseSet<Decl *> Done;

  void markReduction(OMPDeclareReductionDecl *Reduction) {
    std::string Symbol;
    tailor_outlined_marker(into(Symbol));
    auto Marked = [&](Expr *Value) {
      return afterMarker(Reduction->getASTContext(), Symbol, Value);
    };
    Reduction->setCombiner(Marked(Reduction->getCombiner()));
    if (!Reduction->getInitializer())
      return;
    auto *Private = cast<VarDecl>(cast<DeclRefExpr>(Reduction->getInitPriv())->getDecl());
    if (Reduction->getInitializerKind() == OMPDeclareReductionInitKind::Call)
      Reduction->setInitializer(Marked(Reduction->getInitializer()),
                                OMPDeclareReductionInitKind::Call);
    else if (Private->hasInit())
      Private->setInit(Marked(Private->getInit()));
  }

  void walk(Decl *D) {
    auto *Scope = dyn_cast<DeclContext>(D);
    if (!Scope || Scope->isDependentContext() || D->isInvalidDecl())
      return;
    if (auto *Reduction = dyn_cast<OMPDeclareReductionDecl>(D); Reduction && Done.insert(D).second)
      markReduction(Reduction);
    if (isa<CapturedDecl, BlockDecl>(D) && D->getDeclContext()->isFunctionOrMethod() &&
        Done.insert(D).second)
      D->addAttr(SectionAttr::CreateImplicit(D->getASTContext(), names::OutlinedSection));
    for (Decl *Inner : Scope->noload_decls())
      walk(Inner);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      if (!D->getASTContext().getDiagnostics().hasErrorOccurred())
        walk(D);
    return true;
  }

  void HandleInterestingDecl(DeclGroupRef) override {}

  /// Code generation may take these before it is told of the class or statement around them.
  void HandleInlineFunctionDefinition(FunctionDecl *F) override {
    HandleTopLevelDecl(DeclGroupRef(F));
  }
  void HandleTagDeclDefinition(TagDecl *Tag) override { HandleTopLevelDecl(DeclGroupRef(Tag)); }
};

struct OutlinedCode : FileHook {
  using FileHook::FileHook;

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Compiler) override {
    const LangOptions &Language = Compiler.getLangOpts();
    return Language.OpenMP || Language.Blocks ? std::make_unique<Consumer>() : nullptr;
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookOutlinedCode(RawFile &File) {
  return std::make_unique<OutlinedCode>(File);
}
