// Attaches the hooks to each file that clang preprocesses or parses.
#include "hooks.h"
#include "clang/private_members.h"

#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"

using namespace clang;
using namespace tailor;

namespace {

llvm::DenseMap<Preprocessor *, RawFile *> &files() {
  static auto *All = new llvm::DenseMap<Preprocessor *, RawFile *>;
  return *All;
}

/// No plugin action runs under -E, so the driver puts this pragma among the predefined macros.
struct AttachPragma : PragmaHandler {
  AttachPragma() : PragmaHandler("tailor_attach") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Start, Token &) override {
    for (auto &Hook : RawFile::of(PP).Hooks)
      Hook->predefine(Start.Loc);
  }
};

/// The passes' warnings reach clang as this one. Like the plugin's own, they must fail no build.
struct PassWarnings : ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    keepAsWarning(Context.getDiagnostics(), diag::warn_fe_backend_unsupported);
  }
};

struct AttachAction : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    RawFile &File = RawFile::of(Compiler.getPreprocessor());
    File.Compiler = &Compiler;
    for (auto &Hook : File.Hooks)
      if (auto Consumer = Hook->beginParsing(Compiler))
        Consumers.push_back(std::move(Consumer));
    Consumers.push_back(std::make_unique<PassWarnings>());
    auto All = std::make_unique<MultiplexConsumer>(std::move(Consumers));
    File.Consumers = All.get();
    return All;
  }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

PragmaHandlerRegistry::Add<AttachPragma> RegisteredPragma("tailor_attach", "");
FrontendPluginRegistry::Add<AttachAction> RegisteredAction("tailor", "");

} // namespace

RawFile::RawFile(Preprocessor &PP) : PP(PP) {
  files()[&PP] = this;
  for (HookFactory *Make : allHooks())
    Hooks.push_back(Make(*this));
}

RawFile::~RawFile() { files().erase(&PP); }

RawFile &RawFile::of(Preprocessor &PP) {
  if (RawFile *Known = files().lookup(&PP))
    return *Known;
  PP.setTokenWatcher([Self = std::make_unique<RawFile>(PP),
                      Earlier = std::move(tokenWatcher(PP))](const Token &Seen) mutable {
    // Coverage mapping has a watcher too, which asks for the tokens of directives as well.
    if (Earlier)
      Earlier(Seen);
    bool IsInDirective = isLexingForItself(Self->PP);
    // The watcher is handed the very token that the lexer is about to return.
    for (auto &Hook : Self->Hooks)
      IsInDirective ? Hook->watchDirective(Seen) : Hook->watch(const_cast<Token &>(Seen));
  });
  return *files().lookup(&PP);
}
