#include "front/source_recorder.h"

#include "basic/limits.h"
#include "front/raw_text.h"
#include "front/top_level.h"
#include "tree/intrinsics.h"

#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>

namespace rebrook::translator {
namespace {

llvm::ArrayRef<clang::Token> argument_tokens(const clang::MacroArgs &arguments, unsigned number) {
  const clang::Token *first = arguments.getUnexpArgument(number);
  return {first, clang::MacroArgs::getArgLength(first)};
}

/// The names that the parser's handler of a pragma puts into the stream after its annotation.
int operands_of(const clang::Token &annotation) {
  using namespace clang::tok;
  return annotation.isOneOf(annot_pragma_weakalias, annot_pragma_redefine_extname) ? 2
         : annotation.isOneOf(annot_pragma_weak, annot_pragma_unused)              ? 1
                                                                                   : 0;
}

} // namespace

SourceRecorder::SourceRecorder(clang::Preprocessor &preprocessor, PreprocessorGuard &guard,
                               Source &source, CompilerTokens &compiler_tokens,
                               Diagnostics &diagnostics)
    : preprocessor_(preprocessor), manager_(preprocessor.getSourceManager()), guard_(guard),
      source_(source), compiler_tokens_(compiler_tokens), diagnostics_(diagnostics) {}

Range SourceRecorder::range_of(clang::SourceLocation first, clang::SourceLocation last) const {
  const auto [id, begin] = manager_.getDecomposedLoc(first);
  const auto number = file_numbers_.find(id);
  return {number != file_numbers_.end() ? number->second : -1, begin, manager_.getFileOffset(last)};
}

int SourceRecorder::file_of(clang::SourceLocation location) const {
  const clang::SourceLocation in_file = manager_.getExpansionLoc(location);
  return range_of(in_file, in_file).file;
}

/// The use, in a file's text, of the macro that a token came from.
Range SourceRecorder::macro_use_of(clang::SourceLocation location) {
  if (!macro_use_) {
    const clang::CharSourceRange use = manager_.getExpansionRange(location);
    macro_use_ = range_of(use.getBegin(), use.getEnd());
    macro_use_->end +=
        clang::Lexer::MeasureTokenLength(use.getEnd(), manager_, preprocessor_.getLangOpts());
  }
  return *macro_use_;
}

/// The macro whose whole value a number is, apart from parentheses.
std::string SourceRecorder::constant_name(const clang::Token &token) const {
  const llvm::StringRef name = preprocessor_.getImmediateMacroName(token.getLocation());
  const clang::MacroInfo *macro = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
  if (macro == nullptr || !macro->isObjectLike())
    return {};
  const auto body = macro->tokens();
  const bool is_wrapped = body.size() == 3 && body[0].is(clang::tok::l_paren);
  const bool is_alone =
      (body.size() == 1 || is_wrapped) &&
      body[body.size() / 2].getLocation() == manager_.getSpellingLoc(token.getLocation());
  return is_alone ? name.str() : "";
}

std::vector<MacroStep> SourceRecorder::macro_steps(clang::SourceLocation location) const {
  std::vector<MacroStep> steps;
  int budget = 256;
  return add_steps(location, steps, budget) ? steps : std::vector<MacroStep>();
}

/// Returns false once the budget of calls is spent.
bool SourceRecorder::add_steps(clang::SourceLocation location, std::vector<MacroStep> &steps,
                               int &budget) const {
  if (location.isFileID())
    return true;
  const clang::SourceLocation place = manager_.getImmediateExpansionRange(location).getBegin();
  --budget;
  if (budget < 0 || !add_steps(place, steps, budget))
    return false;
  const Location where = {place.getRawEncoding()};
  if (!manager_.isMacroArgExpansion(location)) {
    if (const auto use = macros_by_use_.find(place); use != macros_by_use_.end())
      steps.push_back({where, where, use->second});
    return true;
  }
  const auto use = macros_by_use_.find(manager_.getImmediateExpansionRange(place).getBegin());
  const size_t outside = steps.size() - (use != macros_by_use_.end() ? 1 : 0);
  if (use != macros_by_use_.end()) {
    llvm::SmallString<32> buffer;
    steps.push_back({where, steps.back().use, use->second,
                     preprocessor_.getSpelling(manager_.getSpellingLoc(place), buffer).str()});
  }
  // Where the argument was written, it lay in the same expansions as the use, and perhaps in more.
  std::vector<MacroStep> written;
  if (!add_steps(manager_.getImmediateSpellingLoc(location), written, budget))
    return false;
  const auto around = std::span(steps).first(outside);
  std::erase_if(written, [&](const MacroStep &step) {
    return std::ranges::count(around, step.place, &MacroStep::place) != 0;
  });
  steps.insert(steps.end(), written.begin(), written.end());
  return true;
}

bool SourceRecorder::is_systems(clang::SourceLocation spelled) const {
  return spelled.isValid() && manager_.isInSystemHeader(spelled);
}

/// The name, as the user wrote it, of the system's macro that a token came from. May be null.
const clang::Token *SourceRecorder::system_macro_of(clang::SourceLocation location) const {
  while (!system_uses_.empty() && location.isMacroID()) {
    if (manager_.isMacroArgExpansion(location)) {
      location = manager_.getImmediateSpellingLoc(location);
      continue;
    }
    location = manager_.getImmediateExpansionRange(location).getBegin();
    if (const auto use = system_uses_.find(location); use != system_uses_.end())
      return &use->second;
  }
  return nullptr;
}

bool SourceRecorder::add(const clang::Token &token) {
  std::vector<clang::Token> &all = compiler_tokens_.all;
  all.push_back(token);
  if (token.isAnnotation() || pragma_operands_ != 0) {
    pragma_operands_ = token.isAnnotation() ? operands_of(token) : pragma_operands_ - 1;
    return false;
  }
  const clang::SourceLocation location = token.getLocation();
  const bool from_macro = location.isMacroID();
  Range range = from_macro ? macro_use_of(location) : range_of(location, location);
  if (!from_macro) {
    range.end += token.getLength();
    system_uses_.clear();
  }
  if (range.file < 0)
    return false;

  const clang::Token *name = system_macro_of(location);
  const clang::SourceLocation use = name != nullptr ? name->getLocation() : clang::SourceLocation();
  if (std::exchange(last_system_use_, use) == use && name != nullptr) {
    compiler_tokens_.stretches.back().second = all.size();
    return false;
  }
  const clang::Token &shown = name != nullptr ? *name : token;
  Token plain = {kind_of(shown),
                 preprocessor_.getSpelling(shown),
                 {location.getRawEncoding()},
                 range,
                 from_macro,
                 name != nullptr};
  if (token.is(clang::tok::hash) && from_macro)
    diagnostics_.report(
        Problem::preprocessor, plain.location,
        "a macro cannot make a directive; write '#' itself, or run the file through cpp first");
  if (plain.kind == Token::number && from_macro)
    plain.constant_name = constant_name(token);
  source_.tokens.push_back(std::move(plain));
  compiler_tokens_.stretches.emplace_back(all.size() - 1, all.size());
  return true;
}

void SourceRecorder::finish() {
  for (const Token &token : source_.tokens)
    if (token.from_macro && !source_.quoted_tokens.empty()) {
      const auto location = clang::SourceLocation::getFromRawEncoding(token.location.raw);
      source_.quoted_tokens.erase({manager_.getSpellingLoc(location).getRawEncoding()});
    }
}

void SourceRecorder::LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                                      clang::SrcMgr::CharacteristicKind kind,
                                      clang::FileID previous, clang::SourceLocation) {
  std::vector<SourceFile> &files = source_.files;
  const auto entry = manager_.getFileEntryRefForID(id);
  if (reason != LexedFileChangeReason::EnterFile || !entry || clang::SrcMgr::isSystem(kind) ||
      (!files.empty() && !file_numbers_.contains(previous)))
    return;
  const int number = int(files.size());
  file_numbers_[id] = number;
  SourceFile file = {entry->getName().str(),
                     manager_.getBufferData(id),
                     {manager_.getLocForStartOfFile(id).getRawEncoding()}};
  file.is_repaired = repaired_paths_.contains(file.path);
  if (number != 0) {
    file.includer = file_numbers_[previous];
    files[file.includer].inclusions.back().file = number;
  }
  files.push_back(std::move(file));
  read(files.back(), number, manager_.getIncludeLoc(id));
}

