// `#pragma STDC FENV_ROUND`, and the hook that hands code to the other files of this folder.
#include "fp/check.h"
#include "fp/constants.h"
#include "fp/limits.h"
#include "fp/precise.h"
#include "fp/reductions.h"
#include "fp/rewrite.h"
#include "fp/templates.h"
#include "hooks.h"
#include "clang/emission.h"
#include "clang/pragmas.h"
#include "clang/walk.h"

#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclOpenMP.h"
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

/// What the file has anywhere.
struct Pragmas {
  bool TurnAccessOn = false;
  bool MayOrderSums = false;
};

class Consumer : public SemaConsumer, ASTMutationListener {
  RawFile &File;
  CompilerInstance &Compiler;
  WrittenModes &Modes;
  const Pragmas &Seen;
  std::optional<ConstantRounding> Constants;
  std::optional<FloatChecker> Checker;
  std::optional<FloatRewriter> Rewriter;
  llvm::DenseSet<const Decl *> Known;
  /// All code that has been seen, and the part that the code generator has yet to hear of.
  std::vector<Decl *> All, Fresh;
  /// These are emitted with the first function that uses them.
  std::vector<Decl *> Reductions;
  bool IsFinishing = false;

  bool needsRewriting() {
    FPOptions Defaults(Compiler.getLangOpts());
    bool MayTighten = File.UsesOptions && (Defaults.getNoHonorNaNs() || Defaults.getNoHonorInfs());
    // Among fast-math code, `optnone` makes a precise region too.
    bool MayOrder =
        (Seen.MayOrderSums || Compiler.getASTContext().getExternalSource() || licences(Defaults)) &&
        tailor_fp_reorders_sums();
    return Modes.hasPragmas() || Defaults.isFPConstrained() || MayTighten || MayOrder;
  }

  /// Most declarations have nothing to rewrite or check, and then cost nothing.
  bool isNeeded(const Decl *D) {
    if (Compiler.getDiagnostics().hasUncompilableErrorOccurred())
      return false;
    if (needsRewriting())
      return true;
    IdentifierTable &Names = Compiler.getASTContext().Idents;
    bool MayAccess = !Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty() ||
                     Names.find("fesetround") != Names.end() ||
                     Names.find("feenableexcept") != Names.end() ||
                     Names.find("_MM_SET_ROUNDING_MODE") != Names.end();
    return MayAccess && !D->isFromASTFile() &&
           !Compiler.getSourceManager().isInSystemHeader(D->getLocation());
  }

  /// Clang announces no lambda in a default value, and no reduction in a class template.
  void noteUnannounced(Stmt *S) {
    if (auto *Lambda = dyn_cast<LambdaExpr>(S))
      note(Lambda->getCallOperator());
    forEachDeclaredReduction(S, [&](Decl *Reduction) { note(Reduction); });
    if (Expr *Value = defaultValue(S))
      noteUnannounced(Value);
    mapParts(S, [&](Stmt *Part) { return noteUnannounced(Part), Part; });
  }

  void note(Decl *D) {
    auto *Variable = dyn_cast<VarDecl>(D);
    if (!hasCode(D) || (Variable && Variable->isLocalVarDecl()) || !Known.insert(D).second)
      return;
    if (!D->isFromASTFile()) {
      if (Modes.hasPragmas())
        Constants->correct(D);
      Checker->check(D);
    }
    if (auto *Function = dyn_cast<FunctionDecl>(D))
      notePrecise(Function);
    if (!needsRewriting())
      return;
    if (All.empty())
      surroundCodeGenerator(File, [this](Emitted What, auto Step) { emit(What, Step); });
    All.push_back(D);
    (isa<OMPDeclareReductionDecl>(D) ? Reductions : Fresh).push_back(D);
    mapCode(D, [&](Stmt *S) { return noteUnannounced(S), S; });
  }

