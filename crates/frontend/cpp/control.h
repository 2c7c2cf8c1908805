// What the parts that give functions their target and optimization options share.
#pragma once

#include "plugin.h"

#include "clang/Sema/Sema.h"

namespace tailor {

// The facts that these parts record. crates/passes/src/control/facts.rs says what each means.
inline constexpr llvm::StringLiteral OwnTarget = "tailor-own-target";
inline constexpr llvm::StringLiteral GivenTarget = "tailor-given-target";
inline constexpr llvm::StringLiteral OwnSettings = "tailor-settings";
inline constexpr llvm::StringLiteral GivenSettings = "tailor-given-settings";
inline constexpr llvm::StringLiteral CloneMark = "tailor-clone";
inline constexpr llvm::StringLiteral TargetClonesMark = "tailor-target-clones";

/// Set once a file uses any of this. Until then, no declaration is looked at.
inline bool UsesControl = false;

/// The compiler that parses this Preprocessor's file. Null if the file is only preprocessed.
clang::CompilerInstance *compilerOf(const clang::Preprocessor &);

/// A list of options after checking. See `Reading` in the model.
struct Reading {
  std::string Target, Settings;
  std::vector<std::string> Warnings, Errors;

  /// Shows the messages, and says whether there was no error.
  bool report(clang::DiagnosticsEngine &, clang::SourceLocation, llvm::StringRef Group) const;
};

/// Reads target options. Outside x86 it only joins them, and they are clang's to check.
const Reading &readTarget(const clang::TargetInfo &, llvm::StringRef List);
Reading readOptimize(const clang::CompilerInstance &, llvm::StringRef List);

/// Joins two comma-separated lists.
std::string joined(llvm::StringRef, llvm::StringRef);

/// Warns under the flag `-W<Group>`.
void warn(clang::DiagnosticsEngine &, clang::SourceLocation, llvm::StringRef Group,
          const llvm::Twine &Message);

/// What the pragmas have set.
struct PragmaOptions {
  /// What `target` gave: clang's options, and settings for the passes.
  std::string Target, TargetSettings;
  /// What `optimize` gave.
  std::string Settings;
  /// The latest pragma.
  clang::SourceLocation Since = {};
};

PragmaOptions pragmaOptionsAt(clang::Preprocessor &, clang::SourceLocation);

/// The values of a recorded fact, joined by commas.
std::optional<std::string> factOf(const clang::Decl *, llvm::StringRef Key);

/// Records a fact, unless the declaration has one of that key.
void recordOnce(clang::Decl *, llvm::StringRef Key, llvm::StringRef Value = "");

/// Replaces the function's `target` attribute by one that holds `Before`, its options, and `After`.
void extendTarget(clang::FunctionDecl *, llvm::StringRef Before, llvm::StringRef After = "");

/// The innermost function, or lambda, that holds a context. It may be the context itself.
clang::FunctionDecl *functionAround(clang::DeclContext *);

/// For a method of a lambda, the function that the lambda is written in.
clang::FunctionDecl *enclosingFunction(clang::FunctionDecl *);

/// The features that a function is compiled for; those of the file, for null.
llvm::StringMap<bool> featuresOf(const clang::ASTContext &, const clang::FunctionDecl *);

/// Calls `Visit` on each place that holds a statement of the function, inner ones first. It enters
/// OpenMP regions, and not lambdas.
void forEachStatement(clang::FunctionDecl *, llvm::function_ref<void(clang::Stmt *&)> Visit);

/// What a call needs of its caller's target, in clang's notation for builtins.
std::string requirementOf(const clang::ASTContext &, const clang::FunctionDecl *Callee);

/// Declares a function of no parameters that stands in no scope and has this symbol.
clang::FunctionDecl *declareSymbol(clang::ASTContext &, clang::IdentifierInfo *,
                                   clang::QualType Result, const llvm::Twine &Symbol);

/// The address of a function.
clang::Expr *addressOf(clang::FunctionDecl *, clang::SourceLocation);

/// Lets a function that is marked for cloning call intrinsics beyond its own target.
void admitGuardedIntrinsics(clang::FunctionDecl *);

/// Checks how a function with a target of its own passes vectors.
void checkVectorPassing(clang::Sema &, clang::FunctionDecl *);

/// Keeps clang from refusing a call that passes wide vectors between targets, as the passes adapt
/// it. This holds for the diagnostic pragmas' current state.
void allowCallsAcrossTargets(clang::ASTContext &);

/// Hands the passes the file's own target, and the structs that are one wide vector.
void describeFile(clang::CompilerInstance &);

} // namespace tailor