void SourceRecorder::read(SourceFile &file, int number, clang::SourceLocation included) {
  bytes_ += file.text.size();
  if (bytes_ > limits::source_bytes)
    return guard_.stop(included, concat("with its headers, the file is beyond the limit of ",
                                        limits::source_bytes >> 20, " MiB; split it"));
  if (guard_.has_stopped())
    return;
  lex_raw(file, number, limits::tokens + 1 - raw_tokens_);
  raw_tokens_ += file.raw_tokens.size() + file.comments.size();
  if (raw_tokens_ > limits::tokens)
    return guard_.stop(included, concat("with its headers, the file is beyond the limit of ",
                                        limits::tokens, " tokens; split it"));
  const Tokens tokens = file.raw_tokens;
  for (size_t at = 0; at < tokens.size(); ++at)
    if (const size_t name = kernel_name_at(tokens, at); name != 0) {
      kernel_names_.insert(tokens[name].text);
      yield_to_function(*preprocessor_.getIdentifierInfo(tokens[name].text));
    }
}

/// A kernel or an intrinsic keeps its name where the system has a macro of it, such as `isnan`.
void SourceRecorder::yield_to_function(clang::IdentifierInfo &name) {
  const clang::MacroInfo *macro = preprocessor_.getMacroInfo(&name);
  if (macro != nullptr && macro->isFunctionLike() && is_systems(macro->getDefinitionLoc()))
    name.setHasMacroDefinition(false);
}

