#include "host/header.h"

#include "emit/entry_points.h"

namespace rebrook::translator {
namespace {

std::string declaration(Type type, std::string name) {
  for (; type.kind == Type::array; type = Type(*type.element))
    name += concat("[", type.length, "]");
  return concat(host_type(type), " ", name, ";");
}

class HeaderWriter {
public:
  HeaderWriter(const Unit &unit, const Outline &outline, HostNames &host_names,
               const HostCode &host, Writer &out)
      : unit_(unit), tokens_(unit.source.tokens), outline_(outline), host_names_(host_names),
        host_(host), out_(out) {}

  void run() {
    for (const HostItem &item : outline_.items)
      if (item.kind == HostItem::type && is_own(item))
        declare_type(item);
    std::map<std::string, const Function *> kernels;
    for (const Function &kernel : unit_.program.functions)
      if (kernel.has_entry && !kernel.is_static && kernels.emplace(kernel.name, &kernel).second)
        for (const Variable *parameter : kernel.declared_parameters())
          require(parameter->stored);

    out_.blank();
    for (const HostItem &item : outline_.items)
      if (item.kind == HostItem::function && item.is_definition && is_own(item) &&
          is_exportable(item))
        out_.line(unit_.options.c_linkage ? "extern \"C\" " : "",
                  host_.rewrite(tokens_.slice(item.first, tokens_.closing(item.name + 1) + 1)),
                  ";");

    for (const auto &[name, kernel] : kernels)
      write_kernel_class(*kernel, out_);
    out_.blank();
    out_.line(
        "// The objects have a namespace, since other sources have functions of these names.");
    out_.line("namespace rebrook_objects {");
    for (const auto &[name, kernel] : kernels)
      out_.line("static __", name, " ", safe_name(name), " __attribute__((unused));");
    out_.line("} // namespace rebrook_objects");
    out_.line("using namespace rebrook_objects;");
  }

private:
  bool is_own(const HostItem &item) const {
    const int file = tokens_[item.name].range.file;
    return file >= 0 && host_.holds(file);
  }

  /// Includes the header that defines a struct, unless the Brook text does.
  void require(const Type &type) {
    if (type.element)
      require(*type.element);
    if (type.kind != Type::record || !declared_.insert(type.name()).second)
      return;
    const HostItem &item = *outline_.find(type.name());
    if (is_own(item))
      return define(item, type);
    const std::vector<SourceFile> &files = unit_.source.files;
    int file = tokens_[item.name].range.file;
    while (!host_.holds(files[file].includer))
      file = files[file].includer;
    const SourceFile &includer = files[files[file].includer];
    const Inclusion &inclusion = *std::ranges::find(includer.inclusions, file, &Inclusion::file);
    const Range line = inclusion.directive;
    if (included_.insert(file).second)
      out_.line(includer.text.substr(line.begin, line.end - line.begin));
  }

  void define(const HostItem &item, const Type &type) {
    for (const Record::Member &member : type.fields->members)
      require(member.type);
    const std::string tag = item.defined.tag != 0 ? safe_name(tokens_[item.defined.tag].text) : "";
    out_.blank();
    out_.open("typedef struct", tag.empty() ? "" : " ", tag);
    for (const Record::Member &member : type.fields->members)
      out_.line(declaration(member.type, safe_name(member.name)));
    out_.close(concat(" ", host_type(type), ";"));
    if (const std::string fields = stream_type_specialization(type); !fields.empty())
      out_.line(fields);
  }

  void declare_type(const HostItem &item) {
    const std::string &name = tokens_[item.name].text;
    const auto type = host_names_.try_type(name);
    const Tokens text = tokens_.slice(item.first, item.end);
    if (!type || Type::builtin(name) || text.find(0, {"enum"}) < text.size())
      return;
    require(*type);
    if (item.name != item.defined.tag && declared_.insert(name).second)
      out_.line("typedef ", declaration(*type, safe_name(name)));
  }

  /// Whether others may call it, and its prototype needs no type that this header lacks.
  bool is_exportable(const HostItem &item) const {
    const Tokens specifiers = tokens_.slice(item.first, item.name);
    const Tokens parameters = tokens_.slice(item.name + 2, tokens_.closing(item.name + 1));
    const auto is_known = [&](Tokens part) {
      const std::string name = read_type_name(part, part[0].is("const") ? 1 : 0).name;
      const auto builtin = Type::builtin(name);
      return part.find(0, {"(", "[", "=", "::"}) == part.size() &&
             ((builtin && builtin->normalized_bits == 0) || declared_.contains(name) ||
              is_one_of(name, {"void", "long", "size_t"}));
    };
    const std::string &name = tokens_[item.name].text;
    return name != "main" && !name.ends_with("_cpu_inner") && !specifiers.empty() &&
           specifiers.find(0, {"static", "inline"}) == specifiers.size() && is_known(specifiers) &&
           std::ranges::all_of(parameters.split_at_commas(), is_known);
  }

  const Unit &unit_;
  Tokens tokens_;
  const Outline &outline_;
  HostNames &host_names_;
  const HostCode &host_;
  Writer &out_;
  std::set<std::string> declared_;
  std::set<int> included_;
};

} // namespace

void write_header(const Unit &unit, const Outline &outline, HostNames &host_names,
                  const HostCode &host, Writer &out) {
  HeaderWriter(unit, outline, host_names, host, out).run();
}

} // namespace rebrook::translator
