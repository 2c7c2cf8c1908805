// Lets a function that is marked for cloning hold intrinsics which only some clones can run.
//
// Clang compiles the body for every feature that it uses. A marker before each such call tells
// the passes what the call needs; they narrow the target again, and check the markers that a
// clone still reaches once its queries are folded.
#include "control.h"

#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace tailor;

namespace {

bool isMarked(const FunctionDecl *Function) {
  return factOf(Function, CloneMark) || factOf(Function, TargetClonesMark);
}

/// `(marker(), Call)`, where the marker's symbol is `tailor.needs.REQUIREMENT@DESCRIPTION`.
Expr *withMarker(ASTContext &Context, CallExpr *Call, StringRef Requirement) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Place = Call->getExprLoc();
  PresumedLoc Where = Sources.getPresumedLoc(Sources.getExpansionLoc(Place));
  std::string Symbol;
  llvm::raw_string_ostream Stream(Symbol);
  Stream << "tailor.needs." << Requirement << "@'" << *Call->getDirectCallee() << "'";
  if (Where.isValid())
    Stream << " at " << Where.getFilename() << ':' << Where.getLine() << ':' << Where.getColumn();
  auto *Marker =
      declareSymbol(Context, &Context.Idents.get("__tailor_needs"), Context.VoidTy, Symbol);
  auto *Marking = CallExpr::Create(Context, addressOf(Marker, Place), {}, Context.VoidTy,
                                   VK_PRValue, Place, {});
  return BinaryOperator::Create(Context, Marking, Call, BO_Comma, Call->getType(),
                                Call->getValueKind(), Call->getObjectKind(), Place, {});
}

/// The features as clang writes them into `target-features`.
std::string spell(const llvm::StringMap<bool> &Features) {
  std::vector<std::string> Flags;
  for (const auto &[Name, IsOn] : Features)
    Flags.push_back(((IsOn ? "+" : "-") + Name).str());
  llvm::sort(Flags);
  return llvm::join(Flags, ",");
}

} // namespace

void tailor::admitGuardedIntrinsics(FunctionDecl *Function) {
  FunctionDecl *Marked = Function;
  while (Marked && !isMarked(Marked))
    Marked = enclosingFunction(Marked);
  ASTContext &Context = Function->getASTContext();
  const llvm::Triple &Triple = Context.getTargetInfo().getTriple();
  if (!Marked || !(Triple.isX86() || Triple.isAArch64() || Triple.isRISCV()) ||
      factOf(Function, "tailor-guarded"))
    return;

  llvm::StringMap<bool> Own = featuresOf(Context, Function);
  llvm::SetVector<StringRef, SmallVector<StringRef>> Used;
  forEachStatement(Function, [&](Stmt *&Statement) {
    auto *Call = dyn_cast<CallExpr>(Statement);
    FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    std::string Requirement = requirementOf(Context, Callee);
    if (Builtin::evaluateRequiredTargetFeatures(Requirement, Own))
      return;
    SmallVector<StringRef> Names;
    llvm::SplitString(Context.Idents.get(Requirement).getName(), Names, ",|()");
    for (StringRef Name : Names)
      if (!Own.lookup(Name) &&
          (Triple.isAArch64() || Context.getTargetInfo().isValidFeatureName(Name)))
        Used.insert(Name);
    Statement = withMarker(Context, Call, Requirement);
  });
  if (Used.empty())
    return;
  recordOnce(Function, "tailor-guarded", spell(Own));
  std::string Sign = Triple.isX86() ? "" : "+";
  extendTarget(Function, "", Sign + llvm::join(Used, "," + Sign));
  if (Marked == Function)
    return;
  recordOnce(Function, "tailor-marked-lambda");
  for (StringRef Mark : {CloneMark, TargetClonesMark})
    if (auto Value = factOf(Marked, Mark))
      recordOnce(Function, Mark, *Value);
}
