#include "host/host_code.h"

#include "emit/entry_points.h"
#include "front/raw_text.h"
#include "host/directives.h"
#include "host/kept_directives.h"
#include "host/polling.h"
#include "host/skipped.h"

#include <cctype>
#include <filesystem>

namespace rebrook::translator {
namespace {

/// A header that is written into the main file no longer finds its neighbours by their names.
void redirect_to_neighbour(const SourceFile &file, const Inclusion &inclusion,
                           const std::filesystem::path &main_file, Edits &edits) {
  const auto folder = std::filesystem::path(file.path).parent_path();
  const auto header = (folder / inclusion.name).lexically_normal();
  if (inclusion.is_angled || header != std::filesystem::path(inclusion.path).lexically_normal())
    return;
  const std::string name = absolute(header).lexically_normal().lexically_relative(
      absolute(main_file).lexically_normal().parent_path());
  if (name != inclusion.name)
    edits.replace(inclusion.directive.begin, inclusion.directive.end,
                  concat("#include \"", name, "\""));
}

} // namespace

std::string stream_type_specialization(const Type &type) {
  constexpr long long max_listed_bytes = 1024;
  if (type.kind != Type::record || type.size() > max_listed_bytes || type.contains(Base::boolean) ||
      !type.has_natural_layout())
    return {};
  Record flat;
  std::string list;
  for (const Type &leaf : type.leaves()) {
    flat.add("", leaf);
    std::string name = leaf.name();
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
    list += concat("__BRT", name, ", ");
  }
  // A nested struct's padding is lost in a flat list. Such a stream is then known by its size.
  if (flat.size != type.size())
    return {};
  return concat("BROOK_STRUCT_FIELDS(", host_type(type), ", ", list, "__BRTNONE)");
}

HostCode::HostCode(const EmitContext &context, const TopLevel &top_level, HostDeclarations &host,
                   bool is_source, Diagnostics &diagnostics, const KernelsInPlace &in_place)
    : context_(context), top_level_(top_level), types_(host.file_level_types()),
      diagnostics_(diagnostics), replacements_(in_place.replacements),
      old_c_(context, top_level, diagnostics), is_polled_(polls_errors(context.source)),
      agreement_(
          is_source && !context.is_plain
              ? Agreement(context, host.facts(), in_place.defined_once,
                          [&](const Macro &macro) { return rewrite(macro.body, {}) != macro.body; })
              : Agreement()),
      is_inlined_(context.source.files.size()) {
  for (const KernelsInPlace::Run &run : in_place.runs)
    runs_.emplace(run.first, run);
  // nvcc counts a hidden friend among a name's overloads, unless the name is called at once.
  for (const Tokens &tokens : top_level.host_code)
    for (size_t at = 0; context.is_kept && !context.is_plain && at < tokens.size(); ++at)
      if (tokens[at].is_identifier() && !is_one_of(tokens[at + 1].text, {"(", "."}))
        named_as_values_.insert(tokens[at].text);
  text_ = *rewrite_file(0) + agreement_.checks_at_end();
  for (const Function *kernel : context.program.callees_first)
    if (named_as_values_.contains(kernel->name))
      text_ += by_value_entry_points(*kernel, context);
}

StreamWords HostCode::stream_words() const {
  if (!context_.is_plain)
    return has_macros_of_usual_words(context_.source) || !context_.is_kept ? StreamWords::reserved
                                                                           : StreamWords::usual;
  // A stream that is also declared `extern` must have one type in both places.
  const Tokens tokens = context_.source.tokens;
  for (size_t at = 0; at < tokens.size(); ++at)
    if (tokens[at].is("extern") &&
        (tokens[at + 3].is("<") || tokens[at + 3].is("stream") || tokens[at + 4].is("stream")))
      return StreamWords::plain_untyped;
  return StreamWords::plain;
}

std::string HostCode::resume_at(const SourceFile &file, size_t offset) const {
  return !context_.is_kept ? line_directive(context_.source.place(file.at(offset))) + "\n" : "";
}

std::optional<std::string> HostCode::rewrite_file(int number) {
  const SourceFile &file = context_.source.files[number];
  const FileText text(file);
  Edits edits;
  replace_kernels(number, text.directives, edits);
  mark_skipped_kernels(file, text, edits);
  if (context_.is_kept) {
    mark_kernel_makers(file, text, edits);
    drop_line_directives(file, text, edits);
  }
  for (const auto &[range, replacement] : replacements_)
    if (range.file == number)
      edits.replace(range.begin, range.end, replacement);

  std::vector<std::vector<Token>> token_runs;
  for (const Tokens &run : text.code_and_macro_bodies()) {
    token_runs.push_back(token_runs.empty() ? edits.untouched(run)
                                            : std::vector<Token>(run.begin(), run.end()));
    std::erase_if(token_runs.back(), [&](const Token &token) {
      return context_.source.quoted_tokens.contains(token.location);
    });
  }
  const StreamRules rules = {
      is_polled_, stream_words(), [&](const Token &where, const std::string &message) {
        if (where.directive == 0 && file.skipped_arm(where.range.begin) == nullptr)
          diagnostics_.report(Problem::stream_declaration, where.location, message);
      }};
  for (const Tokens run : token_runs)
    rewrite_streams(run, rules, edits);

  for (const Inclusion &inclusion : file.inclusions) {
    const auto line = std::ranges::lower_bound(text.directives, inclusion.directive.begin, {},
                                               [](const Tokens &d) { return d.back().range.end; });
    const size_t end =
        line != text.directives.end() ? line->back().range.end : inclusion.directive.end;
    if (const auto inner = inclusion.file >= 0 ? rewrite_file(inclusion.file) : std::nullopt)
      edits.replace(inclusion.directive.begin, end, *inner + resume_at(file, end));
    else if (inclusion.file < 0 && inlined_paths_.contains(inclusion.path))
      edits.replace(inclusion.directive.begin, end, "");
  }
  if (number != 0 && edits.empty() && !file.is_repaired)
    return std::nullopt;

  is_inlined_[number] = true;
  inlined_paths_.insert(file.path);
  for (const Inclusion &inclusion : file.inclusions)
    if (number != 0)
      redirect_to_neighbour(file, inclusion, context_.source.files[0].path, edits);
  for (const Tokens &line : text.directives)
    if (line[1].is("pragma") && line[2].is("once") && number != 0)
      edits.replace(line[0], line.back(), "");
  if (context_.is_plain)
    quote_brooks_headers(text, edits);
  for (const Tokens run : token_runs)
    old_c_.rewrite_words(file, run, edits);
  old_c_.rewrite_functions(number, context_.options.c_linkage, edits);
  if (number == 0 && !context_.is_plain)
    describe_structs(edits);
  // The second newline ends a last line that is continued.
  const std::string result = resume_at(file, 0) + edits.apply(file.text);
  return result + (result.ends_with('\n') && !result.ends_with("\\\n") ? "" : "\n\n");
}

void HostCode::replace_kernels(int number, std::span<const Tokens> directives, Edits &edits) {
  const SourceFile &file = context_.source.files[number];
  const Tokens tokens = context_.source.tokens;
  std::vector<const Function *> kernels;
  for (const Function &kernel : context_.program.functions)
    if (kernel.range.file == number)
      kernels.push_back(&kernel);

  // One use of a macro may hold several kernels, and host code too. All of it is spelled out.
  for (size_t first = 0, end = 0; first < kernels.size(); first = end) {
    Range range = kernels[first]->range;
    bool has_its_directives = false;
    for (size_t run_end = end + 1;
         end < kernels.size() && (end < run_end || kernels[end]->range.begin < range.end); ++end) {
      range.end = std::max(range.end, kernels[end]->range.end);
      if (const auto run = runs_.find(kernels[end]); run != runs_.end()) {
        run_end = end + run->second.count;
        range.begin = std::min(range.begin, run->second.begin);
        has_its_directives = run->second.has_its_directives;
      }
    }
    const auto is_inside = [&](size_t at) {
      const Range own = tokens[at].range;
      return own.file == number && own.begin >= range.begin && own.end <= range.end;
    };
    size_t first_token = kernels[first]->first_token;
    size_t end_token = kernels[end - 1]->end_token;
    while (is_inside(first_token - 1))
      --first_token;
    while (is_inside(end_token))
      ++end_token;
    std::string text =
        replacement(first_token, end_token, std::span(kernels).subspan(first, end - first)) +
        (has_its_directives
             ? ""
             : checked_directives(file, directives, range, context_.is_kept, checked_conditions_)) +
        resume_at(file, range.end);
    if (context_.is_kept && text.ends_with("\n") &&
        file.text.substr(range.end).find_first_of("\r\n") == 0)
      text.pop_back();
    const bool starts_line = range.begin == 0 || file.text[range.begin - 1] == '\n';
    edits.replace(range.begin, range.end,
                  starts_line || !text.starts_with('#') ? text : "\n" + text);
  }
}

std::string HostCode::replacement(size_t first_token, size_t end_token,
                                  std::span<const Function *const> kernels) const {
  const Tokens tokens = context_.source.tokens;
  std::string text;
  const auto add_host = [&](size_t end) {
    if (first_token < end)
      text += rewrite(tokens.slice(first_token, end)) + "\n";
  };
  for (const Function *kernel : kernels) {
    add_host(kernel->first_token);
    if (context_.is_plain) {
      text += runs_.contains(kernel) ? runs_.at(kernel).text : "";
      first_token = kernel->end_token;
      continue;
    }
    const std::string checks = agreement_.checks_at(*kernel);
    text += concat(
        checks.empty() ? ""
                       : resume_at(context_.source.files[kernel->range.file], kernel->range.begin),
        checks, entry_points(*kernel, context_, !named_as_values_.contains(kernel->name)));
    first_token = kernel->end_token;
  }
  add_host(end_token);
  return text;
}

std::string HostCode::rewrite(Tokens tokens) const {
  return rewrite(tokens.spelling(), tokens[0].location);
}

/// Reports nothing without a location.
std::string HostCode::rewrite(const std::string &text, Location where) const {
  SourceFile file = {.text = text};
  lex_raw(file, -1);
  Edits edits;
  rewrite_streams(file.raw_tokens,
                  {is_polled_,
                   context_.is_plain                            ? stream_words()
                   : has_macros_of_usual_words(context_.source) ? StreamWords::reserved
                                                                : StreamWords::usual,
                   [&](const Token &, const std::string &message) {
                     if (where.raw != 0)
                       diagnostics_.report(Problem::stream_declaration, where, message);
                   }},
                  edits);
  old_c_.rewrite_words(file, file.raw_tokens, edits);
  return edits.apply(text);
}

void HostCode::mark_skipped_kernels(const SourceFile &file, const FileText &text,
                                    Edits &edits) const {
  for (const auto &[name, range, arm, macros] : find_skipped_kernels(file, text)) {
    const std::string message =
        concat("kernel '", name, "' was skipped in translation; ",
               !context_.is_kept ? "give brcc the compiler's" : "translate it with",
               macros.empty() ? " options" : " -D " + join(macros, " -D "));
    const std::string error = concat("\n#error ", string_literal(message), "\n");
    // CUDA is kept and edited, so there the kernel stays as it was written.
    if (context_.is_kept) {
      edits.replace(range.begin, range.end,
                    error + Edits().apply(file.text.substr(range.begin, range.end - range.begin)));
      continue;
    }
    edits.replace(range.begin, range.end,
                  error + surviving_directives(file, text.directives, range));
    // Lines in a skipped arm count too, and `#line` is not obeyed there.
    const auto end = std::ranges::lower_bound(text.directives, arm.end, {},
                                              [](const Tokens &d) { return d[0].range.begin; });
    const size_t after =
        end == text.directives.begin() ? arm.end : std::prev(end)->back().range.end;
    edits.insert(after, "\n" + resume_at(file, after));
  }
}

/// Specializes `getStreamType` for the Brook file's own structs. A header's structs are left alone,
/// since old C++ sources that include the header specialize it themselves.
void HostCode::describe_structs(Edits &edits) const {
  const Tokens tokens = context_.source.tokens;
  if (std::ranges::any_of(top_level_.functions, [&](const HostFunctionItem &function) {
        return tokens[function.name].is("getStreamType");
      }))
    return;
  std::set<std::string_view> elements;
  for (size_t at = 0; at < tokens.size(); ++at)
    if (tokens[at + 2].is("<") || (tokens[at - 1].is("<") && tokens[at + 1].is(">")))
      elements.insert(tokens[at].text);
  std::set<const Record *> wanted(context_.program.records.begin(), context_.program.records.end());
  for (const FileLevelType &declared : types_)
    if (elements.contains(declared.name))
      wanted.insert(declared.type.fields);

  for (const auto &[name, type, name_token, is_typedef, has_c_linkage] : types_) {
    if (type.kind != Type::record || type.fields->name_token != name_token ||
        !wanted.contains(type.fields))
      continue;
    const Token &end = tokens[tokens.find(name_token, {";"})];
    const std::string line = stream_type_specialization(type);
    if (end.range.file == 0 && !end.from_macro && !line.empty())
      edits.insert(end.range.end,
                   has_c_linkage ? concat(" extern \"C++\" { ", line, " }") : " " + line);
  }
}

} // namespace rebrook::translator
