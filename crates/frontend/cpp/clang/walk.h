#pragma once

namespace tailor {

enum class Instances : bool { Skip, Visit };

/// Visits a declaration, those inside it, and each lambda's call operator, parents first.
void forEachDeclaration(clang::Decl *Root, Instances OfTemplates,
                        llvm::function_ref<void(clang::Decl *)> Visit);

} // namespace tailor
