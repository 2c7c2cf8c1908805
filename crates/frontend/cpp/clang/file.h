// One file that clang preprocesses or parses. The Rust half is src/clang/file.rs.
#pragma once

#include "bridge.h"
#include "tailor_frontend.h"
#include "tailor_names.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

namespace tailor {

struct FileHook;

/// The Preprocessor owns this, through its token watcher.
struct RawFile {
  clang::Preprocessor &PP;
  /// Null if the file is only preprocessed.
  clang::CompilerInstance *Compiler = nullptr;
  /// The list of the hooks' consumers.
  clang::ASTConsumer *Consumers = nullptr;
  /// Set once the file uses a per-function option. Until then, no declaration is looked at.
  bool UsesOptions = false;
  /// What is known of the functions' options. Null if the file is only preprocessed.
  Definitions *Options = nullptr;
  /// The plugin's last definition of each macro. Under -fmodules, clang forgets a macro's history
  /// at the end of a header, which the parser reaches before it is done with the last declaration.
  llvm::DenseMap<const clang::IdentifierInfo *, const clang::MacroDirective *> Defined;
  std::vector<std::unique_ptr<FileHook>> Hooks;

  explicit RawFile(clang::Preprocessor &);
  ~RawFile();

  /// Attaches the hooks to a Preprocessor that has none yet.
  static RawFile &of(clang::Preprocessor &);

  /// A warning stays one under -Werror, which must not fail a build that clang passes.
  void report(clang::SourceLocation, Complaint, llvm::StringRef Message);

  /// Keeps clang from refusing a call that passes wide vectors between targets. This holds for the
  /// diagnostic pragmas' current state.
  void allowCallsAcrossTargets();

  /// Turns on AArch64's function versions, which clang's driver turns off if it does not link
  /// compiler-rt. The features in the IR and in precompiled files stay as they are.
  void keepVersions();

private:
  clang::TargetOptions OptionsWithVersions;
  llvm::IntrusiveRefCntPtr<clang::TargetInfo> TargetWithVersions;
};

inline PlaceRef wrap(clang::SourceLocation At) { return At.getRawEncoding(); }

inline clang::SourceLocation unwrap(PlaceRef At) {
  return clang::SourceLocation::getFromRawEncoding(At);
}

} // namespace tailor
