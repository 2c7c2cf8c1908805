// What the parts that give functions their target and optimization options share.
#include "control.h"

#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace tailor;

namespace {

enum class NameKind : uint8_t { Feature, Cpu, Tuning };

struct ClangTarget {
  Str Triple;
  const TargetInfo *Info;
  bool (*Knows)(const TargetInfo *, NameKind, Str);
};

bool knows(const TargetInfo *Info, NameKind Kind, Str Name) {
  return Kind == NameKind::Feature ? Info->isValidFeatureName(Name)
         : Kind == NameKind::Cpu   ? Info->isValidCPUName(Name)
                                   : Info->isValidTuneCPUName(Name);
}

Sink each(std::vector<std::string> &List) {
  return {&List, [](void *Target, Str Text) {
            static_cast<std::vector<std::string> *>(Target)->emplace_back(Text.ref());
          }};
}

struct Answer {
  Sink Target, Settings, Warnings, Errors;

  explicit Answer(Reading &Into)
      : Target(into(Into.Target)), Settings(into(Into.Settings)), Warnings(each(Into.Warnings)),
        Errors(each(Into.Errors)) {}
};

void visit(Stmt *&Place, llvm::function_ref<void(Stmt *&)> Visit) {
  if (!Place || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Place))
    return;
  if (auto *Lambda = dyn_cast<LambdaExpr>(Place)) {
    for (Stmt *&Capture : Lambda->children())
      if (!isa_and_nonnull<CompoundStmt, CoroutineBodyStmt>(Capture))
        visit(Capture, Visit);
  } else if (auto *Region = dyn_cast<CapturedStmt>(Place)) {
    Stmt *Body = Region->getCapturedStmt();
    visit(Body, Visit);
  } else if (auto *If = dyn_cast<IfStmt>(Place); If && If->isConsteval()) {
    Stmt *AtRunTime = If->isNegatedConsteval() ? If->getThen() : If->getElse();
    visit(AtRunTime, Visit);
  } else {
    for (Stmt *&Child : Place->children())
      visit(Child, Visit);
  }
  Visit(Place);
}

} // namespace

extern "C" {
void tailor_read_target_options(const ClangTarget &, Str List, const Answer &);
void tailor_read_optimize_options(Str File, Str List, const Answer &);
}

bool Reading::report(DiagnosticsEngine &Diagnostics, SourceLocation Place, StringRef Group) const {
  for (const std::string &Message : Warnings)
    warn(Diagnostics, Place, Group, Message);
  for (const std::string &Message : Errors)
    tailor::report(Diagnostics, Place, DiagnosticsEngine::Error, Message);
  return Errors.empty();
}

const Reading &tailor::readTarget(const TargetInfo &Info, StringRef List) {
  // The intrinsics' headers repeat a few lists thousands of times.
  static auto *Known = new llvm::StringMap<llvm::StringMap<Reading>>;
  const std::string &Triple = Info.getTriple().str();
  auto [Entry, IsNew] = (*Known)[Triple].try_emplace(List);
  if (IsNew && List == "default")
    Entry->second.Target = List;
  else if (IsNew)
    tailor_read_target_options({str(Triple), &Info, knows}, str(List), Answer(Entry->second));
  return Entry->second;
}

Reading tailor::readOptimize(const CompilerInstance &Compiler, StringRef List) {
  const CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
  const LangOptions &Language = Compiler.getLangOpts();
  FPOptions Float(Language);
  bool Traps = Float.getExceptionMode() != LangOptions::FPE_Ignore;
  bool Wraps = Language.isSignedOverflowDefined();
  const std::pair<StringRef, bool> States[] = {
      {"wrapv", Wraps},
      {"wrapv-pointer", Language.PointerOverflowDefined},
      {"strict-overflow", !Wraps && !Language.PointerOverflowDefined},
      {"trapv", Language.getSignedOverflowBehavior() == LangOptions::SOB_Trapping},
      {"strict-aliasing", !CodeGen.RelaxedAliasing},
      {"inline", CodeGen.getInlining() == CodeGenOptions::NormalInlining},
      {"math-errno", Language.MathErrno},
      {"fp-contract=on", Float.allowFPContractWithinStatement()},
      {"rounding-math", Language.RoundingMath},
      {"trapping-math", Traps},
      {"signaling-nans", Traps},
      {"cx-limited-range", Language.getComplexRange() == LangOptions::CX_Basic}};
  std::string File;
  for (auto [Name, IsOn] : States)
    File += ((IsOn ? "," : ",no-") + Name).str();
  Reading Read;
  tailor_read_optimize_options(str(File), str(List), Answer(Read));
  return Read;
}

std::string tailor::joined(StringRef First, StringRef Second) {
  return (First + (First.empty() || Second.empty() ? "" : ",") + Second).str();
}

