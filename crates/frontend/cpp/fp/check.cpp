#include "fp/check.h"
#include "fp/library.h"
#include "fp/operations.h"
#include "fp/reductions.h"
#include "clang/parts.h"

#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace tailor;
using llvm::RoundingMode;

namespace {

/// Whether a floating type holds every value of another type.
bool holdsAll(QualType To, QualType From, const ASTContext &Context) {
  if (Context.hasSameUnqualifiedType(To, From))
    return true;
  if (!To->isRealFloatingType() || !From->isRealType())
    return false;
  const llvm::fltSemantics &Format = Context.getFloatTypeSemantics(To);
  return From->isRealFloatingType()
             ? llvm::APFloat::isRepresentableBy(Context.getFloatTypeSemantics(From), Format)
             : Context.getIntWidth(From) <= llvm::APFloat::semanticsPrecision(Format);
}

/// Whether clang makes up floating-point arithmetic for a directive, which no marker can enclose.
bool hidesArithmetic(const Stmt *S, const ASTContext &Context) {
  auto Rounds = [&](const Expr *E) { return holdsRounding(E, Context); };
  auto Converts = [&](const Expr *From, const Expr *To) {
    return From && To && isFloating(To->getType()) &&
           !holdsAll(To->getType(), From->getType(), Context);
  };
  if (auto *Atomic = dyn_cast<OMPAtomicDirective>(S))
    return Rounds(Atomic->getUpdateExpr()) || Converts(Atomic->getX(), Atomic->getV()) ||
           Converts(Atomic->getExpr(), Atomic->getX());
  auto Combines = [&](const OMPClause *Clause) {
    auto *Reduction = dyn_cast<OMPReductionClause>(Clause);
    auto *OfTasks = dyn_cast<OMPTaskReductionClause>(Clause);
    return (Reduction && llvm::any_of(Reduction->reduction_ops(), Rounds)) ||
           (OfTasks && llvm::any_of(OfTasks->reduction_ops(), Rounds));
  };
  auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  return Directive && llvm::any_of(Directive->clauses(), Combines);
}

/// The call that a statement requires to be a tail call.
const CallExpr *requiredTailCall(const Stmt *S) {
  auto *Marked = dyn_cast<AttributedStmt>(S);
  if (!Marked || !hasSpecificAttr<MustTailAttr>(Marked->getAttrs()))
    return nullptr;
  auto *Return = dyn_cast<ReturnStmt>(Marked->getSubStmt());
  return Return ? dyn_cast<CallExpr>(Return->getRetValue()->IgnoreParens()) : nullptr;
}

const FunctionDecl *calleeOf(const Stmt *S) {
  if (auto *Construction = dyn_cast<CXXConstructExpr>(S))
    return Construction->getConstructor();
  if (auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S))
    return Inherited->getConstructor();
  auto *Call = dyn_cast<CallExpr>(S);
  return Call ? Call->getDirectCallee() : nullptr;
}

/// Whether a type is made of floating-point numbers, as `std::complex<double> &` is.
bool mentionsFloating(QualType Type, unsigned Depth = 4) {
  Type = Type.getNonReferenceType();
  Type = QualType(Type->getPointeeOrArrayElementType(), 0);
  auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl());
  auto Holds = [&](QualType Part) { return mentionsFloating(Part, Depth - 1); };
  auto Mentions = [&](const TemplateArgument &Argument) {
    bool IsPack = Argument.getKind() == TemplateArgument::Pack;
    return llvm::any_of(IsPack ? Argument.getPackAsArray() : ArrayRef(Argument), [&](auto &Each) {
      return Each.getKind() == TemplateArgument::Type && Holds(Each.getAsType());
    });
  };
  if (auto *Signature = Type->getAs<FunctionProtoType>(); Signature && Depth)
    return Holds(Signature->getReturnType()) || llvm::any_of(Signature->getParamTypes(), Holds);
  return isFloating(Type) ||
         (Instance && Depth && llvm::any_of(Instance->getTemplateArgs().asArray(), Mentions));
}

