// The declarations that Rust and C++ share, and how C++ makes the text that crosses.
#pragma once

#include "tailor_llvm.h"

#include <string>
#include <vector>

namespace tailor {

inline Str str(llvm::StringRef Text) { return {Text.data(), Text.size()}; }

/// A sink that appends to a string.
inline Sink into(std::string &Text) {
  return {&Text, [](void *Target, Str Part) { *static_cast<std::string *>(Target) += Part.ref(); }};
}

/// A sink that keeps the strings apart.
inline Sink into(std::vector<std::string> &List) {
  return {&List, [](void *Target, Str Item) {
            static_cast<std::vector<std::string> *>(Target)->emplace_back(Item.ref());
          }};
}

} // namespace tailor
