#include "front/clang_session.h"

#include "basic/limits.h"
#include "front/header_files.h"
#include "front/known_macros.h"
#include "front/nesting.h"
#include "front/preprocessor_guard.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace rebrook::translator {
namespace {

clang::SourceLocation to_clang(Location location) {
  return clang::SourceLocation::getFromRawEncoding(location.raw);
}

Token::Kind kind_of(const clang::Token &token) {
  if (token.is(clang::tok::comment))
    return Token::comment;
  if (token.is(clang::tok::numeric_constant))
    return Token::number;
  if (token.isLiteral())
    return Token::literal;
  return token.is(clang::tok::raw_identifier) || token.getIdentifierInfo() != nullptr
             ? Token::identifier
             : Token::punctuation;
}

std::string without_splices(const std::string &text) {
  std::string joined;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t after = text[at] == '\\' ? text.find_first_not_of(" \t\r\n", at + 1) : at + 1;
    if (after == at + 1)
      joined += text[at];
    at = std::min(after, text.size()) - 1;
  }
  return joined;
}

/// The host compiler's language, as far as preprocessing can tell.
std::shared_ptr<clang::CompilerInvocation> make_invocation(const Options &options,
                                                           clang::DiagnosticsEngine &engine) {
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::CompilerInvocation::CreateFromArgs(*invocation,
                                            {"-x", "c++", "-std=gnu++17", "-fgnuc-version=4.2.1",
                                             "-fno-operator-names", "-nostdsysteminc",
                                             "-nostdinc++", "-nobuiltininc", "-fno-builtin",
                                             "-fno-spell-checking", "-w", "-Wno-everything"},
                                            engine);
  clang::PreprocessorOptions &preprocessor = invocation->getPreprocessorOpts();
  preprocessor.DisablePragmaDebugCrash = true;
  // The user's compiler may be another, and these two are common names of variables.
  for (const char *macro : {"__clang__", "linux", "unix"})
    preprocessor.addMacroUndef(macro);
  for (const std::string &define : options.defines)
    preprocessor.addMacroDef(define);
  for (const std::string &folder : options.include_folders)
    invocation->getHeaderSearchOpts().AddPath(folder, clang::frontend::Angled, false, true);
  return invocation;
}

} // namespace

struct ClangSession::State : clang::DiagnosticConsumer {
  Diagnostics &diagnostics;
  clang::CompilerInstance compiler;
  Source source;
  std::map<clang::FileID, int> file_numbers;
  PreprocessorGuard *guard = nullptr;
  /// Kept from token to token, since finding it takes as long as macros are nested deep.
  std::optional<Range> macro_use;
  bool is_parsing = false;

  explicit State(Diagnostics &sink) : diagnostics(sink) {}

  clang::SourceManager &manager() const { return compiler.getSourceManager(); }

  Range range_of(clang::SourceLocation first, clang::SourceLocation last) const {
    const auto [id, begin] = manager().getDecomposedLoc(first);
    const auto number = file_numbers.find(id);
    return {number != file_numbers.end() ? number->second : -1, begin,
            manager().getFileOffset(last)};
  }