  void noteAll(Decl *Root) {
    if (isNeeded(Root))
      forEachDeclaration(Root, Instances::Skip, [&](Decl *Inner) { note(Inner); });
  }

  /// The parser must never meet a marker, so they last for one step. Nothing is parsed after the
  /// last.
  void emit(Emitted What, llvm::function_ref<void()> Step) {
    if (Compiler.getDiagnostics().hasUncompilableErrorOccurred())
      return Step();
    IsFinishing |= What == Emitted::Everything;
    std::vector<Decl *> Due = What == Emitted::Everything ? All : Fresh;
    if (What != Emitted::Variables)
      Fresh.clear();
    llvm::erase_if(Due, [&](Decl *D) {
      return !IsFinishing && isa<FunctionDecl>(D) &&
             (What == Emitted::Variables || !D->getASTContext().DeclMustBeEmitted(D));
    });
    llvm::append_range(Due, Reductions);
    size_t Earlier = Rewriter->Changes.count();
    for (Decl *D : Due)
      Rewriter->rewrite(D);
    Step();
    if (!IsFinishing)
      Rewriter->Changes.takeBackTo(Earlier);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::for_each(Group, [&](Decl *D) { noteAll(D); });
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *Function) override { noteAll(Function); }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override { noteAll(Variable); }

  ASTMutationListener *GetASTMutationListener() override { return this; }

  /// An implicit constructor runs the members' initializers, and is no top-level declaration.
  void CompletedImplicitDefinition(const FunctionDecl *F) override {
    if (isa<CXXConstructorDecl>(F) && isNeeded(F))
      note(const_cast<FunctionDecl *>(F));
  }

  void Initialize(ASTContext &Context) override {
    Constants.emplace(File, Modes);
    Checker.emplace(File, Modes);
    Rewriter.emplace(Context, Modes);
  }

  void InitializeSema(Sema &Actions) override { instantiateAsWritten(Actions, Modes); }

  void HandleTranslationUnit(ASTContext &) override {
    if (Compiler.getDiagnostics().hasUncompilableErrorOccurred())
      return;
    Checker->finish(Seen.TurnAccessOn);
    Modes.save();
  }

public:
  Consumer(RawFile &File, WrittenModes &Modes, const Pragmas &Seen)
      : File(File), Compiler(*File.Compiler), Modes(Modes), Seen(Seen) {}
};

class FloatingPoint : public FileHook {
  WrittenModes Modes{File};
  Pragmas Seen;
  RoundPragma Handler;

  /// Under -E, nothing follows the pragma, which is only printed.
  bool mayHaveMode() {
    const IdentifierTable &Names = File.PP.getIdentifierTable();
    return File.Compiler ? Modes.current() != llvm::RoundingMode::Dynamic
                         : Names.find("FENV_ROUND") != Names.end();
  }

public:
  using FileHook::FileHook;

  void watch(Token &Next) override {
    if (Next.is(tok::numeric_constant) && mayHaveMode())
      spellLimitExactly(File.PP, Next);
    Seen.TurnAccessOn |= turnsAccessOn(Next);
    Seen.MayOrderSums |= Next.isOneOf(tok::annot_pragma_fp, tok::annot_pragma_float_control);
    if (File.Compiler && File.Compiler->hasSema())
      Modes.watch(Next);
  }

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Compiler) override {
    // The back end would fuse whatever it finds, FP_CONTRACT OFF or not. The instructions' own
    // flags, which are the same in both modes, say where it may.
    LangOptions &Language = Compiler.getLangOpts();
    if (Language.getDefaultFPContractMode() == LangOptions::FPM_Fast)
      Language.setDefaultFPContractMode(LangOptions::FPM_FastHonorPragmas);
    replaceStandardPragma(File.PP, Handler);
    return std::make_unique<Consumer>(File, Modes, Seen);
  }
};

} // namespace

std::unique_ptr<FileHook> tailor::hookFloatingPoint(RawFile &File) {
  return std::make_unique<FloatingPoint>(File);
}
