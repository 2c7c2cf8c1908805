// How text crosses between C++ and Rust. The Rust halves are in src/text.rs.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tailor {

/// Borrowed bytes, valid for the length of a call.
struct Str {
  const char *Data;
  size_t Size;

  operator llvm::StringRef() const { return {Data, Size}; }
  llvm::StringRef ref() const { return *this; }
};

inline Str str(llvm::StringRef Text) { return {Text.data(), Text.size()}; }

/// Receives any number of strings, which it copies.
struct Sink {
  void *Target;
  void (*Put)(void *Target, Str Text);

  void operator()(llvm::StringRef Text) const { Put(Target, str(Text)); }
};

/// A sink that appends to a string.
inline Sink into(std::string &Text) {
  return {&Text, [](void *Target, Str Part) { *static_cast<std::string *>(Target) += Part.ref(); }};
}

} // namespace tailor
