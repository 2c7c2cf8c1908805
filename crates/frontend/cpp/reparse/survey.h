// Notes which files the preprocessor reads, and where it consults a macro that differs by level.
#pragma once

#include "clang/file.h"

namespace tailor {

class Surveyor : public clang::PPCallbacks {
  RawFile &File;
  llvm::DenseSet<const clang::IdentifierInfo *> Watched;
  llvm::DenseSet<const clang::FileEntry *> Entered;

  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    see(Name);
  }
  void LexedFileChanged(clang::FileID, LexedFileChangeReason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, clang::SourceLocation) override;

public:
  /// The first test of each macro.
  llvm::SmallVector<Word> Tests;
  /// Each file, as a word whose place is its start.
  llvm::SmallVector<Word> Files;

  /// Has the preprocessor show the tokens of directives too.
  explicit Surveyor(RawFile &);

  void see(const clang::Token &);
};

} // namespace tailor
