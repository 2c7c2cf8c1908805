#include "fp/written.h"
#include "clang/pragmas.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace tailor;

namespace {

bool isSame(PragmaState First, PragmaState Second) {
  return First.Mode == Second.Mode && First.StatesContraction == Second.StatesContraction;
}

} // namespace

/// A precompiled header may end with pragmas in force.
void WrittenModes::start() {
  HasStarted = true;
  FPOptionsOverride Inherited = File.Compiler->getSema().CurFPFeatureOverrides();
  if (Inherited.hasFPContractModeOverride())
    follow(PragmaEvent::StateContraction);
  if (Inherited.hasConstRoundingModeOverride())
    follow(PragmaEvent::Round, Inherited.getConstRoundingModeOverride());
  HasPragmas |= Inherited.requiresTrailingStorage();
}

void WrittenModes::follow(PragmaEvent Event, llvm::RoundingMode Mode) {
  Current = tailor_fp_table_follow(Table, Event, int8_t(Mode));
}

void WrittenModes::watch(const Token &Next) {
  if (!HasStarted)
    start();
  if (Next.isAnnotation()) {
    HasPragmas |= isFloatPragma(Next);
    if (auto Mode = roundingModeOf(Next))
      follow(PragmaEvent::Round, *Mode);
    if (auto IsStated = statesContraction(Next))
      follow(*IsStated ? PragmaEvent::StateContraction : PragmaEvent::DefaultContraction);
    if (pushesFloatPragmas(Next) || popsFloatPragmas(Next))
      follow(pushesFloatPragmas(Next) ? PragmaEvent::Push : PragmaEvent::Pop);
    return;
  }
  if (!HasPragmas)
    BeforePragmas = Next.getLocation();
  else if (Next.getLocation().isValid())
    note(Next.getLocation());
  if (Next.is(tok::l_brace)) {
    bool IsGroup = StartsGroup || Previous == tok::string_literal || Previous == tok::kw_export;
    follow(IsGroup ? PragmaEvent::OpenGroup : PragmaEvent::OpenBlock);
  } else if (Next.is(tok::r_brace)) {
    follow(PragmaEvent::Close);
  }
  StartsGroup =
      Next.is(tok::kw_namespace) || (StartsGroup && !Next.isOneOf(tok::l_brace, tok::semi));
  // Of all strings, only the one in `extern "C"` can start a group.
  Previous =
      Next.is(tok::string_literal) && Previous != tok::kw_extern ? tok::unknown : Next.getKind();
}

/// A macro's tokens share the entry of the place where it is used, unless it holds a pragma.
void WrittenModes::note(SourceLocation Place) {
  const SourceManager &Sources = File.PP.getSourceManager();
  auto Enter = [&](const Span &New) {
    tailor_fp_table_set(Table, wrap(New.First), wrap(New.Last), New.State);
  };
  // The file's first pragma may stand in the middle of a macro.
  if (Anchor.isInvalid() && BeforePragmas.isMacroID())
    Anchor = Sources.getExpansionLoc(BeforePragmas);
  SourceLocation InFile = Sources.getExpansionLoc(Place);
  if (InFile == Anchor) {
    if (Place.isMacroID() && !isSame(Current, AtAnchor))
      Enter(Own.emplace_back(Span{Place, Place, Current}));
    return;
  }
  // The tokens of an OpenMP pragma may come again, after those that follow them.
  if (Open && Own[*Open].First <= InFile && InFile <= Own[*Open].Last)
    return;
  bool Continues = Open && isSame(Current, AtAnchor) && Anchor < InFile &&
                   Sources.isWrittenInSameFile(Anchor, InFile);
  Anchor = InFile;
  AtAnchor = Current;
  if (current() == llvm::RoundingMode::Dynamic)
    return Open.reset();
  if (!Continues) {
    Open = Own.size();
    Own.push_back({InFile, InFile, Current});
  }
  Own[*Open].Last = InFile;
  Enter(Own[*Open]);
}

