// No interface leads to these members, but an explicit instantiation may name private ones.
#include "clang/private_members.h"

#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/MultiplexConsumer.h"

using namespace clang;

namespace {

auto members();

template <auto... Members> struct Expose {
  friend auto members() { return std::tuple(Members...); }
};

template struct Expose<&Preprocessor::PragmaHandlers, &Preprocessor::OnToken,
                       &Preprocessor::LexLevel, &DiagnosticsEngine::DiagStates,
                       &TargetInfo::HasFloat16, &TargetInfo::HasBFloat16, &ASTContext::Target,
                       &CXXCtorInitializer::Init, &CompoundStmt::setStoredFPFeatures,
                       &OMPExecutableDirective::Data, &MultiplexConsumer::Consumers>;

} // namespace

PragmaNamespace &tailor::allPragmas(Preprocessor &PP) { return *(PP.*std::get<0>(members())); }

llvm::unique_function<void(const Token &)> &tailor::tokenWatcher(Preprocessor &PP) {
  return PP.*std::get<1>(members());
}

bool tailor::isLexingForItself(Preprocessor &PP) { return PP.*std::get<2>(members()) != 0; }

void tailor::keepAsWarning(DiagnosticsEngine &Diagnostics, unsigned ID) {
  for (auto &State : Diagnostics.*std::get<3>(members()))
    State.getOrAddMapping(ID).setNoWarningAsError(true);
}

void tailor::allowHalfFloats(TargetInfo &Info) {
  Info.*std::get<4>(members()) = Info.*std::get<5>(members()) = true;
}

const TargetInfo *&tailor::targetOf(ASTContext &Context) { return Context.*std::get<6>(members()); }

Stmt *&tailor::valueOf(CXXCtorInitializer &Initializer) {
  return Initializer.*std::get<7>(members());
}

void tailor::storeFloatOptions(CompoundStmt &Block, FPOptionsOverride Options) {
  (Block.*std::get<8>(members()))(Options);
}

MutableArrayRef<Stmt *> tailor::helpersOf(OMPExecutableDirective &Directive) {
  OMPChildren *Data = Directive.*std::get<9>(members());
  return Data ? Data->getChildren() : MutableArrayRef<Stmt *>();
}

std::vector<std::unique_ptr<ASTConsumer>> &tailor::consumersOf(MultiplexConsumer &All) {
  return All.*std::get<10>(members());
}