void SourceRecorder::InclusionDirective(clang::SourceLocation hash, const clang::Token &,
                                        llvm::StringRef name, bool is_angled,
                                        clang::CharSourceRange name_range,
                                        clang::OptionalFileEntryRef file, llvm::StringRef,
                                        llvm::StringRef, const clang::Module *, bool,
                                        clang::SrcMgr::CharacteristicKind kind) {
  const Range range = range_of(hash, manager_.getExpansionLoc(name_range.getEnd()));
  if (range.file < 0)
    return;
  const bool is_users = file && !clang::SrcMgr::isSystem(kind);
  source_.files[range.file].inclusions.push_back(
      {range, name.str(), is_angled, is_users ? file->getName().str() : "", !file});
  if (!file && !is_angled)
    source_.missing_headers.push_back(name.str());
  if (!is_users || size_t(file->getSize()) > limits::source_bytes || manager_.hasFileInfo(*file))
    return;
  const auto text = manager_.getMemoryBufferForFileOrNone(*file);
  if (const auto repaired = text ? repair_text(text->getBuffer()) : std::nullopt) {
    manager_.overrideFileContents(*file, llvm::MemoryBuffer::getMemBufferCopy(*repaired, name));
    repaired_paths_.insert(file->getName().str());
  }
}

void SourceRecorder::SourceRangeSkipped(clang::SourceRange skipped, clang::SourceLocation) {
  if (const Range range = range_of(skipped.getBegin(), skipped.getEnd()); range.file >= 0)
    source_.files[range.file].skipped.push_back(range);
}

void SourceRecorder::MacroDefined(const clang::Token &name,
                                  const clang::MacroDirective *directive) {
  const std::string text = name.getIdentifierInfo()->getName().str();
  source_.macro_names.insert(text);
  if (!is_systems(name.getLocation())) {
    defined_before_[directive->getMacroInfo()] = source_.tokens.size();
    source_.own_macro_names.insert(text);
  } else if (kernel_names_.contains(text) || find_intrinsic(text)) {
    yield_to_function(*name.getIdentifierInfo());
  }
}