void tailor::warn(DiagnosticsEngine &Diagnostics, SourceLocation Place, StringRef Group,
                  const Twine &Message) {
  DiagnosticIDs::CustomDiagDesc Kind(diag::Severity::Warning, "%0", DiagnosticIDs::CLASS_WARNING,
                                     /*ShowInSystemHeader=*/false, /*ShowInSystemMacro=*/true,
                                     DiagnosticIDs::getGroupForWarningOption(Group));
  Diagnostics.Report(Place, Diagnostics.getDiagnosticIDs()->getCustomDiagID(Kind)) << Message.str();
}

std::optional<std::string> tailor::factOf(const Decl *D, StringRef Key) {
  std::optional<std::string> Values;
  for (auto *Annotation : D->specific_attrs<AnnotateAttr>())
    if (auto [Name, Value] = Annotation->getAnnotation().split('='); Name == Key)
      Values = joined(Values.value_or(""), Value);
  return Values;
}

void tailor::recordOnce(Decl *D, StringRef Key, StringRef Value) {
  if (!factOf(D, Key))
    recordFact(D, D->getLocation(), Key, Value);
}

void tailor::extendTarget(FunctionDecl *Function, StringRef Before, StringRef After) {
  ASTContext &Context = Function->getASTContext();
  auto *Own = Function->getAttr<TargetAttr>();
  std::string List = joined(joined(Before, Own ? Own->getFeaturesStr() : ""), After);
  const std::string &Target = readTarget(Context.getTargetInfo(), List).Target;
  if (Target.empty())
    return;
  // Code generation reads the attribute of the latest declaration.
  for (FunctionDecl *Declaration : {Function, Function->getMostRecentDecl()}) {
    Declaration->dropAttr<TargetAttr>();
    Declaration->addAttr(TargetAttr::CreateImplicit(Context, Target, Function->getLocation()));
  }
}

FunctionDecl *tailor::functionAround(DeclContext *Context) {
  while (isa<CapturedDecl, BlockDecl>(Context))
    Context = Context->getParent();
  return dyn_cast<FunctionDecl>(Context);
}

FunctionDecl *tailor::enclosingFunction(FunctionDecl *Function) {
  auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Method || !Method->getParent()->isLambda())
    return nullptr;
  return functionAround(Method->getParent()->getDeclContext());
}

llvm::StringMap<bool> tailor::featuresOf(const ASTContext &Context, const FunctionDecl *Function) {
  if (!Function || !Function->hasAttr<TargetAttr>())
    return Context.getTargetInfo().getTargetOpts().FeatureMap;
  llvm::StringMap<bool> Features;
  Context.getFunctionFeatureMap(Features, Function);
  return Features;
}

void tailor::forEachStatement(FunctionDecl *Function, llvm::function_ref<void(Stmt *&)> Visit) {
  Stmt *Body = Function->getBody();
  visit(Body, Visit);
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (CXXCtorInitializer *Initializer : Constructor->inits()) {
      Stmt *Value = Initializer->getInit();
      if (auto *Default = dyn_cast<CXXDefaultInitExpr>(Value))
        Value = Default->getExpr();
      visit(Value, Visit);
    }
}

std::string tailor::requirementOf(const ASTContext &Context, const FunctionDecl *Callee) {
  if (!Callee)
    return "";
  if (unsigned Builtin = Callee->getBuiltinID()) {
    bool IsOwn = !Context.BuiltinInfo.isAuxBuiltinID(Builtin);
    const char *Features = IsOwn ? Context.BuiltinInfo.getRequiredFeatures(Builtin) : nullptr;
    return Features ? Features : "";
  }
  auto *Target = Callee->getAttr<TargetAttr>();
  if (!Target || !Callee->hasAttr<AlwaysInlineAttr>())
    return "";
  std::string Features;
  for (StringRef Feature :
       Context.getTargetInfo().parseTargetAttr(Target->getFeaturesStr()).Features)
    if (Feature.consume_front("+"))
      Features = joined(Features, Feature);
  return Features;
}

FunctionDecl *tailor::declareSymbol(ASTContext &Context, IdentifierInfo *Name, QualType Result,
                                    const Twine &Symbol) {
  auto *Function =
      FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {}, Name,
                           Context.getFunctionType(Result, {}, {}), nullptr, SC_Extern);
  Function->setImplicit();
  Function->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol.str()));
  Function->addAttr(NoThrowAttr::CreateImplicit(Context));
  Function->addAttr(NoDebugAttr::CreateImplicit(Context));
  return Function;
}

Expr *tailor::addressOf(FunctionDecl *Function, SourceLocation Place) {
  ASTContext &Context = Function->getASTContext();
  auto *Name =
      DeclRefExpr::Create(Context, {}, {}, Function, false, Place, Function->getType(), VK_LValue);
  return ImplicitCastExpr::Create(Context, Context.getPointerType(Function->getType()),
                                  CK_FunctionToPointerDecay, Name, nullptr, VK_PRValue, {});
}
