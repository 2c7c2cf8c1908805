// `#pragma STDC FENV_ROUND`, and the hook that hands function bodies to the rewriter.
#include "control.h"
#include "fp_rewrite.h"
#include "walk.h"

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
    using llvm::RoundingMode;
    Token Word, End;
    PP.LexUnexpandedToken(Word);
    auto Mode = llvm::StringSwitch<RoundingMode>(
                    Word.is(tok::identifier) ? Word.getIdentifierInfo()->getName() : "")
                    .Case("FE_TONEAREST", RoundingMode::NearestTiesToEven)
                    .Case("FE_DOWNWARD", RoundingMode::TowardNegative)
                    .Case("FE_UPWARD", RoundingMode::TowardPositive)
                    .Case("FE_TOWARDZERO", RoundingMode::TowardZero)
                    .Case("FE_TONEARESTFROMZERO", RoundingMode::NearestTiesToAway)
                    .Case("FE_DYNAMIC", RoundingMode::Dynamic)
                    .Default(RoundingMode::Invalid);
    if (Mode == RoundingMode::Invalid)
      return report(PP.getDiagnostics(), Word.getLocation(), DiagnosticsEngine::Error,
                    "expected FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO, "
                    "FE_TONEARESTFROMZERO or FE_DYNAMIC after '#pragma STDC FENV_ROUND'");
    PP.LexUnexpandedToken(End);
    if (End.isNot(tok::eod))
      return report(PP.getDiagnostics(), End.getLocation(), DiagnosticsEngine::Error,
                    "extra tokens after the mode in '#pragma STDC FENV_ROUND'");
    auto Annotation = std::make_unique<Token[]>(1);
    Annotation[0].startToken();
    Annotation[0].setKind(tok::annot_pragma_fenv_round);
    Annotation[0].setLocation(Name.getLocation());
    Annotation[0].setAnnotationEndLoc(Word.getLocation());
    Annotation[0].setAnnotationValue(reinterpret_cast<void *>(uintptr_t(Mode)));
    PP.EnterTokenStream(std::move(Annotation), 1, /*DisableMacroExpansion=*/true,
                        /*IsReinject=*/false);
  }
};

/// What the preprocessor has seen of the file so far.
struct Sightings {
  bool Pragma = false;
  bool AccessOn = false;
};

class Consumer : public ASTConsumer, ASTMutationListener {
  CompilerInstance &Compiler;
  const Sightings &Seen;
  std::optional<FloatRewriter> Rewriter;
  /// These wait for the end of the file, because the parser may yet have to evaluate them.
  std::vector<FunctionDecl *> Constexpr;

  /// Most declarations have nothing to rewrite or check, and then cost nothing.
  bool isNeeded(const Decl *D) const {
    FPOptions File(Compiler.getLangOpts());
    bool MayTighten = UsesControl && (File.getNoHonorNaNs() || File.getNoHonorInfs());
    if (Seen.Pragma || File.isFPConstrained() || MayTighten ||
        !Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
      return true;
    const IdentifierTable &Names = Compiler.getASTContext().Idents;
    return (Names.find("fesetround") != Names.end() ||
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

  void Initialize(ASTContext &Context) override { Rewriter.emplace(Context); }

  void HandleTranslationUnit(ASTContext &) override {
    DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
    if (Diagnostics.hasUncompilableErrorOccurred())
      return;
    for (FunctionDecl *F : Constexpr)
      Rewriter->rewrite(F);
    // Programs often set the mode in one function and use the pragma in another.
    if (!Seen.AccessOn && !Diagnostics.getIgnoreAllWarnings())
      for (const auto &Warning : Rewriter->Warnings)
        report(Diagnostics, Warning.Place, DiagnosticsEngine::Warning, Warning.Message);
  }

public:
  Consumer(CompilerInstance &Compiler, const Sightings &Seen) : Compiler(Compiler), Seen(Seen) {}
};

class FloatingPoint : public Extension {
  Preprocessor &PP;
  Sightings Seen;
  /// The parser takes its handler out by name when it is done, and so takes this one out.
  RoundPragma Handler;

  /// Waits for the first pragma, because the parser adds its handlers after the plugin starts.
  struct Installer : PPCallbacks {
    FloatingPoint *Owner;

    explicit Installer(FloatingPoint *Owner) : Owner(Owner) {}

    void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
      if (FloatingPoint *Once = std::exchange(Owner, nullptr)) {
        Once->PP.RemovePragmaHandler("STDC", &Once->Handler);
        Once->PP.AddPragmaHandler("STDC", &Once->Handler);
      }
    }
  };

public:
  explicit FloatingPoint(Preprocessor &PP) : PP(PP) {}

  void watch(Token &Next) override {
    if (!Next.isAnnotation())
      return;
    Seen.Pragma |= Next.isOneOf(tok::annot_pragma_fenv_round, tok::annot_pragma_fenv_access,
                                tok::annot_pragma_float_control, tok::annot_pragma_fp,
                                tok::annot_pragma_fp_contract);
    Seen.AccessOn |= Next.is(tok::annot_pragma_fenv_access) &&
                     reinterpret_cast<uintptr_t>(Next.getAnnotationValue()) == tok::OOS_ON;
  }

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Compiler) override {
    // The back end would fuse whatever it finds, FP_CONTRACT OFF or not. The instructions' own
    // flags, which are the same in both modes, say where it may.
    LangOptions &Language = Compiler.getLangOpts();
    if (Language.getDefaultFPContractMode() == LangOptions::FPM_Fast)
      Language.setDefaultFPContractMode(LangOptions::FPM_FastHonorPragmas);
    PP.addPPCallbacks(std::make_unique<Installer>(this));
    return std::make_unique<Consumer>(Compiler, Seen);
  }
};

Register<FloatingPoint> Registered;

} // namespace
