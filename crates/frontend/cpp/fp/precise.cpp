#include "fp/precise.h"
#include "fp/written.h"
#include "clang/parts.h"

using namespace clang;
using namespace tailor;

namespace {

/// Whether any part of a statement gives up one of the `Assumed` flags.
bool holdsPrecise(const Stmt *S, FPOptions Around, unsigned Assumed) {
  FPOptions Here = storedOptions(S, Around);
  auto Holds = [&](const Stmt *Part) { return Part && holdsPrecise(Part, Here, Assumed); };
  auto *Lambda = dyn_cast<LambdaExpr>(S);
  return (Assumed & ~licences(Here)) || Holds(defaultValue(S)) ||
         (Lambda && Holds(Lambda->getBody())) || anyPart(S, Holds);
}

} // namespace

unsigned tailor::licences(FPOptions Options) {
  return Options.getAllowFPReassociate() | Options.getNoHonorNaNs() << 1 |
         Options.getNoHonorInfs() << 2 | Options.getNoSignedZero() << 3 |
         Options.getAllowReciprocal() << 4 | Options.allowFPContractAcrossStatement() << 5 |
         Options.getAllowApproxFunc() << 6;
}

void tailor::notePrecise(FunctionDecl *F) {
  FPOptions Defaults(F->getLangOpts());
  unsigned Assumed = licences(Defaults);
  if (Assumed && anyCode(F, [&](const Stmt *S) { return holdsPrecise(S, Defaults, Assumed); }))
    tailor_fp_note_precise(F, Assumed);
}