  Place place(Location location) const {
    const clang::SourceLocation in_file = manager().getFileLoc(to_clang(location));
    const clang::PresumedLoc presumed = manager().getPresumedLoc(in_file);
    if (presumed.isInvalid())
      return {source.files.empty() ? "" : source.files[0].path};
    const auto [id, offset] = manager().getDecomposedLoc(in_file);
    constexpr size_t max_shown = 240;
    llvm::StringRef line = manager().getBufferData(id).substr(offset + 1 - presumed.getColumn());
    line = line.take_front(max_shown + 1).take_until([](char c) { return c == '\n' || c == '\r'; });
    const bool is_readable = line.size() <= max_shown && llvm::none_of(line, [](unsigned char c) {
                               return c < ' ' && c != '\t';
                             });
    return {presumed.getFilename(), presumed.getLine(), presumed.getColumn(),
            !is_readable               ? ""
            : llvm::json::isUTF8(line) ? line.str()
                                       : llvm::json::fixUTF8(line)};
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override {
    namespace diag = clang::diag;
    const unsigned id = info.getID();
    // Declarations are moved out of a switch, where C lets a case jump past them.
    if (level < clang::DiagnosticsEngine::Error || id == diag::err_switch_into_protected_scope ||
        diagnostics.is_full())
      return;
    llvm::SmallString<128> text;
    info.FormatDiagnostic(text);
    std::string message = llvm::Regex("'([a-z_0-9]+) '").sub("'\\1'", text);
    if (!compiler.hasSourceManager()) {
      diagnostics.add({Problem::preprocessor, {}, message});
      return;
    }
    if (id == diag::err_pp_include_too_deep)
      return guard->stop(info.getLocation(), "includes nest beyond the limit of 200 levels; give "
                                             "the headers include guards");
    Problem problem = is_parsing ? Problem::syntax : Problem::preprocessor;
    if (id == diag::err_bracket_depth_exceeded) {
      problem = Problem::limit;
    } else if (id == diag::err_undeclared_var_use || id == diag::err_unknown_typename) {
      problem = Problem::undeclared_name;
      message += remedy_for_undeclared({info.getLocation().getRawEncoding()});
    } else if (id == diag::err_redefinition || id == diag::err_param_redefinition) {
      problem = Problem::redefinition;
    } else if (!is_parsing && level != clang::DiagnosticsEngine::Fatal && is_in_header(info)) {
      // It may come from the system's headers being left out. The host compiler will judge.
      return;
    }
    diagnostics.report(problem, {info.getLocation().getRawEncoding()}, message);
  }

  bool is_in_header(const clang::Diagnostic &info) const {
    const auto file =
        file_numbers.find(manager().getFileID(manager().getFileLoc(info.getLocation())));
    return file != file_numbers.end() && file->second != 0;
  }

  /// Clang's own corrections would offer C++'s keywords, and go on as if they had been written.
  std::string remedy_for_undeclared(Location where) const {
    constexpr ptrdiff_t looked_back = 2000;
    const auto use = std::ranges::find(source.tokens, where, &Token::location);
    const auto earliest = use - std::min(looked_back, use - source.tokens.begin());
    for (auto other = earliest; use != source.tokens.end() && other != use; ++other)
      if (other->is_identifier() && other->text != use->text &&
          llvm::StringRef(use->text).edit_distance(other->text) <= use->text.size() / 4)
        return concat("; did you mean '", other->text, "'?");
    if (source.missing_headers.empty())
      return "; declare it, or define it with -D";
    return concat("; declare it, define it with -D, or give the folder of '",
                  source.missing_headers.front(), "' with -I");
  }

  /// The macro whose whole value a number is, apart from parentheses.
  std::string constant_name(const clang::Token &token) {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    const llvm::StringRef name = preprocessor.getImmediateMacroName(token.getLocation());
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
    if (macro == nullptr || !macro->isObjectLike())
      return {};
    const auto body = macro->tokens();
    const bool is_wrapped = body.size() == 3 && body[0].is(clang::tok::l_paren);
    const bool is_alone =
        (body.size() == 1 || is_wrapped) &&
        body[body.size() / 2].getLocation() == manager().getSpellingLoc(token.getLocation());
    return is_alone ? name.str() : "";
  }

  /// The use, in a file's text, of the macro that a token came from.
  Range macro_use_of(clang::SourceLocation location) {
    if (!macro_use) {
      const clang::CharSourceRange use = manager().getExpansionRange(location);
      macro_use = range_of(use.getBegin(), use.getEnd());
      macro_use->end +=
          clang::Lexer::MeasureTokenLength(use.getEnd(), manager(), compiler.getLangOpts());
    }
    return *macro_use;
  }

  void add_token(const clang::Token &token) {
    const clang::SourceLocation location = token.getLocation();
    Token plain = {kind_of(token),
                   compiler.getPreprocessor().getSpelling(token),
                   {location.getRawEncoding()},
                   location.isMacroID() ? macro_use_of(location) : range_of(location, location),
                   location.isMacroID()};
    plain.range.end += plain.from_macro ? 0 : token.getLength();
    if (token.is(clang::tok::hash) && plain.from_macro)
      diagnostics.report(
          Problem::preprocessor, plain.location,
          "a macro cannot make a directive; write '#' itself, or run the file through cpp first");
    if (plain.kind == Token::number && plain.from_macro)
      plain.constant_name = constant_name(token);
    source.tokens.push_back(std::move(plain));
  }

  clang::Token to_clang_token(const Token &token) {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    clang::Token result;
    if (token.kind == Token::literal) {
      // Only a copy keeps its spelling and its place, if it came from a macro.
      preprocessor.getRawToken(manager().getSpellingLoc(to_clang(token.location)), result);
      result.setLocation(to_clang(token.location));
      return result;
    }
    result.startToken();
    result.setLocation(to_clang(token.location));
    result.setLength(token.text.size());
    if (token.is_identifier() || token.kind == Token::number) {
      clang::IdentifierInfo *name =
          preprocessor.getIdentifierInfo(token.is_identifier() ? token.text : any_number);
      // Tokens of ours have no range, and may be any keyword. A trailing space unmakes the others.
      if (name->getTokenID() != clang::tok::identifier && token.range.file >= 0 &&
          !is_kept_keyword(token.text))
        name = preprocessor.getIdentifierInfo(token.text + " ");
      result.setIdentifierInfo(name);
      result.setKind(name->getTokenID());
    } else {
      result.setKind(punctuator(token.text));
    }
    return result;
  }

  static clang::tok::TokenKind punctuator(const std::string &text) {
    static const std::map<std::string, clang::tok::TokenKind> kinds = {
#define PUNCTUATOR(name, spelling) {spelling, clang::tok::name},
#include <clang/Basic/TokenKinds.def>
    };
    const auto kind = kinds.find(text);
    return kind != kinds.end() ? kind->second : clang::tok::unknown;
  }

  class Recorder;
};

/// Notes the files, inclusions and skipped arms that the host side's rewriting needs.
class ClangSession::State::Recorder : public clang::PPCallbacks {
public:
  explicit Recorder(State &state) : state_(state) {}

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID previous,
                        clang::SourceLocation) override {
    const clang::SourceManager &manager = state_.manager();
    if (reason != LexedFileChangeReason::EnterFile || !manager.getFileEntryRefForID(id))
      return;
    std::vector<SourceFile> &files = state_.source.files;
    const int number = int(files.size());
    state_.file_numbers[id] = number;
    SourceFile file = {manager.getFileEntryRefForID(id)->getName().str(),
                       manager.getBufferData(id),
                       {manager.getLocForStartOfFile(id).getRawEncoding()}};
    if (number != 0) {
      file.includer = state_.file_numbers[previous];
      files[file.includer].inclusions.back().file = number;
    }
    files.push_back(std::move(file));
    read(files.back(), number, manager.getIncludeLoc(id));
  }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token &, llvm::StringRef name,
                          bool is_angled, clang::CharSourceRange name_range,
                          clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                          const clang::Module *, bool, clang::SrcMgr::CharacteristicKind) override {
    const Range range =
        state_.range_of(hash, state_.manager().getExpansionLoc(name_range.getEnd()));
    if (range.file >= 0)
      state_.source.files[range.file].inclusions.push_back(
          {range, name.str(), is_angled, file ? file->getName().str() : ""});
    if (!file && !is_angled)
      state_.source.missing_headers.push_back(name.str());
  }

  bool FileNotFound(llvm::StringRef) override { return true; }

  void SourceRangeSkipped(clang::SourceRange skipped, clang::SourceLocation) override {
    const Range range = state_.range_of(skipped.getBegin(), skipped.getEnd());
    if (range.file >= 0)
      state_.source.files[range.file].skipped.push_back(range);
  }

  void MacroExpands(const clang::Token &, const clang::MacroDefinition &, clang::SourceRange range,
                    const clang::MacroArgs *) override {
    if (range.getBegin().isFileID() || range.getEnd().isFileID())
      state_.macro_use.reset();
  }

  void MacroDefined(const clang::Token &name, const clang::MacroDirective *) override {
    state_.source.macro_names.insert(name.getIdentifierInfo()->getName().str());
  }

