// Attaches the parts of the plugin to each file that clang preprocesses or parses.
#include "plugin.h"
#include "preprocessor.h"

#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"

using namespace clang;
using namespace tailor;

namespace {

std::vector<ExtensionFactory> &factories() {
  static std::vector<ExtensionFactory> All;
  return All;
}

/// The parts that are attached to one Preprocessor, which owns this through its token watcher.
struct Attachment {
  Preprocessor &PP;
  std::vector<std::unique_ptr<Extension>> Parts;

  static llvm::DenseMap<Preprocessor *, Attachment *> &all() {
    static auto *All = new llvm::DenseMap<Preprocessor *, Attachment *>;
    return *All;
  }

  explicit Attachment(Preprocessor &PP) : PP(PP) {
    all()[&PP] = this;
    for (auto Make : factories())
      Parts.push_back(Make(PP));
  }

  ~Attachment() { all().erase(&PP); }

  static Attachment &to(Preprocessor &PP) {
    if (Attachment *Known = all().lookup(&PP))
      return *Known;
    PP.setTokenWatcher([Self = std::make_unique<Attachment>(PP),
                        Earlier = std::move(tokenWatcher(PP))](const Token &Seen) mutable {
      // Coverage mapping has a watcher too, which asks for the tokens of directives as well.
      if (Earlier) {
        Earlier(Seen);
        if (isLexingForItself(Self->PP))
          return;
      }
      // The watcher is handed the very token that the lexer is about to return.
      for (auto &Part : Self->Parts)
        Part->watch(const_cast<Token &>(Seen));
    });
    return *all().lookup(&PP);
  }
};

/// No plugin action runs under -E, so the driver puts this pragma among the predefined macros.
struct AttachPragma : PragmaHandler {
  AttachPragma() : PragmaHandler("tailor_attach") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &) override { Attachment::to(PP); }
};

struct AttachAction : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    for (auto &Part : Attachment::to(Compiler.getPreprocessor()).Parts)
      if (auto Consumer = Part->beginParsing(Compiler))
        Consumers.push_back(std::move(Consumer));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

PragmaHandlerRegistry::Add<AttachPragma> RegisteredPragma("tailor_attach", "");
FrontendPluginRegistry::Add<AttachAction> RegisteredAction("tailor", "");

} // namespace

void tailor::registerExtension(ExtensionFactory Make) { factories().push_back(Make); }

void tailor::report(DiagnosticsEngine &Diagnostics, SourceLocation Place,
                    DiagnosticsEngine::Level Level, StringRef Message) {
  Diagnostics.Report(Place, Diagnostics.getCustomDiagID(Level, "%0")) << Message;
}

void tailor::recordFact(Decl *D, SourceRange Place, StringRef Key, StringRef Value) {
  D->addAttr(AnnotateAttr::CreateImplicit(D->getASTContext(), (Key + "=" + Value).str(), nullptr, 0,
                                          Place));
}