bool mentionsFloating(const FunctionDecl *F) {
  auto *Method = dyn_cast<CXXMethodDecl>(F);
  return mentionsFloating(F->getReturnType()) ||
         (Method && Method->isInstance() &&
          mentionsFloating(Method->getFunctionObjectParameterType())) ||
         llvm::any_of(F->parameters(), [](auto *P) { return mentionsFloating(P->getType()); });
}

/// A conversion that no mode can change, such as from `float` or `int` to `double`.
bool isExactConversion(const Stmt *S, const ASTContext &Context) {
  auto *Cast = dyn_cast<CastExpr>(S);
  if (!Cast || !Cast->getType()->isRealFloatingType())
    return false;
  const Expr *From = Cast->getSubExpr();
  return isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(From->IgnoreParens()) ||
         holdsAll(Cast->getType(), From->getType(), Context);
}

/// Whether this multiplies two matrices, which LLVM expands too late for a mode.
bool isMatrixProduct(const Stmt *S) {
  auto *Binary = dyn_cast<BinaryOperator>(S);
  auto IsMatrix = [](const Expr *E) {
    auto *Matrix = E->getType()->getAs<MatrixType>();
    return Matrix && isFloating(Matrix->getElementType());
  };
  return Binary && llvm::is_contained({BO_Mul, BO_MulAssign}, Binary->getOpcode()) &&
         IsMatrix(Binary->getLHS()) && IsMatrix(Binary->getRHS());
}

/// Clang computes `+=` and `-=` on an atomic integer in the integer's type, whatever the operand's.
bool truncatesOperand(const Stmt *S) {
  auto *Update = dyn_cast<CompoundAssignOperator>(S);
  auto *Atomic = Update ? Update->getLHS()->getType()->getAs<AtomicType>() : nullptr;
  return Atomic && Atomic->getValueType()->isIntegerType() &&
         llvm::is_contained({BO_AddAssign, BO_SubAssign}, Update->getOpcode()) &&
         isFloating(Update->getComputationResultType());
}

} // namespace

void FloatChecker::check(Decl *D) {
  if (auto *F = dyn_cast<FunctionDecl>(D))
    for (const ParmVarDecl *Parameter : F->parameters())
      if (Parameter->isKNRPromoted() && isFloating(Parameter->getType()) &&
          !llvm::is_contained({RoundingMode::Dynamic, RoundingMode::NearestTiesToEven},
                              Modes.modeAt(Parameter->getLocation())))
        refuse(Parameter->getLocation(),
               "this parameter is passed as a double, and cannot round by "
               "'#pragma STDC FENV_ROUND'; give the function a prototype");
  mapCode(D, [&](Stmt *S) { return visit(S, FPOptions(Context.getLangOpts())), S; });
}

void FloatChecker::refuse(SourceLocation Place, StringRef Message) {
  if (Reported.insert(Place).second)
    File.report(Place, Complaint::Error, Message);
}

void FloatChecker::visit(const Stmt *S, FPOptions Around) {
  FPOptions Here = Modes.optionsAt(S, Around);
  if (auto *Call = dyn_cast<CallExpr>(S))
    checkAccess(Call, Here);
  if (hasConstantMode(Here)) {
    if (hidesArithmetic(S, Context))
      refuse(S->getBeginLoc(),
             "this atomic update or reduction cannot round by '#pragma STDC FENV_ROUND'; use "
             "'+=' on an _Atomic variable, or in a critical section");
    if (truncatesOperand(S))
      refuse(cast<Expr>(S)->getExprLoc(),
             "this update of an atomic integer cannot round by '#pragma STDC FENV_ROUND'; convert "
             "the operand to an integer");
    if (isMatrixProduct(S))
      refuse(cast<Expr>(S)->getExprLoc(), "a product of matrices cannot round by '#pragma STDC "
                                          "FENV_ROUND'; write it out by element");
    if (auto *Call = requiredTailCall(S); Call && libraryFunction(Call->getDirectCallee()))
      refuse(Call->getExprLoc(), "a call that rounds by '#pragma STDC FENV_ROUND' cannot be a "
                                 "tail call: the mode must be restored after it");
    if (calleeOf(S))
      checkCall(cast<Expr>(S), Here.getConstRoundingMode());
  }
  if (isa<OMPExecutableDirective>(S) && !(hasConstantMode(Here) && hidesArithmetic(S, Context)))
    Directives.push_back(S);
  if (const Expr *Value = defaultValue(S))
    visit(Value, FPOptions(Context.getLangOpts()));
  mapParts(const_cast<Stmt *>(S), [&](Stmt *Part) { return visit(Part, Here), Part; });
}

