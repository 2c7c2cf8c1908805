// Gives each function definition the options of the pragmas and of the function around it.
//
// This happens after the function is parsed, just before its code is generated. Given with the
// declaration, a target would make clang take redeclarations for versions of the function.
#include "control.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace tailor;

namespace {

/// What the front end has to know of a function's options.
struct Traits {
  bool RelaxesMath, WantsFullComplexRange, Wraps;
};

} // namespace

extern "C" Traits tailor_traits_of_settings(Str List);

namespace {

bool isComplexProduct(const Stmt *Statement) {
  auto *Operation = dyn_cast<BinaryOperator>(Statement);
  return Operation && Operation->getRHS()->getType()->isComplexType() &&
         llvm::is_contained({BO_Mul, BO_Div, BO_MulAssign, BO_DivAssign}, Operation->getOpcode());
}

/// An instance that was named before its template was defined lacks the definition's attributes.
void catchUpWithTemplate(FunctionDecl *Function) {
  FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  if (!Pattern || !Pattern->hasAttrs())
    return;
  for (StringRef Key : {OwnSettings, CloneMark, TargetClonesMark})
    if (auto Value = factOf(Pattern, Key))
      recordOnce(Function, Key, *Value);
  auto *Target = Pattern->getAttr<TargetAttr>();
  if (Target && !Target->isImplicit() && !Function->hasAttr<TargetAttr>())
    Function->addAttr(Target->clone(Function->getASTContext()));
}

class Definitions : public Extension {
  Preprocessor &PP;
  CompilerInstance *Compiler = nullptr;
  const IdentifierInfo *Hot[2] = {};
  DeclContext *LastContext = nullptr;
  llvm::DenseSet<FunctionDecl *> Given, Finished;
  /// Targets that are withheld unless the function turns out to need them. Clang refuses a call
  /// from baseline code to an `always_inline` function with a target, such as `std::move`.
  llvm::MapVector<FunctionDecl *, std::string> Withheld;
  /// Classes under a target pragma, whose implicit constructors are defined on first use.
  SmallVector<CXXRecordDecl *> Classes;
  Decl *LastSeen = nullptr;

  SourceManager &sources() const { return PP.getSourceManager(); }

  /// Where the function's text is. A template's instances are at the template.
  static SourceLocation placeOf(FunctionDecl *Function) {
    FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    return (Pattern ? Pattern : Function)->getLocation();
  }

  /// The pragmas' options where the place's file was included. Nothing, in the main file.
  std::optional<PragmaOptions> atInclusion(SourceLocation Place) const {
    PresumedLoc Presumed = sources().getPresumedLoc(sources().getExpansionLoc(Place));
    if (Presumed.isInvalid() || Presumed.getIncludeLoc().isInvalid())
      return std::nullopt;
    return pragmaOptionsAt(PP, Presumed.getIncludeLoc());
  }

  /// The place whose pragmas count: the definition, or else a prototype that they were written for.
  SourceLocation pragmaPlace(FunctionDecl *Function) const {
    auto IsSet = [](const PragmaOptions &Options) {
      return !Options.Target.empty() || !Options.TargetSettings.empty() ||
             !Options.Settings.empty();
    };
    SourceLocation Own = placeOf(Function);
    if (Function->isFirstDecl() || IsSet(pragmaOptionsAt(PP, Own)))
      return Own;
    for (auto *Earlier = Function->getPreviousDecl(); Earlier; Earlier = Earlier->getPreviousDecl())
      if (SourceLocation Place = Earlier->getLocation(); IsSet(pragmaOptionsAt(PP, Place)))
        if (auto Outside = atInclusion(Place); !Outside || !IsSet(*Outside))
          return Place;
    return Own;
  }

  void giveTarget(FunctionDecl *Function, StringRef Target, StringRef Origin) {
    bool HasOwn = Function->hasAttr<TargetAttr>() && !factOf(Function, GivenTarget);
    bool IsLoose = Origin == "borrowed" || Origin == "lambda";
    recordOnce(Function, GivenTarget, HasOwn ? "attribute" : Origin);
    if (IsLoose && !HasOwn && Function->hasAttr<AlwaysInlineAttr>())
      Withheld[Function] = Target;
    else
      extendTarget(Function, Target);
  }

