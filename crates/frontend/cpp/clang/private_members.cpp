// No interface leads to these members, but an explicit instantiation may name private ones.
#include "clang/private_members.h"

using namespace clang;

namespace {

auto members();

template <auto... Members> struct Expose {
  friend auto members() { return std::tuple(Members...); }
};

template struct Expose<&Preprocessor::PragmaHandlers, &Preprocessor::OnToken,
                       &Preprocessor::LexLevel>;

} // namespace

PragmaNamespace &tailor::allPragmas(Preprocessor &PP) { return *(PP.*std::get<0>(members())); }

llvm::unique_function<void(const Token &)> &tailor::tokenWatcher(Preprocessor &PP) {
  return PP.*std::get<1>(members());
}

bool tailor::isLexingForItself(Preprocessor &PP) { return PP.*std::get<2>(members()) != 0; }
