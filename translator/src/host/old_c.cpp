#include "host/old_c.h"

#include "emit/launches.h"
#include "front/keywords.h"
#include "front/type_name.h"
#include "host/cuda_clashes.h"
#include "plain/names.h"

#include <cmath>

namespace rebrook::translator {
namespace {

/// NVIDIA's compilers may round a floating literal away from zero if it lies halfway between two
/// numbers. Returns digits that lead to the even one, or nothing for any other literal.
std::string without_tie(const std::string &text) {
  char *suffix = nullptr;
  const long double exact = std::strtold(text.c_str(), &suffix);
  if (text.find_first_of(".eE") == std::string::npos ||
      text.find_first_of("xX") != std::string::npos || !is_one_of(suffix, {"", "f", "F"}))
    return {};
  const bool is_float = *suffix != '\0';
  const double value =
      is_float ? std::strtof(text.c_str(), nullptr) : std::strtod(text.c_str(), nullptr);
  const long double other = 2 * exact - value;
  if (!std::isfinite(value) || other == value ||
      other != (is_float ? double(float(other)) : double(other)))
    return {};
  Expr number;
  spell_floating(number, text.substr(0, suffix - text.c_str()), is_float ? Base::f32 : Base::f64);
  return number.text;
}

} // namespace

OldC::OldC(const EmitContext &context, const TopLevel &top_level, Diagnostics &diagnostics)
    : context_(context), source_(context.source), top_level_(top_level), diagnostics_(diagnostics),
      renamed_(keywords_used_as_names(source_)) {
  for (const Function &kernel : context.program.functions) {
    if (kernel.has_entry)
      kernels_[kernel.name] = &kernel;
    if (is_reserved_in_cpp(kernel.name))
      renamed_.insert(kernel.name);
  }
  if (context.is_kept)
    taken_by_cuda_ = functions_that_cuda_has(source_, top_level);
  const Tokens tokens = source_.tokens;
  for (size_t at = 0; at < tokens.size(); ++at)
    has_stream_template_ =
        has_stream_template_ || (tokens[at].is("Stream") && tokens[at + 1].is("<"));
}

void OldC::rewrite_number(const SourceFile &file, const Token &number, Edits &edits) const {
  const std::string &text = number.text;
  if (const std::string even = context_.is_kept ? without_tie(text) : ""; !even.empty())
    return edits.replace(number, even);
  const size_t bad = text.find_first_of("89");
  if (text[0] != '0' || bad == std::string::npos ||
      text.find_first_not_of("0123456789uUlL") != std::string::npos)
    return;
  edits.replace(number, text.substr(0, bad));
  if (file.start.raw != 0 && file.skipped_arm(number.range.begin) == nullptr)
    diagnostics_.report(Problem::invalid_octal, number.location, "'", text,
                        "' is not octal, and is read as ", text.substr(0, bad),
                        ", as BrookGPU did; remove the leading 0 for a decimal");
}

void OldC::rewrite_call(Tokens tokens, size_t at, Edits &edits) const {
  if (is_one_of(tokens[at].text, {"streamGatherOp", "streamScatterOp"}) && tokens[at + 1].is("(")) {
    const Token &operation = tokens[tokens.closing(at + 1) - 1];
    const auto kernel = kernels_.find(operation.text);
    const bool is_known =
        kernel != kernels_.end() && kernel->second->is_reduction && kernel->second->is_definition;
    if (is_known && context_.is_plain) {
      edits.replace(tokens[at], concat("kernels::", tokens[at].text, "<kernels::",
                                       plain::device_function_name(*kernel->second), ">"));
      edits.replace(tokens[tokens.closing(at + 1) - 2], operation, "");
    } else if (is_known)
      edits.replace(operation, description_of(*kernel->second, context_));
    else if (operation.directive == 0 && operation.range.file >= 0 &&
             !source_.macro_names.contains(operation.text) &&
             source_.files[operation.range.file].skipped_arm(operation.range.begin) == nullptr)
      diagnostics_.report(Problem::arguments, operation.location, "the last argument of ",
                          tokens[at].text, " must name a reduction of this file");
  } else if (kernels_.contains(tokens[at].text) && tokens[at + 1].is(".") &&
             is_one_of(tokens[at + 2].text, {"domainOffset", "domainSize"})) {
    edits.replace(tokens[at],
                  concat("brook::KernelInterface(", string_literal(tokens[at].text), ")"));
  }
}

void OldC::rewrite_words(const SourceFile &file, Tokens tokens, Edits &edits) const {
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token &token = tokens[at];
    if (token.kind == Token::number) {
      rewrite_number(file, token, edits);
    } else if (token.is("register")) {
      edits.replace(token, "");
    } else if (token.is("unsigned") || token.is("signed")) {
      const TypeName type = read_type_name(tokens, at);
      if (type.length == 2 && Type::builtin(type.name).value_or(Type()).is_vector())
        edits.replace(token, tokens[at + 1], type.name);
    } else if (token.is("Stream") && !context_.is_plain && tokens[at - 2].is("brook") &&
               !tokens[at + 1].is("<")) {
      // Without `<`, this is BrookGPU's class, except in a using-declaration, where it may be
      // Brook+'s template.
      const Token &before = tokens[at - (tokens[at - 3].is("::") ? 4 : 3)];
      if (!before.is("using"))
        edits.replace(token, "StreamInterface");
      else if (!has_stream_template_)
        edits.replace(before, token, "typedef brook::StreamInterface Stream");
    } else if (token.is_identifier()) {
      rewrite_call(tokens, at, edits);
      if (renamed_.contains(token.text))
        edits.replace(token, safe_name(token.text));
      else if (taken_by_cuda_.contains(token.text))
        edits.replace(token, "host_" + token.text);
    }
  }
}

void OldC::rewrite_functions(int file, bool c_linkage, Edits &edits) const {
  const Tokens tokens = source_.tokens;
  for (const HostFunctionItem &item : top_level_.functions) {
    const Token &name = tokens[item.name];
    if (name.range.file != file || name.from_macro)
      continue;
    const Tokens specifiers = tokens.slice(item.first, item.name);
    const bool is_main = name.is("main");
    if (c_linkage && !is_main && !tokens[item.first].from_macro &&
        specifiers.find(0, {"static", "extern"}) == specifiers.size())
      edits.insert(tokens[item.first].range.begin, "extern \"C\" ");

    if (item.lacks_type(tokens)) {
      edits.insert(name.range.begin, "int ");
      diagnostics_.report(Problem::implicit_int, name.location, "'", name.text,
                          "' has no return type, and is taken to return int; write that");
    } else if (is_main && specifiers.back().is("void") && !specifiers.back().from_macro) {
      edits.replace(specifiers.back(), "int");
      for (size_t at = item.name; at < item.end; ++at)
        if (tokens[at].is("return") && tokens[at + 1].is(";") && !tokens[at].from_macro)
          edits.replace(tokens[at], "return 0");
    }
  }
}

} // namespace rebrook::translator