  void giveOptions(FunctionDecl *Function) {
    if (!Given.insert(Function).second)
      return;
    catchUpWithTemplate(Function);
    auto *Own = Function->getAttr<TargetAttr>();
    bool IsIntrinsic = Own && !Own->isImplicit() && Function->hasAttr<AlwaysInlineAttr>() &&
                       sources().isInSystemHeader(Function->getLocation());
    if (IsIntrinsic)
      Finished.insert(Function);
    if (IsIntrinsic || Function->isMultiVersion())
      return;

    if (FunctionDecl *Outer = enclosingFunction(Function)) {
      giveOptions(Outer);
      auto *Target = Outer->getAttr<TargetAttr>();
      if (std::string List = Target ? Target->getFeaturesStr().str() : Withheld.lookup(Outer);
          !List.empty() && List != "default")
        giveTarget(Function, List,
                   factOf(Outer, GivenTarget) == "borrowed" ? "borrowed" : "lambda");
      std::string Settings = joined(factOf(Outer, GivenSettings).value_or(""),
                                    factOf(Outer, OwnSettings).value_or(""));
      if (!Settings.empty())
        recordOnce(Function, GivenSettings, Settings);
      return;
    }

    SourceLocation Place = pragmaPlace(Function);
    PragmaOptions Options = pragmaOptionsAt(PP, Place);
    if (!Options.Target.empty()) {
      auto Outside = atInclusion(Place);
      // A file of plain functions is included under the pragma to give them the target.
      bool IsShared = Function->isInlined() || Function->isTemplateInstantiation() ||
                      Function->isTemplated() ||
                      (sources().isInSystemHeader(Place) && !Function->isExternallyVisible());
      bool IsBorrowed = IsShared && Outside && Outside->Target == Options.Target;
      bool IsHeaders = Outside && Outside->Target.empty();
      giveTarget(Function, Options.Target, IsHeaders ? "header" : IsBorrowed ? "borrowed" : "file");
    }
    std::string Settings = joined(Options.Settings, Options.TargetSettings);
    if (Function->hasAttr<HotAttr>() && Compiler->getCodeGenOpts().OptimizationLevel > 0)
      Settings = joined(Settings, "O3");
    if (!Settings.empty())
      recordOnce(Function, GivenSettings, Settings);
  }

  /// Tells the passes what in the body outranks the function's options.
  void checkSettings(FunctionDecl *Function, StringRef Settings) {
    const LangOptions &Language = Compiler->getLangOpts();
    bool HasFloatPragma = false, HasComplexProduct = false;
    forEachStatement(Function, [&](Stmt *&Statement) {
      if (auto *Marked = dyn_cast<AttributedStmt>(Statement))
        if (hasSpecificAttr<LoopHintAttr>(Marked->getAttrs()))
          recordOnce(Function, "tailor-loop-pragmas");
      if (auto *Block = dyn_cast<CompoundStmt>(Statement); Block && Block->hasStoredFPFeatures()) {
        FPOptions File(Language);
        HasFloatPragma |= !(Block->getStoredFPFeatures().applyOverrides(File) == File);
      }
      HasComplexProduct |= isComplexProduct(Statement);
    });
    if (Function->hasAttr<OptimizeNoneAttr>())
      recordOnce(Function, "tailor-optnone");
    Traits Has = tailor_traits_of_settings(str(Settings));
    if (Has.Wraps) {
      StringRef Checks[] = {"signed-integer-overflow", "shift-base"};
      Function->addAttr(NoSanitizeAttr::CreateImplicit(Function->getASTContext(), Checks, 2));
    }
    if (HasFloatPragma && Has.RelaxesMath) {
      recordOnce(Function, "tailor-float-pragmas");
      warn(PP.getDiagnostics(), Function->getLocation(), "ignored-attributes",
           "fast-math options are ignored in this function, which has floating-point pragmas");
    }
    if (HasComplexProduct && Language.getComplexRange() == LangOptions::CX_Basic &&
        Has.WantsFullComplexRange)
      warn(PP.getDiagnostics(), Function->getLocation(), "ignored-attributes",
           "'no-fast-math' leaves this function's complex arithmetic with a limited range; use "
           "'#pragma STDC CX_LIMITED_RANGE OFF'");
  }

