// Rewrites function bodies so that their floating-point state survives into the IR.
#include "fp/rewrite.h"
#include "fp/library.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace tailor;

namespace {

FloatState stateOf(FPOptions Options) {
  return {int8_t(Options.getConstRoundingMode()), uint8_t(Options.getExceptionMode())};
}

bool hasConstantMode(FPOptions Options) {
  return Options.getConstRoundingMode() != llvm::RoundingMode::Dynamic;
}

bool isSpecial(FPOptions Options) { return hasConstantMode(Options) || Options.isFPConstrained(); }

/// The fast-math flags that some options give, as LLVM's bits.
unsigned licences(FPOptions Options) {
  return Options.getAllowFPReassociate() | Options.getNoHonorNaNs() << 1 |
         Options.getNoHonorInfs() << 2 | Options.getNoSignedZero() << 3 |
         Options.getAllowReciprocal() << 4 | Options.allowFPContractAcrossStatement() << 5 |
         Options.getAllowApproxFunc() << 6;
}

/// The default argument or member initializer that a node stands for, if it does.
Expr *defaultValue(const Stmt *S) {
  if (auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
    return const_cast<Expr *>(Argument->getExpr());
  auto *Member = dyn_cast<CXXDefaultInitExpr>(S);
  return Member ? const_cast<Expr *>(Member->getExpr()) : nullptr;
}

/// Whether an expression holds code that may jump out of it or have a pragma of its own.
bool holdsStatement(const Stmt *S) {
  return S && (isa<StmtExpr, CoroutineSuspendExpr, CXXThrowExpr>(S) || defaultValue(S) ||
               llvm::any_of(S->children(), holdsStatement));
}

/// Whether clang makes up floating-point arithmetic for a node, which no marker can enclose.
bool hidesArithmetic(const Stmt *S) {
  if (auto *Atomic = dyn_cast<AtomicExpr>(S)) {
    StringRef Name = Atomic->getOpAsString();
    return isFloating(Atomic->getType()) && (Name.contains("_add") || Name.contains("_sub"));
  }
  if (auto *Atomic = dyn_cast<OMPAtomicDirective>(S))
    return Atomic->getUpdateExpr() && isFloating(Atomic->getX()->getType());
  auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  auto Rounds = [](const OMPReductionClause *Clause) {
    return Clause->getNameInfo().getName().getCXXOverloadedOperator() != OO_None &&
           llvm::any_of(Clause->varlist(), [](auto *Item) { return isFloating(Item->getType()); });
  };
  return Directive && llvm::any_of(Directive->getClausesOfKind<OMPReductionClause>(), Rounds);
}

/// The options in force at a statement, given those around it.
FPOptions optionsAt(const Stmt *S, FPOptions Around) {
  FPOptionsOverride Own;
  if (auto *Block = dyn_cast<CompoundStmt>(S))
    Own = Block->getStoredFPFeaturesOrDefault();
  else if (auto *Binary = dyn_cast<BinaryOperator>(S))
    Own = Binary->getFPFeatures();
  else if (auto *Unary = dyn_cast<UnaryOperator>(S))
    Own = Unary->getFPOptionsOverride();
  else if (auto *Cast = dyn_cast<CastExpr>(S))
    Own = Cast->getFPFeatures();
  else if (auto *Call = dyn_cast<CallExpr>(S))
    Own = Call->getFPFeatures();
  return Own.applyOverrides(Around);
}

/// Whether any part of a statement gives up one of the `Assumed` flags.
bool holdsPrecise(const Stmt *S, FPOptions Around, unsigned Assumed) {
  if (!S)
    return false;
  FPOptions Here = optionsAt(S, Around);
  auto Holds = [&](const Stmt *Part) { return holdsPrecise(Part, Here, Assumed); };
  auto *Outlined = dyn_cast<CapturedStmt>(S);
  return (Assumed & ~licences(Here)) || Holds(defaultValue(S)) ||
         (Outlined && Holds(Outlined->getCapturedStmt())) || llvm::any_of(S->children(), Holds);
}

} // namespace

void FloatRewriter::notePrecise(FunctionDecl *F) {
  FPOptions Defaults(Context.getLangOpts());
  unsigned Assumed = licences(Defaults);
  if (!Assumed || !F->doesThisDeclarationHaveABody() || F->isDependentContext())
    return;
  bool IsPrecise = holdsPrecise(F->getBody(), Defaults, Assumed);
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (CXXCtorInitializer *Member : Constructor->inits())
      IsPrecise |= holdsPrecise(Member->getInit(), Defaults, Assumed);
  if (IsPrecise)
    tailor_fp_note_precise(F, Assumed);
}

void FloatRewriter::rewrite(FunctionDecl *F) {
  if (!F->doesThisDeclarationHaveABody() || F->isDependentContext() || F->isConsteval() ||
      !F->getBody() || isSimdWrapper(F) || !Done.insert(F).second)
    return;
  FPOptions Defaults(Context.getLangOpts());
  visitChildren(F->getBody(), {optionsAt(F->getBody(), Defaults), false});
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (CXXCtorInitializer *Member : Constructor->inits()) {
      Stmt *Value = Member->getInit();
      visit(Value, {Defaults, false});
      auto Replace = [&](auto *Field) {
        if (Field && Value != Member->getInit())
          *Member =
              CXXCtorInitializer(Context, Field, Member->getMemberLocation(),
                                 Member->getLParenLoc(), cast<Expr>(Value), Member->getRParenLoc());
      };
      Replace(Member->getMember());
      Replace(Member->getIndirectMember());
    }
}

void FloatRewriter::rewrite(VarDecl *Variable) {
  if (Variable->hasGlobalStorage() && Variable->hasInit() && !Variable->isTemplated() &&
      Context.getLangOpts().CPlusPlus && !Variable->hasConstantInitialization() &&
      Done.insert(Variable).second)
    visit(*Variable->getInitAddress(), {FPOptions(Context.getLangOpts()), false});
}

void FloatRewriter::visitChildren(Stmt *S, Scope Here) {
  for (Stmt *&Child : S->children())
    visit(Child, Here);
}

void FloatRewriter::visit(Stmt *&S, Scope Around) {
  if (!S || isa<ConstantExpr, UnaryExprOrTypeTraitExpr, PseudoObjectExpr, CXXNoexceptExpr>(S))
    return;
  Scope Here{optionsAt(S, Around.Options), Around.Closed};
  if (hasConstantMode(Here.Options) && hidesArithmetic(S))
    File.report(S->getBeginLoc(), Complaint::Error,
                "this atomic update or reduction cannot round by '#pragma STDC FENV_ROUND'; use "
                "'+=' on an _Atomic variable, or in a critical section");
  if (auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (Decl *D : Declarations->decls())
      if (auto *Variable = dyn_cast<VarDecl>(D))
        if (Variable->hasLocalStorage() && Variable->hasInit() && !Variable->isConstexpr() &&
            !Variable->isUsableInConstantExpressions(Context))
          visit(*Variable->getInitAddress(), Here);
    return;
  }
  if (auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    for (Expr *&Capture : Lambda->capture_inits())
      visit(reinterpret_cast<Stmt *&>(Capture), Here);
    return;
  }
  if (auto *Outlined = dyn_cast<CapturedStmt>(S))
    return visitChildren(Outlined->getCapturedStmt(), Here);
  if (Expr *Value = defaultValue(S))
    return visitDefault(S, Value, Here);
  if (!isa<Expr>(S))
    return visitChildren(S, Here);

  auto *Call = dyn_cast<CallExpr>(S);
  visitExpression(S, Here);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  bool IsLoose = licences(FPOptions(Context.getLangOpts()));
  if (((IsLoose || isSpecial(Here.Options)) && isSimdWrapper(Callee)) ||
      (IsLoose && isMathWrapper(Callee)))
    S = announce(cast<Expr>(S), Call);
}

void FloatRewriter::visitExpression(Stmt *&S, Scope Here) {
  auto *E = cast<Expr>(S);
  bool Redirected = false;
  if (auto *Call = dyn_cast<CallExpr>(E)) {
    checkAccess(Call, Here.Options);
    // Its arguments may have to be constants.
    if (Call->getBuiltinCallee() && isSpecial(Here.Options) && Call->isEvaluatable(Context))
      return;
    Redirected = isSpecial(Here.Options) && redirect(Call, Here.Options);
  }
  if (Redirected || Here.Closed || !needsRegion(E, Here.Options))
    return visitChildren(E, Here);

  // What `holdsStatement` finds must stay outside the region, so it runs first.
  SmallVector<Expr *, 4> Steps;
  for (Stmt *&Child : E->children()) {
    bool RunsFirst = holdsStatement(Child);
    visit(Child, {Here.Options, !RunsFirst});
    if (auto *Operand = cast_or_null<Expr>(Child); RunsFirst)
      Child = Steps.emplace_back(new (Context) OpaqueValueExpr(
          Operand->getExprLoc(), Operand->getType(), Operand->getValueKind(),
          Operand->getObjectKind(), Operand));
  }
  Expr *Enclosed = enclose(E, Here.Options);
  if (!Steps.empty()) {
    Steps.push_back(Enclosed);
    Enclosed = PseudoObjectExpr::Create(Context, E, Steps, Steps.size() - 1);
  }
  S = Enclosed;
}

/// A default argument or member initializer has the mode of the place where it is written. All its
/// uses share it, and some may be constant expressions, so the markers go around this use.
void FloatRewriter::visitDefault(Stmt *&Use, Stmt *Value, Scope Here) {
  if (Done.insert(Value).second && !cast<Expr>(Value)->isEvaluatable(Context))
    visit(Value, {FPOptions(Context.getLangOpts()), /*Closed=*/true});
  if (auto Options = firstRegion(Value); Options && !Here.Closed)
    Use = enclose(cast<Expr>(Use), *Options);
}

/// The options of the first part of an expression that needs a region.
std::optional<FPOptions> FloatRewriter::firstRegion(const Stmt *S) {
  auto *E = dyn_cast_or_null<Expr>(S);
  if (!E || isa<PseudoObjectExpr, UnaryExprOrTypeTraitExpr>(E))
    return std::nullopt;
  if (const Expr *Value = defaultValue(E))
    return firstRegion(Value);
  if (FPOptions Options = optionsAt(E, FPOptions(Context.getLangOpts())); needsRegion(E, Options))
    return Options;
  for (const Stmt *Child : E->children())
    if (auto Options = firstRegion(Child))
      return Options;
  return std::nullopt;
}

bool FloatRewriter::needsRegion(const Expr *E, FPOptions Options) {
  if (!isSpecial(Options) || E->getType()->isVoidType() || E->getType()->isRecordType())
    return false;
  if (auto *Call = dyn_cast<CallExpr>(E)) {
    if (isSimdWrapper(Call->getDirectCallee()))
      return true;
    // Without a region, nothing would say that `isnan` is not to become a comparison.
    if (llvm::is_contained(
            {Builtin::BI__builtin_isnan, Builtin::BI__builtin_isinf, Builtin::BI__builtin_isfinite},
            Call->getBuiltinCallee()))
      return Options.getExceptionMode() != LangOptions::FPE_Ignore;
    // NEON's builtins take vectors of bytes, whatever those hold.
    auto IsVector = [](const Expr *Part) {
      return Part->getType()->isVectorType() || Part->getType()->isSizelessVectorType();
    };
    return Call->getBuiltinCallee() && (IsVector(E) || llvm::any_of(Call->arguments(), IsVector) ||
                                        (hasConstantMode(Options) && isFloating(E->getType())));
  }
  // Otherwise clang's own constrained intrinsics say it all.
  if (!hasConstantMode(Options) || E->refersToBitField() || E->refersToVectorElement())
    return false;
  if (auto *Assignment = dyn_cast<CompoundAssignOperator>(E))
    return isFloating(Assignment->getComputationResultType());
  if (!isFloating(E->getType()) && !isFloatingVector(E->getType(), Context))
    return false;
  if (auto *Binary = dyn_cast<BinaryOperator>(E))
    return Binary->isAdditiveOp() || Binary->isMultiplicativeOp();
  if (auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->isIncrementDecrementOp();
  if (auto *Cast = dyn_cast<CastExpr>(E))
    return llvm::is_contained({CK_FloatingCast, CK_IntegralToFloating, CK_FloatingComplexCast,
                               CK_IntegralComplexToFloatingComplex},
                              Cast->getCastKind());
  return isa<ConvertVectorExpr>(E);
}

/// `(fact(wrapper), E)`. An annotation could come too late, since clang may have met the wrapper.
Expr *FloatRewriter::announce(Expr *E, CallExpr *OfWrapper) {
  FunctionProtoType::ExtProtoInfo Variadic;
  Variadic.Variadic = true;
  QualType Signature = Context.getFunctionType(Context.VoidTy, {}, Variadic);
  SourceLocation Place = E->getExprLoc();
  std::string Symbol;
  tailor_fp_wrapper_marker(into(Symbol));
  auto *Fact = CallExpr::Create(Context, callee(Symbol, Signature, Place, false),
                                {OfWrapper->getCallee()}, Context.VoidTy, VK_PRValue, Place, {});
  return BinaryOperator::Create(Context, Fact, E, BO_Comma, E->getType(), E->getValueKind(),
                                E->getObjectKind(), Place, {});
}

Expr *FloatRewriter::enclose(Expr *E, FPOptions Options) {
  std::string Begin;
  tailor_fp_region(stateOf(Options), into(Begin));
  QualType Signature = Context.getFunctionType(Context.VoidTy, {}, {});
  auto Marker = [&](StringRef Name) {
    return CallExpr::Create(Context, callee(Name, Signature, E->getExprLoc(), false), {},
                            Context.VoidTy, VK_PRValue, E->getExprLoc(), {});
  };
  auto *Value = new (Context)
      OpaqueValueExpr(E->getExprLoc(), E->getType(), E->getValueKind(), E->getObjectKind(), E);
  return PseudoObjectExpr::Create(Context, E, {Marker(Begin), Value, Marker(names::FpRegionEnd)},
                                  1);
}

Expr *FloatRewriter::callee(StringRef Name, QualType Type, SourceLocation Place, bool IsConst) {
  FunctionDecl *&F = StandIns[Name];
  if (!F) {
    F = FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {},
                             &Context.Idents.get(Name), Type, nullptr, SC_Extern);
    SmallVector<ParmVarDecl *, 4> Parameters;
    for (QualType Parameter : Type->castAs<FunctionProtoType>()->param_types())
      Parameters.push_back(
          ParmVarDecl::Create(Context, F, {}, {}, nullptr, Parameter, nullptr, SC_None, nullptr));
    F->setParams(Parameters);
    F->setImplicit();
    F->addAttr(AsmLabelAttr::CreateImplicit(Context, Name));
    F->addAttr(NoThrowAttr::CreateImplicit(Context));
    if (IsConst)
      F->addAttr(ConstAttr::CreateImplicit(Context));
  }
  auto *Reference = DeclRefExpr::Create(Context, {}, {}, F, false, Place, F->getType(), VK_LValue);
  return ImplicitCastExpr::Create(Context, Context.getPointerType(F->getType()),
                                  CK_FunctionToPointerDecay, Reference, nullptr, VK_PRValue, {});
}

bool FloatRewriter::redirect(CallExpr *Call, FPOptions Options) {
  auto Function = libraryFunction(Call->getDirectCallee());
  if (!Function || Call->getStmtClass() != Stmt::CallExprClass)
    return false;
  // Under -fno-builtin, a function that only has a library function's name is left alone.
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!hasConstantMode(Options) && Callee->isExternC() && !Callee->getBuiltinID())
    return false;
  // C gives the constant mode to the library's macros, and `(sqrt)(x)` is no macro call.
  if (!isa<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts()))
    Options.setConstRoundingMode(llvm::RoundingMode::Dynamic);
  std::string StandIn;
  tailor_fp_library_call(&File, wrap(Call->getExprLoc()), stateOf(Options), str(Function->Name),
                         str(Function->Symbol), into(StandIn));
  if (StandIn.empty())
    return false;

  bool IsConst = !Context.getLangOpts().MathErrno && StringRef(Function->Name).starts_with("sqrt");
  Call->setCallee(callee(StandIn, Function->Type, Call->getExprLoc(), IsConst));
  for (auto [Index, Type] :
       llvm::enumerate(Function->Type->castAs<FunctionProtoType>()->param_types())) {
    Expr *Argument = Call->getArg(Index);
    if (Type->isRealFloatingType() && !Context.hasSameUnqualifiedType(Type, Argument->getType())) {
      CastKind Kind =
          Argument->getType()->isRealFloatingType() ? CK_FloatingCast : CK_IntegralToFloating;
      Call->setArg(Index, ImplicitCastExpr::Create(Context, Type, Kind, Argument, nullptr,
                                                   VK_PRValue, Call->getFPFeatures()));
    }
  }
  return true;
}