void FloatChecker::checkCall(const Expr *E, RoundingMode Mode) {
  const FunctionDecl *Callee = calleeOf(E);
  SourceLocation Place = E->getExprLoc();
  if (auto Function = libraryFunction(Callee)) {
    if (Mode == RoundingMode::NearestTiesToAway && Function->Kind != LibraryKind::ExactMath &&
        isCalledByName(cast<CallExpr>(E)) && Reported.insert(Place).second)
      tailor_fp_check_ties_away(&File, wrap(Place), str(Function->Name));
    return;
  }
  // To nearest is what such code does anyway, unless the program says that it changes the mode.
  bool Differs = Mode != RoundingMode::NearestTiesToEven || Context.getLangOpts().RoundingMath;
  const SourceManager &Sources = Context.getSourceManager();
  if (Differs && isInSystemHeader(Callee) && !isSimdWrapper(Callee) &&
      !Sources.isInSystemHeader(Sources.getExpansionLoc(Place)) && mentionsFloating(Callee))
    LibraryCalls.emplace_back(Place, Callee);
}

bool FloatChecker::roundsDynamically(const FunctionDecl *F) {
  if (auto Function = libraryFunction(F))
    return Function->Kind != LibraryKind::ExactMath;
  const FunctionDecl *Definition = nullptr;
  auto *Class = dyn_cast<CXXRecordDecl>(F->getDeclContext());
  if (!F->hasBody(Definition) || !isInSystemHeader(Definition) ||
      (Class && tailor_fp_rounds_privately(str(Class->getName()))))
    return false;
  if (auto [Known, IsNew] = Rounding.try_emplace(Definition, false); !IsNew)
    return Known->second;
  bool Rounds = anyCode(Definition, [&](const Stmt *S) { return roundsDynamically(S); });
  return Rounding[Definition] = Rounds;
}

bool FloatChecker::roundsDynamically(const Stmt *S) {
  // `std::stod` passes `strtod` on, so a function counts wherever it is named.
  auto *Name = dyn_cast<DeclRefExpr>(S);
  const FunctionDecl *Used = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : calleeOf(S);
  if (((rounds(S, Context) && !isExactConversion(S, Context)) ||
       (Used && roundsDynamically(Used))) &&
      Modes.modeAt(cast<Expr>(S)->getExprLoc()) == RoundingMode::Dynamic)
    return true;
  return anyPart(S, [&](const Stmt *Part) { return roundsDynamically(Part); });
}

void FloatChecker::checkAccess(const CallExpr *Call, FPOptions Options) {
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
  auto IsSame = [&](const auto &Earlier) { return Earlier.second == Message; };
  if (!Message.empty() && !(Name == "feenableexcept" && llvm::any_of(Undeclared, IsSame)) &&
      Reported.insert(Call->getExprLoc()).second)
    Undeclared.emplace_back(Place, Message);
}

void FloatChecker::finish(bool HasAccess) {
  // Programs often set the mode in one function and use the pragma in another.
  if (!HasAccess)
    for (const auto &[Place, Message] : Undeclared)
      File.report(Place, Complaint::Warning, Message);
  for (const Stmt *Directive : std::exchange(Directives, {}))
    if (auto [Use, IsCertain] = findLostBound(Directive, Modes, Context);
        Use && Reported.insert(Use->getExprLoc()).second)
      tailor_fp_report_lost_bound(&File, wrap(Use->getExprLoc()), IsCertain);
  // Looking into a loaded function may add to the list.
  for (auto [Place, Callee] : std::exchange(LibraryCalls, {}))
    if (roundsDynamically(Callee) && Reported.insert(Place).second)
      tailor_fp_warn_unreached(&File, wrap(Place), str(Callee->getQualifiedNameAsString()));
}
