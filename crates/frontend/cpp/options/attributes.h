// The attributes that give a function options or clones. The Rust half is
// src/options/attributes.rs.
#pragma once

#include "clang/attributes.h"
#include "clang/file.h"

namespace tailor {

class OptionAttributeInfo : public FunctionAttribute {
  OptionAttribute Which;

  AttrHandling handleDeclAttribute(clang::Sema &, clang::Decl *,
                                   const clang::ParsedAttr &) const override;

protected:
  explicit OptionAttributeInfo(OptionAttribute);
};

/// Clang's registry wants a type for each.
template <OptionAttribute Kind> struct AttributeOfKind : OptionAttributeInfo {
  AttributeOfKind() : OptionAttributeInfo(Kind) {}
};

} // namespace tailor
