// The one source of constant rounding modes: an operation has the mode of the token that spells it.
#pragma once

#include "clang/file.h"

#include "clang/AST/Expr.h"

namespace tailor {

/// What the pragmas say at each token, in this file and in the precompiled files that it loads.
///
/// Clang stores a mode in some expressions, but gives those that it builds later, for a template or
/// a default argument, the mode of the place that the parser has reached. A location it never
/// changes.
class WrittenModes {
public:
  explicit WrittenModes(RawFile &File) : File(File) {}
  WrittenModes(const WrittenModes &) = delete;
  ~WrittenModes() { tailor_fp_table_free(Table); }

  /// Takes each token of the file, in order.
  void watch(const clang::Token &);
  /// The mode of the token that comes next.
  llvm::RoundingMode current() const { return llvm::RoundingMode(Current.Mode); }
  /// Whether any floating-point pragma has been seen, here or in a loaded file.
  bool hasPragmas();
  /// Leaves the table in the syntax tree, for the files that will load this one.
  void save();

  llvm::RoundingMode modeAt(clang::SourceLocation);
  /// Whether a pragma, and not the command line, says whether to contract there.
  bool statesContractionAt(clang::SourceLocation);
  /// The options in force at a statement, given those around it.
  clang::FPOptions optionsAt(const clang::Stmt *, clang::FPOptions Around);

private:
  struct Span {
    clang::SourceLocation First, Last;
    PragmaState State;
  };

  void start();
  void follow(PragmaEvent, llvm::RoundingMode = llvm::RoundingMode::Dynamic);
  void note(clang::SourceLocation);
  void load();
  std::optional<PragmaState> find(clang::SourceLocation);

  RawFile &File;
  PragmaTable *Table = tailor_fp_table_new();
  PragmaState Current{int8_t(llvm::RoundingMode::Dynamic), false};
  bool HasStarted = false;
  bool HasPragmas = false;
  /// The spans of this file, and the index of the one that the next token may lengthen.
  std::vector<Span> Own;
  std::optional<size_t> Open;
  /// The last place in a file that a token came from, and what was in force there.
  clang::SourceLocation Anchor;
  PragmaState AtAnchor = Current;
  /// The last token that needed no note.
  clang::SourceLocation BeforePragmas;
  /// A brace here would open a namespace or its like.
  bool StartsGroup = false;
  clang::tok::TokenKind Previous = clang::tok::unknown;
  std::optional<uint32_t> LoadedGeneration;
};

/// The options that clang has stored in a statement, over those around it.
clang::FPOptions storedOptions(const clang::Stmt *, clang::FPOptions Around);

inline bool hasConstantMode(clang::FPOptions Options) {
  return Options.getConstRoundingMode() != llvm::RoundingMode::Dynamic;
}

} // namespace tailor