  void checkPragmaPlace(FunctionDecl *Function) const {
    Stmt *Body = Function->getBody();
    if (!Body || Function->isTemplateInstantiation() || enclosingFunction(Function))
      return;
    SourceLocation Last = pragmaOptionsAt(PP, Body->getEndLoc()).Since;
    if (Last.isValid() && Body->getBeginLoc().isValid() &&
        sources().isBeforeInTranslationUnit(Body->getBeginLoc(), Last))
      warn(PP.getDiagnostics(), Last, "ignored-pragmas",
           "this pragma stands in a function's body, and does not change that function");
  }

  void finish(FunctionDecl *Function) {
    if (!Function->doesThisDeclarationHaveABody() || Function->isInvalidDecl() ||
        Function->isDependentContext())
      return;
    giveOptions(Function);
    if (!Finished.insert(Function).second)
      return;
    checkPragmaPlace(Function);
    for (Decl *Inner : Function->decls())
      if (!isa<FunctionDecl>(Inner))
        walk(Inner);
    // It was only lent for parsing.
    if (Withheld.contains(Function))
      Function->dropAttr<TargetAttr>();
    if (Function->hasAttr<TargetAttr>()) {
      if (!Function->isMultiVersion() && !Function->getAttr<TargetAttr>()->isDefaultVersion())
        recordOnce(Function, OwnTarget);
      checkVectorPassing(Compiler->getSema(), Function);
    }
    std::string Settings = joined(factOf(Function, GivenSettings).value_or(""),
                                  factOf(Function, OwnSettings).value_or(""));
    if (!Settings.empty())
      checkSettings(Function, Settings);
    admitGuardedIntrinsics(Function);
  }

  void walk(Decl *D) {
    if (auto *Function = dyn_cast<FunctionDecl>(D))
      return finish(Function);
    auto *Class = dyn_cast<CXXRecordDecl>(D);
    // The function behind a lambda's conversion to a pointer gets its body on first use.
    if (Class && Class->isLambda() && !Class->isDependentContext())
      for (CXXMethodDecl *Method : Class->methods())
        if (Method->isLambdaStaticInvoker())
          giveOptions(Method);
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl, CapturedDecl>(D))
      for (Decl *Inner : cast<DeclContext>(D)->noload_decls())
        walk(Inner);
  }

  /// No consumer is told of a lambda at file scope.
  void walkNewLambdas() {
    auto All = Compiler->getASTContext().getTranslationUnitDecl()->noload_decls();
    Decl *Next = LastSeen ? LastSeen->getNextDeclInContext() : All.empty() ? nullptr : *All.begin();
    for (; Next; Next = Next->getNextDeclInContext()) {
      auto *Class = dyn_cast<CXXRecordDecl>(Next);
      if (Class && Class->isBeingDefined())
        return;
      if (Class && Class->isLambda())
        walk(Class);
      LastSeen = Next;
    }
  }

  bool needsTarget(FunctionDecl *Function) {
    const ASTContext &Context = Function->getASTContext();
    const auto &File = Context.getTargetInfo().getTargetOpts().FeatureMap;
    auto IsWide = [&](QualType Type) {
      return Type->isVectorType() && Context.getTypeSize(Type) > 128;
    };
    bool Needs = false;
    forEachStatement(Function, [&](Stmt *&Statement) {
      FunctionDecl *Callee = nullptr;
      if (auto *Call = dyn_cast<CallExpr>(Statement)) {
        Callee = Call->getDirectCallee();
        // Such a call passes its vectors as its caller's target has it.
        if (!Callee || !(Callee->isDefined() || Callee->getBuiltinID()))
          Needs |= IsWide(Call->getType()) || llvm::any_of(Call->arguments(), [&](Expr *Passed) {
                     return IsWide(Passed->getType());
                   });
      } else if (auto *Construction = dyn_cast<CXXConstructExpr>(Statement)) {
        Callee = Construction->getConstructor();
      }
      // The x86 assembler takes any instruction, so only an operand's register can be missing.
      if (auto *Assembly = dyn_cast<AsmStmt>(Statement))
        Needs |= !Context.getTargetInfo().getTriple().isX86() ||
                 llvm::any_of(Assembly->children(), [&](Stmt *Operand) {
                   return IsWide(cast<Expr>(Operand)->getType());
                 });
      Needs |= !Builtin::evaluateRequiredTargetFeatures(requirementOf(Context, Callee), File);
    });
    return Needs;
  }