private:
  void read(SourceFile &file, int number, clang::SourceLocation included) {
    bytes_ += file.text.size();
    if (bytes_ > limits::source_bytes)
      return state_.guard->stop(included,
                                concat("with its headers, the file is beyond the limit of ",
                                       limits::source_bytes >> 20, " MiB; split it"));
    if (state_.guard->has_stopped())
      return;
    lex_raw(file, number, limits::tokens + 1 - tokens_);
    tokens_ += file.raw_tokens.size() + file.comments.size();
    if (tokens_ > limits::tokens)
      state_.guard->stop(included, concat("with its headers, the file is beyond the limit of ",
                                          limits::tokens, " tokens; split it"));
  }

  State &state_;
  size_t bytes_ = 0;
  size_t tokens_ = 0;
};

ClangSession::ClangSession(const std::string &path, std::string_view text, const Options &options,
                           Diagnostics &diagnostics)
    : state_(std::make_unique<State>(diagnostics)) {
  State &state = *state_;
  state.source.place = [&state](Location location) { return state.place(location); };
  diagnostics.use_source(&state.source);

  clang::CompilerInstance &compiler = state.compiler;
  compiler.createDiagnostics(&state, false);
  compiler.setInvocation(make_invocation(options, compiler.getDiagnostics()));
  compiler.createDiagnostics(&state, false);
  compiler.createTarget();
  compiler.createSourceManager(*compiler.createFileManager(header_files(options)));
  const clang::FileEntryRef entry =
      compiler.getFileManager().getVirtualFileRef(path, off_t(text.size()), 0);
  state.manager().overrideFileContents(entry, llvm::MemoryBuffer::getMemBufferCopy(text, path));
  state.manager().setMainFileID(state.manager().createFileID(entry, {}, clang::SrcMgr::C_User));
  compiler.createPreprocessor(clang::TU_Complete);

  clang::Preprocessor &preprocessor = compiler.getPreprocessor();
  preprocessor.setPredefines(known_macros + preprocessor.getPredefines());
  preprocessor.SetSuppressIncludeNotFoundError(true);
  auto guard = std::make_unique<PreprocessorGuard>(preprocessor, diagnostics);
  state.guard = guard.get();
  preprocessor.addPPCallbacks(std::move(guard));
  preprocessor.addPPCallbacks(std::make_unique<State::Recorder>(state));
  preprocessor.EnterMainSourceFile();
  NestingGauge nesting(diagnostics);
  size_t bytes = 0;
  std::vector<Token> &tokens = state.source.tokens;
  clang::Token token;
  for (preprocessor.Lex(token); token.isNot(clang::tok::eof) && !state.guard->has_stopped();
       preprocessor.Lex(token)) {
    if (token.isAnnotation())
      continue;
    state.add_token(token);
    if (!nesting.admits(tokens.back()))
      break;
    bytes += tokens.back().text.size();
    if (tokens.size() > limits::tokens || bytes > limits::source_bytes)
      state.guard->stop(state.manager().getExpansionLoc(token.getLocation()),
                        concat("the file expands beyond the limit of ", limits::tokens,
                               " tokens or ", limits::source_bytes >> 20,
                               " MiB; split it, or look for a macro that grows without bound"));
  }
  diagnostics.read_silencing_comments();
}