void SourceRecorder::MacroExpands(const clang::Token &name,
                                  const clang::MacroDefinition &definition,
                                  clang::SourceRange range, const clang::MacroArgs *arguments) {
  if (range.getBegin().isFileID() || range.getEnd().isFileID())
    macro_use_.reset();
  const clang::MacroInfo &macro = *definition.getMacroInfo();
  if (preprocessor_.isParsingIfOrElifDirective() || guard_.has_stopped() || macro.isBuiltinMacro())
    return;
  const bool is_users = defined_before_.contains(&macro);
  if (!is_users && is_systems(manager_.getSpellingLoc(name.getLocation())))
    return;
  if (arguments != nullptr)
    note_quoted(macro, *arguments);
  if (is_users)
    note_use(name, macro, arguments);
  else if (macro.isObjectLike())
    system_uses_.emplace(name.getLocation(), name);
}

/// With the spaces that `#` would keep.
std::string SourceRecorder::spell(llvm::ArrayRef<clang::Token> tokens) const {
  std::string text;
  for (const clang::Token &token : tokens)
    text += concat(!text.empty() && (token.hasLeadingSpace() || token.isAtStartOfLine()) ? " " : "",
                   preprocessor_.getSpelling(token));
  return text;
}

void SourceRecorder::note_use(const clang::Token &name, const clang::MacroInfo &macro,
                              const clang::MacroArgs *arguments) {
  const auto [entry, is_new] = macro_numbers_.try_emplace(&macro, source_.macros.size());
  if (is_new) {
    std::vector<std::string> parameters;
    for (const clang::IdentifierInfo *parameter : macro.params())
      parameters.push_back(parameter->getName().str());
    if (macro.isVariadic())
      parameters.back() = macro.isC99Varargs() ? "..." : parameters.back() + "...";
    source_.macros.push_back(
        {.name = name.getIdentifierInfo()->getName().str(),
         .parameters = macro.isFunctionLike() ? concat("(", join(parameters), ")") : "",
         .body = spell(macro.tokens()),
         .definition = range_of(macro.getDefinitionLoc(), macro.getDefinitionLoc()),
         .body_range = macro.tokens_empty() ? Range()
                                            : range_of(macro.tokens().front().getLocation(),
                                                       macro.tokens().back().getEndLoc()),
         .defined_before = defined_before_[&macro]});
  }
  macros_by_use_[name.getLocation()] = entry->second;
  Macro &noted = source_.macros[entry->second];
  for (unsigned i = 0; i < macro.getNumParams() && noted.body.find("##") != std::string::npos; ++i)
    source_.pasted_arguments[{name.getLocation().getRawEncoding()}].push_back(
        spell(argument_tokens(*arguments, i)));
  if (!noted.uses.empty() && noted.uses.back() == source_.tokens.size())
    return;
  noted.uses.push_back(source_.tokens.size());
  if (arguments == nullptr)
    return;
  std::vector<std::string> parts(macro.getNumParams());
  for (unsigned i = 0; i < parts.size(); ++i)
    parts[i] = spell(argument_tokens(*arguments, i));
  if (const std::string list = concat("(", join(parts), ")");
      is_new || list.size() < noted.arguments.size())
    noted.arguments = list;
}

void SourceRecorder::note_quoted(const clang::MacroInfo &macro, const clang::MacroArgs &arguments) {
  const auto body = macro.tokens();
  for (size_t i = 1; i < body.size(); ++i) {
    const int parameter =
        body[i - 1].is(clang::tok::hash) ? macro.getParameterNum(body[i].getIdentifierInfo()) : -1;
    if (parameter < 0)
      continue;
    for (const clang::Token &token : argument_tokens(arguments, parameter))
      source_.quoted_tokens.insert({manager_.getSpellingLoc(token.getLocation()).getRawEncoding()});
  }
}

} // namespace rebrook::translator
