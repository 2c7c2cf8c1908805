#include "fp/templates.h"
#include "clang/parts.h"
#include "clang/private_members.h"

#include "clang/Sema/TemplateInstCallback.h"

using namespace clang;
using namespace tailor;

namespace {

/// The declaration that holds the text of what is being instantiated.
const Decl *patternOf(const Sema::CodeSynthesisContext &Step) {
  const Decl *Pattern = nullptr;
  if (Step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation) {
    if (auto *Function = dyn_cast<FunctionDecl>(Step.Entity))
      Pattern = Function->getTemplateInstantiationPattern();
    else if (auto *Variable = dyn_cast<VarDecl>(Step.Entity))
      Pattern = Variable->getTemplateInstantiationPattern();
    else if (auto *Class = dyn_cast<CXXRecordDecl>(Step.Entity))
      Pattern = Class->getTemplateInstantiationPattern();
  }
  return Pattern ? Pattern : Step.Entity;
}

class Callback : public TemplateInstantiationCallback {
  Sema &Actions;
  WrittenModes &Modes;
  /// For each step under way, the state to go back to if it changed any.
  std::vector<std::optional<std::pair<FPOptions, FPOptionsOverride>>> Saved;
  llvm::DenseSet<const Decl *> Completed;

  /// A block stores only how its options differ from the enclosing block's, and yet an instance
  /// gets no others.
  void completeBlocks(Stmt *S) {
    if (auto *Block = dyn_cast<CompoundStmt>(S); Block && Block->hasStoredFPFeatures())
      if (auto Mode = Modes.modeAt(Block->getRBracLoc()); Mode != llvm::RoundingMode::Dynamic) {
        FPOptionsOverride Options = Block->getStoredFPFeatures();
        Options.setConstRoundingModeOverride(Mode);
        storeFloatOptions(*Block, Options);
      }
    if (auto *Lambda = dyn_cast<LambdaExpr>(S))
      completeBlocks(Lambda->getBody());
    mapParts(S, [&](Stmt *Part) { return completeBlocks(Part), Part; });
  }

  void atTemplateBegin(const Sema &, const Sema::CodeSynthesisContext &Step) override {
    auto &Before = Saved.emplace_back();
    if (!Step.Entity || Step.Kind == Sema::CodeSynthesisContext::Memoization || !Modes.hasPragmas())
      return;
    const Decl *Pattern = patternOf(Step);
    llvm::RoundingMode Mode = Modes.modeAt(Pattern->getLocation());
    if (Mode != Actions.CurFPFeatures.getConstRoundingMode()) {
      Before = {Actions.CurFPFeatures, Actions.FpPragmaStack.CurrentValue};
      Actions.CurFPFeatures.setConstRoundingMode(Mode);
      Actions.FpPragmaStack.CurrentValue.setConstRoundingModeOverride(Mode);
    }
    if (Step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation &&
        isa<FunctionDecl>(Pattern) && Completed.insert(Pattern).second)
      if (Stmt *Body = Pattern->getBody())
        completeBlocks(Body);
  }

  void atTemplateEnd(const Sema &, const Sema::CodeSynthesisContext &) override {
    if (Saved.empty())
      return;
    if (Saved.back())
      std::tie(Actions.CurFPFeatures, Actions.FpPragmaStack.CurrentValue) = *Saved.back();
    Saved.pop_back();
  }

  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}

public:
  Callback(Sema &Actions, WrittenModes &Modes) : Actions(Actions), Modes(Modes) {}
};

} // namespace

void tailor::instantiateAsWritten(Sema &Actions, WrittenModes &Modes) {
  Actions.TemplateInstCallbacks.push_back(std::make_unique<Callback>(Actions, Modes));
}
