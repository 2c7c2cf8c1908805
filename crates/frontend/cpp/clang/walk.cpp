// The plugin's one AST visitor. It is the static kind, because the dynamic kind's table would have
// every compile look up a thousand symbols as the plugin loads.
#include "clang/walk.h"

#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;
using namespace tailor;

namespace {

struct Walker : RecursiveASTVisitor<Walker> {
  Instances OfTemplates;
  llvm::function_ref<void(Decl *)> Visit;

  Walker(Instances OfTemplates, llvm::function_ref<void(Decl *)> Visit)
      : OfTemplates(OfTemplates), Visit(Visit) {}

  bool shouldVisitTemplateInstantiations() const { return OfTemplates == Instances::Visit; }

  bool VisitDecl(Decl *D) {
    Visit(D);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) { return VisitDecl(Lambda->getCallOperator()); }
};

} // namespace

void tailor::forEachDeclaration(Decl *Root, Instances OfTemplates,
                                llvm::function_ref<void(Decl *)> Visit) {
  Walker(OfTemplates, Visit).TraverseDecl(Root);
}
