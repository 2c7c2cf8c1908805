// `__builtin_have_fma()` and `__builtin_have_fmaf()`, declared when a file first names them.
#include "hooks.h"
#include "clang/synthesize.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace tailor;

namespace {

class HaveFma : public FileHook {
  struct Query {
    StringRef Spelling, Type;
    /// Null once it is declared.
    IdentifierInfo *Name = nullptr;
  } Queries[2] = {{"__builtin_have_fma", "f64"}, {"__builtin_have_fmaf", "f32"}};

  void declare(IdentifierInfo *Name, StringRef Type) {
    Sema &S = File.Compiler->getSema();
    // A precompiled header may have declared it.
    if (S.LookupSingleName(S.TUScope, Name, {}, Sema::LookupOrdinaryName))
      return;
    auto *Query = declareSymbol(S.Context, Name, S.Context.IntTy, names::HaveFma + Type);
    Query->addAttr(ConstAttr::CreateImplicit(S.Context));
    llvm::SaveAndRestore<DeclContext *> AtFileScope(S.CurContext,
                                                    S.Context.getTranslationUnitDecl());
    S.PushOnScopeChains(Query, S.TUScope);
  }

public:
  using FileHook::FileHook;

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &) override {
    for (Query &Known : Queries)
      Known.Name = File.PP.getIdentifierInfo(Known.Spelling);
    return nullptr;
  }

  void watch(Token &Seen) override {
    if (Seen.is(tok::identifier))
      for (Query &Known : Queries)
        if (Known.Name == Seen.getIdentifierInfo() && File.Compiler->hasSema() &&
            File.Compiler->getSema().TUScope)
          declare(std::exchange(Known.Name, nullptr), Known.Type);
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookHaveFma(RawFile &File) {
  return std::make_unique<HaveFma>(File);
}
