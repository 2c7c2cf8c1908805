// Comparing two functions. LLVM's FunctionComparator takes all alias metadata for equal.
#pragma once

#include "bridge.h"

namespace tailor {

template <class Range, class Test> bool pairwise(Range &&Left, Range &&Right, Test Holds) {
  return std::equal(llvm::adl_begin(Left), llvm::adl_end(Left), llvm::adl_begin(Right),
                    llvm::adl_end(Right), Holds);
}

/// A one-to-one match of the parts of two functions. What lies outside them must be identical,
/// unless a subclass knows better.
class Match {
  llvm::DenseMap<const void *, const void *> Forth, Back;

  bool values(const llvm::Value *, const llvm::Value *);
  bool metadata(const llvm::Metadata *, const llvm::Metadata *);
  bool instructions(const llvm::Instruction &, const llvm::Instruction &);

protected:
  virtual bool constants(const llvm::Value *A, const llvm::Value *B) { return A == B; }
  /// Compares metadata that is no tuple.
  virtual bool leaves(const llvm::Metadata *A, const llvm::Metadata *B) { return A == B; }
  /// Compares all of two instructions but their operands, flags and metadata.
  virtual bool operations(const llvm::Instruction &, const llvm::Instruction &);
  /// Whether metadata of this kind counts.
  virtual bool matters(unsigned) { return true; }

public:
  virtual ~Match() = default;

  bool pair(const void *A, const void *B) {
    return Forth.try_emplace(A, B).first->second == B && Back.try_emplace(B, A).first->second == A;
  }

  bool bodies(const llvm::Function &, const llvm::Function &);
};

} // namespace tailor
