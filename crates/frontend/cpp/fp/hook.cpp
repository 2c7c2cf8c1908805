// `#pragma STDC FENV_ROUND`, and the hook that hands function bodies to the rewriter.
#include "fp/rewrite.h"
#include "hooks.h"
#include "clang/pragmas.h"
#include "clang/walk.h"

#include "clang/AST/ASTMutationListener.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;
using namespace tailor;

namespace {

/// Clang's own handler expands the mode's name, which <fenv.h> defines as a macro, and then warns
/// that the pragma is not supported. This one takes its place.
struct RoundPragma : PragmaHandler {
  RoundPragma() : PragmaHandler("FENV_ROUND") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Name) override {
    Token Mode, End;
    PP.LexUnexpandedToken(Mode);
    StringRef Spelled = Mode.is(tok::identifier) ? Mode.getIdentifierInfo()->getName() : "";
    int8_t Number;
    if (!tailor_fp_read_mode(&RawFile::of(PP), str(Spelled), wrap(Mode.getLocation()), &Number))
      return;
    PP.LexUnexpandedToken(End);
    if (End.isNot(tok::eod))
      return RawFile::of(PP).report(End.getLocation(), Complaint::Error,
                                    "extra tokens after the mode in '#pragma STDC FENV_ROUND'");
    enterRoundingMode(PP, llvm::RoundingMode(Number), {Name.getLocation(), Mode.getLocation()});
  }
};

/// What the preprocessor has seen of the file so far.
struct Sightings {
  bool Pragma = false;
  bool AccessOn = false;
};

class Consumer : public ASTConsumer, ASTMutationListener {
  RawFile &File;
  CompilerInstance &Compiler;
  const Sightings &Seen;
  std::optional<FloatRewriter> Rewriter;
  /// These wait for the end of the file, because the parser may yet have to evaluate them.
  std::vector<FunctionDecl *> Constexpr;

  /// Most declarations have nothing to rewrite or check, and then cost nothing.
  bool isNeeded(const Decl *D) const {
    FPOptions Defaults(Compiler.getLangOpts());
    bool MayTighten = File.UsesOptions && (Defaults.getNoHonorNaNs() || Defaults.getNoHonorInfs());
    if (Seen.Pragma || Defaults.isFPConstrained() || MayTighten ||
        !Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
      return true;
    const IdentifierTable &Names = Compiler.getASTContext().Idents;
    return (Names.find("fesetround") != Names.end() ||
            Names.find("feenableexcept") != Names.end() ||
            Names.find("_MM_SET_ROUNDING_MODE") != Names.end()) &&
           !Compiler.getSourceManager().isInSystemHeader(D->getLocation());
  }

  void visit(Decl *D) {
    if (auto *Variable = dyn_cast<VarDecl>(D))
      Rewriter->rewrite(Variable);
    auto *F = dyn_cast<FunctionDecl>(D);
    if (!F)
      return;
    Rewriter->notePrecise(F);
    if (F->isConstexpr())
      Constexpr.push_back(F);
    else
      Rewriter->rewrite(F);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      if (isNeeded(D) && !Compiler.getDiagnostics().hasUncompilableErrorOccurred())
        forEachDeclaration(D, Instances::Skip, [&](Decl *Inner) { visit(Inner); });
    return true;
  }

  ASTMutationListener *GetASTMutationListener() override { return this; }

  /// An implicit constructor runs the members' initializers, and is no top-level declaration.
  void CompletedImplicitDefinition(const FunctionDecl *F) override {
    if (isa<CXXConstructorDecl>(F) && isNeeded(F))
      visit(const_cast<FunctionDecl *>(F));
  }

  void Initialize(ASTContext &Context) override { Rewriter.emplace(File, Context); }

  void HandleTranslationUnit(ASTContext &) override {
    DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
    if (Diagnostics.hasUncompilableErrorOccurred())
      return;
    for (FunctionDecl *F : Constexpr)
      Rewriter->rewrite(F);
    // Programs often set the mode in one function and use the pragma in another.
    if (!Seen.AccessOn)
      for (const auto &Warning : Rewriter->Warnings)
        File.report(Warning.Place, Complaint::Warning, Warning.Message);
  }

public:
  Consumer(RawFile &File, const Sightings &Seen)
      : File(File), Compiler(*File.Compiler), Seen(Seen) {}
};

class FloatingPoint : public FileHook {
  Sightings Seen;
  RoundPragma Handler;

public:
  using FileHook::FileHook;

  void watch(Token &Next) override {
    if (!Next.isAnnotation())
      return;
    Seen.Pragma |= isFloatPragma(Next);
    Seen.AccessOn |= turnsAccessOn(Next);
  }

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Compiler) override {
    // The back end would fuse whatever it finds, FP_CONTRACT OFF or not. The instructions' own
    // flags, which are the same in both modes, say where it may.
    LangOptions &Language = Compiler.getLangOpts();
    if (Language.getDefaultFPContractMode() == LangOptions::FPM_Fast)
      Language.setDefaultFPContractMode(LangOptions::FPM_FastHonorPragmas);
    replaceStandardPragma(File.PP, Handler);
    return std::make_unique<Consumer>(File, Seen);
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookFloatingPoint(RawFile &File) {
  return std::make_unique<FloatingPoint>(File);
}
