#include "translate.h"

#include "basic/assert.h"
#include "basic/limits.h"
#include "emit/format.h"
#include "front/comments.h"
#include "front/header_files.h"
#include "front/import.h"
#include "front/macro_spans.h"
#include "front/raw_text.h"
#include "front/signature.h"
#include "lower/lower.h"
#include "outputs.h"
#include "plain/host_api.h"
#include "plain/kernels.h"
#include "plain/obstacles.h"
#include "sema/sema.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/thread.h>
#include <llvm/Support/xxhash.h>

namespace rebrook::translator {
namespace {

/// Clang's parser and our passes recurse on nested code. Only what is touched costs memory.
constexpr unsigned stack_bytes = 256U << 20;

/// The namespace of a file's kernels. Several `.cpp` outputs may be included into one source, and
/// may even have one stem, so theirs has a digest.
std::string scope_name(const Request &request, const Source &source) {
  std::string name = as_identifier(request.stem) + "_br";
  if (request.product == Product::cuda)
    return name;
  return concat(
      name, "_",
      llvm::utohexstr(llvm::xxh3_64bits(Tokens(source.tokens).spelling()) & 0xffff, true));
}

void emit(const Request &request, const EmitContext &context, const HostCode &host,
          const KernelsInPlace &in_place, Diagnostics &diagnostics, Translation &result) {
  if (request.product == Product::prototypes) {
    result.source = prototypes_header(context, host, request.stem);
  } else if (request.product == Product::cuda) {
    result.source = context.is_plain ? plain_source(context, host, request.stem, in_place.headers)
                                     : cuda_source(context, host, request.stem, in_place.section);
  } else if (request.product == Product::host) {
    result.source = host_source(context, host, request.stem);
  } else if (request.product == Product::cpp) {
    CompiledKernels kernels = compile_kernels(context, request.include_folder);
    if (!kernels.error.empty())
      return diagnostics.add(
          {Problem::device_code, {request.path}, "no device code was made: " + kernels.error});
    result.source = cpp_source(context, host, request.stem, kernels);
    result.ir = std::move(kernels.dump);
  }
}

/// nvcc compiles a file in one way, and exact results are among those that `fast` allows.
void give_up_partly_fast(Program &program) {
  if (std::ranges::all_of(program.functions, &Function::is_fast))
    return;
  for (Function &kernel : program.functions)
    if (kernel.is_fast())
      kernel.arithmetic.floating_point = FloatingPoint::exact;
}

/// A helper that only kernels call needs no launcher. Of a lone file, one is taken for such if
/// the file is a whole program, or if it reads no stream.
void drop_unused_entries(Program &program, const TopLevel &top_level, const Request &request) {
  std::set<std::string_view> named;
  for (const Tokens &tokens : top_level.host_code)
    for (const Token &token : tokens)
      named.insert(token.text);
  const auto &elsewhere = request.callers.names;
  std::set<std::string_view> helpers;
  for (const Function *kernel : program.callees_first) {
    const bool reads_stream = std::ranges::any_of(kernel->parameters, [](const Variable *p) {
      return p->kind == Variable::input || p->kind == Variable::iterator ||
             p->kind == Variable::gather;
    });
    const bool is_unused = elsewhere
                               ? !elsewhere->contains(kernel->name)
                               : request.is_plain && (named.contains("main") || !reads_stream);
    if (kernel->is_called && is_unused && !named.contains(kernel->name))
      helpers.insert(kernel->name);
  }
  for (Function &kernel : program.functions)
    kernel.has_entry = kernel.has_entry && !helpers.contains(kernel.name);
}

void run_passes(const Request &request, Diagnostics &diagnostics, Translation &result) {
  Options options = request.options;
  options.defines.push_back(header_guard(request.stem));
  ClangSession clang(request.path, request.text, options, diagnostics);
  const Source &source = clang.source();
  for (const SourceFile &file :
       std::span(source.files).subspan(std::min<size_t>(1, source.files.size())))
    result.dependencies.push_back(file.path);
  for (const Diagnostic &remark : request.remarks)
    diagnostics.add(remark);
  if (diagnostics.has_errors())
    return;

  check_continued_comments(source, diagnostics);
  check_inclusions(source, request.stem, diagnostics);
  const TopLevel top_level = find_top_level(source.tokens, diagnostics);
  HostDeclarations declarations(clang, top_level, diagnostics);
  Program program;
  for (const KernelItem &item : top_level.kernels) {
    Function &kernel = program.functions.emplace_back();
    read_signature(kernel, item, source.tokens, declarations, diagnostics);
    if (kernel.is_definition && request.product == Product::prototypes)
      diagnostics.report(Problem::unsupported, kernel.location,
                         "a .brh file holds only prototypes; "
                         "move the body of '",
                         kernel.name, "' to a .br file");
  }
  read_option_comments(program, source, options, diagnostics);
  const bool is_kept = request.product == Product::cuda;
  if (is_kept) {
    give_up_partly_fast(program);
    find_macro_spans(program, source);
  }
  const Desugared desugared = desugar(program, source.tokens, declarations);
  import_bodies(program, clang.parse_kernels(desugared.tokens), desugared, diagnostics);
  check_types(program, declarations, diagnostics);
  check_calls_from_host(program, source, top_level, declarations, diagnostics);
  Callers callers = request.callers;
  callers.read(source.tokens);
  if (is_kept)
    drop_unused_entries(program, top_level, request);
  if (request.is_plain && !diagnostics.has_errors())
    plain::report_obstacles(source, program, declarations.facts(), diagnostics);
  result.survey = survey(source, program, diagnostics);
  // Host code is still looked at after an error, for the errors that are its own.
  if (diagnostics.has_errors())
    program.callees_first.clear();
  lower(program, request.is_plain ? Form::plain : is_kept ? Form::portable : Form::machine);

  for (const Function *kernel : program.launched_kernels())
    if (is_kept && kernel->measures.has_loop && !kernel->has_effects())
      result.looping_kernels.push_back(kernel->name);

  result.is_fast = is_kept && std::ranges::any_of(program.functions, &Function::is_fast);

  Names names(program, scope_name(request, source));
  const EmitContext context = {source, program, options, names, is_kept, request.is_plain, callers};
  KernelsInPlace in_place;
  if (is_kept && !request.is_plain)
    in_place = portable_kernels(context);
  else if (request.is_plain && !diagnostics.has_errors())
    in_place = plain::write_kernels(context, top_level, declarations.facts());
  const HostCode host(context, top_level, declarations, request.product != Product::prototypes,
                      diagnostics, in_place);
  if (!diagnostics.has_errors())
    emit(request, context, host, in_place, diagnostics, result);
  if (!diagnostics.has_errors())
    result.header = objects_header(context, top_level, host, request.stem);
  if (request.product == Product::cuda)
    result.header = format(result.header);
}

} // namespace

Translation translate(const Request &request) {
  Translation result;
  Diagnostics diagnostics(request.options.silenced);
  if (request.text.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string::npos)
    diagnostics.add({Problem::empty_file,
                     {request.path},
                     "the file is empty; restore it, or leave it out of the build"});
  if (request.text.find('\0') != std::string::npos)
    diagnostics.add({Problem::file,
                     {request.path},
                     "this is not text, or it is UTF-16; save Brook sources as UTF-8 or Latin-1"});
  else
    llvm::thread(std::optional(stack_bytes), [&] {
      try {
        run_passes(request, diagnostics, result);
      } catch (const InternalError &error) {
        diagnostics.add({Problem::internal,
                         {request.path},
                         concat("this is a bug in Rebrook, and not in your file: ", error.what(),
                                "; please report it with the file")});
      }
    }).join();
  result.succeeded = !diagnostics.has_errors();
  result.diagnostics = diagnostics.take();
  if (!result.succeeded)
    result.source = result.header = {};
  return result;
}

Linkage scan(const std::string &path, const std::string &text, const Options &options) {
  Linkage result;
  llvm::thread(std::optional(stack_bytes), [&] {
    Diagnostics ignored;
    result = read_linkage(
        ClangSession(path, text, options, ignored, ClangSession::without_system_headers).source());
  }).join();
  return result;
}

std::string with_plain_calls(const std::string &text, const std::set<std::string> &kernels) {
  SourceFile file = {.text = text};
  lex_raw(file, -1, limits::tokens);
  const Tokens tokens = file.raw_tokens;
  std::string result;
  size_t done = 0;
  for (size_t at = 0; at < tokens.size(); ++at)
    if (plain::is_being_limited(tokens, at)) {
      const std::string &name = tokens[at].text;
      result += concat(
          text.substr(done, tokens[at].range.begin - done), "brook::KernelInterface(",
          kernels.contains(name) ? string_literal(name) : concat("BROOK_SPELL(", name, ")"), ")");
      done = tokens[at].range.end;
    }
  return result + text.substr(done);
}

std::string rename_includes(const std::string &text,
                            const std::function<std::string(const std::string &)> &rename) {
  SourceFile file = {.text = text};
  lex_raw(file, -1, limits::tokens);
  std::string result;
  size_t done = 0;
  for (const Tokens &line : FileText(file).directives) {
    const size_t begin = line[2].range.begin;
    const size_t end = line.back().range.end;
    const bool is_named =
        line[2].kind == Token::literal ? line.size() == 3 : line[2].is("<") && line.back().is(">");
    if (!line[1].is("include") || !is_named || end - begin < 2)
      continue;
    result += text.substr(done, begin - done) + rename(text.substr(begin, end - begin));
    done = end;
  }
  return result + text.substr(done);
}

} // namespace rebrook::translator