void FloatRewriter::checkAccess(const CallExpr *Call, FPOptions Options) {
  const FunctionDecl *F = Call->getDirectCallee();
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Place = Sources.getExpansionLoc(Call->getExprLoc());
  if (!F || !F->getIdentifier() || Sources.isInSystemHeader(Place))
    return;
  StringRef Name = F->getName();
  if (Name.ends_with("csr") && Call->getExprLoc().isMacroID())
    Name = Lexer::getImmediateMacroName(Call->getExprLoc(), Sources, Context.getLangOpts());
  // Zero is FE_TONEAREST on every target, and restoring it is always defined. It unmasks no trap.
  Expr::EvalResult Mode;
  if ((Name == "fesetround" || Name == "feenableexcept") && Call->getNumArgs() == 1 &&
      Call->getArg(0)->EvaluateAsInt(Mode, Context) && Mode.Val.getInt() == 0)
    return;
  // Autoconf's check for a function calls it with no argument.
  if (Name == "feenableexcept" && Call->getNumArgs() != 1)
    return;
  std::string Message;
  tailor_fp_check_access(&File, str(Name),
                         Options.getRoundingMath() || Options.getAllowFEnvAccess(),
                         Options.getExceptionMode() != LangOptions::FPE_Ignore, into(Message));
  // Traps concern the whole file.
  auto IsSame = [&](const Warning &Earlier) { return Earlier.Message == Message; };
  if (!Message.empty() && !(Name == "feenableexcept" && llvm::any_of(Warnings, IsSame)))
    Warnings.push_back({Place, Message});
}