ClangSession::~ClangSession() = default;

const Source &ClangSession::source() const { return state_->source; }

clang::ASTContext &ClangSession::parse(const std::vector<Token> &tokens) {
  State &state = *state_;
  clang::CompilerInstance &compiler = state.compiler;
  state.is_parsing = true;

  // The parser may look a few tokens past the end.
  constexpr size_t ends = 16;
  auto stream = std::make_unique<clang::Token[]>(tokens.size() + ends);
  for (size_t i = 0; i < tokens.size() + ends; ++i) {
    stream[i] = state.to_clang_token(tokens[std::min(i, tokens.size() - 1)]);
    if (i >= tokens.size())
      stream[i].setKind(clang::tok::eof);
  }
  compiler.createASTContext();
  compiler.setASTConsumer(std::make_unique<clang::ASTConsumer>());
  compiler.createSema(clang::TU_Complete, nullptr);
  clang::Parser parser(compiler.getPreprocessor(), compiler.getSema(), false);
  compiler.getPreprocessor().EnterTokenStream(std::move(stream), tokens.size() + ends, true, false);
  parser.Initialize();
  clang::Parser::DeclGroupPtrTy declarations;
  auto imports = clang::Sema::ModuleImportState::NotACXX20Module;
  while (!parser.ParseTopLevelDecl(declarations, imports)) {
  }
  return compiler.getASTContext();
}

bool is_kept_keyword(std::string_view word) {
  return is_one_of(word, {"if",      "else",   "for",      "while",  "do",   "switch", "case",
                          "default", "break",  "continue", "return", "goto", "const",  "static",
                          "void",    "sizeof", "struct",   "union",  "enum", "typedef"});
}

void lex_raw(SourceFile &file, int number, size_t most) {
  clang::LangOptions language;
  language.LineComment = language.CPlusPlus = language.CPlusPlus11 = language.DollarIdents = true;
  const char *text = file.text.data();
  clang::Lexer lexer(to_clang(file.start), language, text, text, text + file.text.size());
  lexer.SetCommentRetentionState(true);

  int directives = 0;
  bool in_directive = false;
  bool at_line_start = true;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof) && most-- != 0;
       lexer.LexFromRawLexer(token)) {
    at_line_start = at_line_start || token.isAtStartOfLine();
    if (at_line_start)
      in_directive = token.is(clang::tok::hash);
    directives += at_line_start && in_directive ? 1 : 0;
    const size_t end = lexer.getBufferLocation() - text;
    const size_t begin = end - token.getLength();
    Token plain = {kind_of(token),
                   std::string(file.text.substr(begin, end - begin)),
                   file.at(begin),
                   {number, begin, end}};
    plain.directive = in_directive ? directives : 0;
    if (plain.kind == Token::comment) {
      file.comments.push_back(std::move(plain));
      continue;
    }
    // A token that follows a spliced line at once includes the splice.
    if (token.needsCleaning() && plain.kind != Token::literal)
      plain.text = without_splices(plain.text);
    file.raw_tokens.push_back(std::move(plain));
    at_line_start = false;
  }
}

} // namespace rebrook::translator
