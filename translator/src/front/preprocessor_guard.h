#pragma once

#include "basic/diagnostics.h"

#include <clang/Lex/PPCallbacks.h>

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace rebrook::translator {

/// Holds Clang's preprocessor to our limits. That has no way to be interrupted, and can work for
/// ever before it returns one token. So beyond a limit it is starved: macros lose their definitions
/// and their arguments, and whatever is lexed becomes an unknown token.
class PreprocessorGuard : public clang::PPCallbacks {
public:
  PreprocessorGuard(clang::Preprocessor &preprocessor, Diagnostics &diagnostics);

  bool has_stopped() const { return has_stopped_; }
  /// Reports a limit, unless one has been, and winds the preprocessor down.
  void stop(clang::SourceLocation where, const std::string &message);

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange, const clang::MacroArgs *arguments) override;
  void InclusionDirective(clang::SourceLocation hash, const clang::Token &, llvm::StringRef, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;

private:
  void watch(clang::Token &token);
  void spend(size_t tokens, const clang::Token &name);
  void spend_on_body(const clang::MacroInfo &macro, clang::MacroArgs *arguments,
                     const clang::Token &name);

  clang::Preprocessor &preprocessor_;
  Diagnostics &diagnostics_;
  size_t macro_tokens_ = 0;
  size_t condition_tokens_ = 0;
  size_t inclusions_ = 0;
  bool has_stopped_ = false;
};

} // namespace rebrook::translator