/// Each span becomes a `#pragma comment(user, ...)`, which every kind of precompiled file keeps.
/// Its location moves with the file's others, and it generates no code.
void WrittenModes::save() {
  if (!HasPragmas)
    return;
  ASTContext &Context = File.Compiler->getASTContext();
  TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
  auto Comment = [&](SourceLocation Place, const std::string &Text) {
    Unit->addDecl(
        PragmaCommentDecl::Create(Context, Unit, Place, PCK_User, (names::FpSpan + Text).str()));
  };
  Comment({}, "");
  for (const auto &[First, Last, State] : Own)
    Comment(First, llvm::formatv("{0}.{1}.{2}", wrap(Last) - wrap(First), int(State.Mode),
                                 int(State.StatesContraction)));
}

void WrittenModes::load() {
  ASTContext &Context = File.Compiler->getASTContext();
  ExternalASTSource *Loaded = Context.getExternalSource();
  if (!Loaded || LoadedGeneration == Loaded->getGeneration())
    return;
  LoadedGeneration = Loaded->getGeneration();
  SmallVector<Decl *> Comments;
  Loaded->FindExternalLexicalDecls(
      Context.getTranslationUnitDecl(), [](Decl::Kind Kind) { return Kind == Decl::PragmaComment; },
      Comments);
  for (Decl *D : Comments) {
    StringRef Text = cast<PragmaCommentDecl>(D)->getArg();
    if (!Text.consume_front(names::FpSpan))
      continue;
    HasPragmas = true;
    uint32_t Length, Mode;
    if (!Text.consumeInteger(10, Length) && Text.consume_front(".") &&
        !Text.consumeInteger(10, Mode))
      tailor_fp_table_set(Table, wrap(D->getLocation()), wrap(D->getLocation()) + Length,
                          {int8_t(Mode), Text == ".1"});
  }
}

bool WrittenModes::hasPragmas() {
  load();
  return HasPragmas;
}

std::optional<PragmaState> WrittenModes::find(SourceLocation Place) {
  PragmaState State;
  if (!hasPragmas() || Place.isInvalid())
    return std::nullopt;
  if (tailor_fp_table_get(Table, wrap(Place), &State) ||
      (Place.isMacroID() &&
       tailor_fp_table_get(Table, wrap(File.PP.getSourceManager().getExpansionLoc(Place)), &State)))
    return State;
  return std::nullopt;
}

llvm::RoundingMode WrittenModes::modeAt(SourceLocation Place) {
  auto State = find(Place);
  return State ? llvm::RoundingMode(State->Mode) : llvm::RoundingMode::Dynamic;
}

bool WrittenModes::statesContractionAt(SourceLocation Place) {
  auto State = find(Place);
  return State && State->StatesContraction;
}

FPOptions WrittenModes::optionsAt(const Stmt *S, FPOptions Around) {
  FPOptions Options = storedOptions(S, Around);
  if (!hasPragmas())
    return Options;
  auto *E = dyn_cast<Expr>(S);
  auto *Block = dyn_cast<CompoundStmt>(S);
  SourceLocation Place = E ? E->getExprLoc() : Block ? Block->getRBracLoc() : S->getBeginLoc();
  // Another compiler's precompiled file has no table, and then clang's record is all there is.
  if (auto State = find(Place))
    Options.setConstRoundingMode(llvm::RoundingMode(State->Mode));
  else if (Place.isValid() && !File.PP.getSourceManager().isLoadedSourceLocation(Place))
    Options.setConstRoundingMode(llvm::RoundingMode::Dynamic);
  return Options;
}

FPOptions tailor::storedOptions(const Stmt *S, FPOptions Around) {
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
  else if (auto *Conversion = dyn_cast<ConvertVectorExpr>(S))
    Own = Conversion->getStoredFPFeaturesOrDefault();
  return Own.applyOverrides(Around);
}