  /// Inline functions are generated last, so it is not too late for them.
  void grantWithheld() {
    for (CXXRecordDecl *Class : Classes)
      for (CXXConstructorDecl *Constructor : Class->ctors())
        if (Constructor->isDefaulted() && Constructor->hasBody() && !Finished.contains(Constructor))
          Withheld[Constructor] = pragmaOptionsAt(PP, Class->getLocation()).Target;
    for (size_t Before = 0; Before != Withheld.size();) {
      Before = Withheld.size();
      Withheld.remove_if([&](auto &Entry) {
        if (Entry.first->isDependentContext() || !needsTarget(Entry.first))
          return false;
        extendTarget(Entry.first, Entry.second);
        return true;
      });
    }
  }

  /// Clang checks inline assembly, and scalable vectors, against the target as it parses them.
  void giveEarly(DeclContext *Context, bool AtAssembly) {
    auto *Function = functionAround(Context);
    if (auto *Class = dyn_cast<CXXRecordDecl>(Context); Class && AtAssembly)
      // These tokens are put aside as the body of the method that was just declared.
      for (Decl *Member : Class->decls())
        Function = Member->getAsFunction();
    if (!Function)
      return;
    giveOptions(Function);
    if (auto Entry = Withheld.find(Function); AtAssembly && Entry != Withheld.end())
      extendTarget(Function, Entry->second);
  }

  struct Consumer : ASTConsumer {
    Definitions &Self;

    explicit Consumer(Definitions &Self) : Self(Self) {}

    static bool isOn(const ASTContext &Context) {
      return UsesControl || Context.getExternalSource();
    }

    bool HandleTopLevelDecl(DeclGroupRef Group) override {
      if (isOn(Self.Compiler->getASTContext()) && Self.Compiler->hasSema()) {
        allowCallsAcrossTargets(Self.Compiler->getASTContext());
        Self.walkNewLambdas();
        for (Decl *D : Group)
          Self.walk(D);
      }
      return true;
    }

    void HandleInterestingDecl(DeclGroupRef) override {}

    void HandleInlineFunctionDefinition(FunctionDecl *Function) override {
      if (isOn(Function->getASTContext()))
        Self.finish(Function);
    }

    void HandleTagDeclDefinition(TagDecl *Tag) override {
      auto *Class = dyn_cast<CXXRecordDecl>(Tag);
      if (isOn(Tag->getASTContext()) && Class && Class->hasInClassInitializer() &&
          !pragmaOptionsAt(Self.PP, Class->getLocation()).Target.empty())
        Self.Classes.push_back(Class);
    }

    void HandleTranslationUnit(ASTContext &Context) override {
      if (!isOn(Context) || Context.getDiagnostics().hasErrorOccurred())
        return;
      Self.grantWithheld();
      describeFile(*Self.Compiler);
    }
  };

public:
  explicit Definitions(Preprocessor &PP) : PP(PP) {}

  std::unique_ptr<ASTConsumer> beginParsing(CompilerInstance &Parsing) override {
    Compiler = &Parsing;
    Hot[0] = PP.getIdentifierInfo("hot");
    Hot[1] = PP.getIdentifierInfo("__hot__");
    return std::make_unique<Consumer>(*this);
  }

  void watch(Token &Seen) override {
    if (!Compiler || !Compiler->hasSema())
      return;
    Sema &S = Compiler->getSema();
    if (!UsesControl) {
      // `#pragma clang attribute` can give a target too.
      UsesControl = !S.PragmaAttributeStack.empty() ||
                    (Seen.is(tok::identifier) && llvm::is_contained(Hot, Seen.getIdentifierInfo()));
    } else if (S.CurContext && Seen.is(tok::kw_asm)) {
      giveEarly(S.CurContext, /*AtAssembly=*/true);
    } else if (S.CurContext && std::exchange(LastContext, S.CurContext) != S.CurContext) {
      allowCallsAcrossTargets(S.Context);
      if (!PP.getTargetInfo().getTriple().isX86())
        giveEarly(S.CurContext, /*AtAssembly=*/false);
    }
  }
};

Register<Definitions> Registered;

} // namespace
