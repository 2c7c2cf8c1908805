// `__builtin_have_fma()` and `__builtin_have_fmaf()`, declared when a file first names them.
#include "control.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace tailor;

namespace {

class HaveFma : public Extension {
  Preprocessor &PP;
  CompilerInstance *Compiler = nullptr;
  struct Query {
    StringRef Spelling, Type;
    /// Null once it is declared.
    IdentifierInfo *Name = nullptr;
  } Queries[2] = {{"__builtin_have_fma", "f64"}, {"__builtin_have_fmaf", "f32"}};

  void declare(IdentifierInfo *Name, StringRef Type) {
    Sema &S = Compiler->getSema();
    TranslationUnitDecl *File = S.Context.getTranslationUnitDecl();
    // A precompiled header may have declared it.
    if (S.LookupSingleName(S.TUScope, Name, {}, Sema::LookupOrdinaryName))
      return;
    auto *Query = declareSymbol(S.Context, Name, S.Context.IntTy, "tailor.cpu.have_fma." + Type);
    Query->addAttr(ConstAttr::CreateImplicit(S.Context));
    llvm::SaveAndRestore<DeclContext *> AtFileScope(S.CurContext, File);
    S.PushOnScopeChains(Query, S.TUScope);
  }

public:
  explicit HaveFma(Preprocessor &PP) : PP(PP) {}

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Parsing) override {
    Compiler = &Parsing;
    for (Query &Known : Queries)
      Known.Name = PP.getIdentifierInfo(Known.Spelling);
    return nullptr;
  }

  void watch(Token &Seen) override {
    if (Seen.is(tok::identifier))
      for (Query &Known : Queries)
        if (Known.Name == Seen.getIdentifierInfo() && Compiler->hasSema() &&
            Compiler->getSema().TUScope)
          declare(std::exchange(Known.Name, nullptr), Known.Type);
  }
};

Register<HaveFma> Registered;

} // namespace
