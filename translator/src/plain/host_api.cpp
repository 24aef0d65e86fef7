#include "plain/host_api.h"

#include "basic/text.h"
#include "tree/type.h"

namespace rebrook::translator::plain {
namespace {

std::string_view remedy_for(Tokens tokens, size_t at) {
  const std::string_view name = tokens[at].text;
  if (name == "getDevices" && (tokens[at + 2].is("\"cpu\"") || tokens[at - 1].is(".")))
    return "it has only cards, which are of the type \"cal\"";
  if (name == "Stream" && tokens[at - 2].is("brook") && tokens[at + 1].is("*"))
    return "use a brook::stream in place of the pointer";
  if (is_one_of(name,
                {"runtimeTargets", "createRuntime", "setRuntime", "brruntimes", "brsetruntime"}))
    return "it runs on CUDA alone, so remove the choice";
  if (is_one_of(name, {"getIndexedFieldRenderData", "synchronizeRenderData", "CudaView"}))
    return "take the stream's data(), and use CUDA's own interfaces";
  const bool is_brooks = tokens[at - 1].is("::") && tokens[at - 2].is("brook");
  if (is_one_of(name, {"StreamInterface", "releaseData", "fetchItemPtr", "readItem",
                       "getIndexedFieldType"}) ||
      (is_brooks && name == "Iter"))
    return "use a brook::stream's read, write and domain";
  if (name == "setMemoryHandle")
    return "catch what a stream's constructor throws, or ask its error()";
  if (name.starts_with("__BrtFloat"))
    return "its kernels cannot call the host, so remove the function";
  return {};
}

} // namespace

std::string_view header_in_use(Tokens tokens, size_t at) {
  const std::string_view name = tokens[at].text;
  const bool is_qualified = tokens[at - 1].is("::");
  if (!tokens[at].is_identifier() || is_one_of(tokens[at - 1].text, {".", "->"}) ||
      (is_qualified && tokens[at - 2].is_identifier() && !tokens[at - 2].is("brook")))
    return {};
  if (name == "__BRTIter" || (name == "iter" && (is_qualified || tokens[at + 1].is_identifier())))
    return "iterators.h";
  if (name == "BRformat" || name.starts_with("BR_FORMAT_"))
    return "detail/Formats.h";
  if (name.starts_with("__BRT") ||
      is_one_of(name, {"getStreamType", "StreamType", "BRTALIGNED", "BRTTLS"}))
    return "stream_types.h";
  if (is_one_of(name, {"initialize", "finalize", "microseconds", "int64", "brint64", "finish",
                       "brmicroseconds"}) ||
      (is_qualified && is_one_of(name, {"runtime", "bind", "unbind"})))
    return "runtime.h";
  if (is_one_of(name, {"brmalloc", "brcalloc", "brrealloc", "brfree", "brismalloc", "brallocator",
                       "streamPrint", "getSentinel", "sentinelStream", "maxDimension"}))
    return "utilities.h";
  if (is_about_masks(name))
    return "masks.h";
  if (is_one_of(name, {"getDevices", "useDevices"}))
    return "devices.h";
  // `fixed` is also a manipulator of C++'s streams, and an ordinary word.
  const bool is_type =
      tokens[at + 1].is_identifier() || is_one_of(tokens[at + 1].text, {">", "*", "&"});
  if ((name == "fixed" && is_type) || is_one_of(name, {"fixed2", "fixed3", "fixed4"}) ||
      name.starts_with("shortfixed"))
    return "normalized.h";
  if (is_one_of(name, {"CPUThread", "ThreadLock", "CondVar"}))
    return "CPUThread.h";
  if (name.ends_with("_float") &&
      is_one_of(name.substr(0, name.size() - 6),
                {"finite", "isinf", "isnan", "clamp", "saturate", "sign",    "round",
                 "frac",   "frc",   "min",   "max",   "step",     "degrees", "radians",
                 "exp2",   "log2",  "ldexp", "frexp", "modf",     "rsqrt",   "lerp"}))
    return "detail/host_math.h";
  return {};
}

std::string why_not_plain(Tokens tokens, size_t at) {
  const std::string_view remedy = remedy_for(tokens, at);
  return remedy.empty() ? ""
                        : concat("plain CUDA cannot have this '", tokens[at].text, "'; ", remedy);
}

std::string why_name_is_taken(Tokens tokens, size_t at) {
  const std::string &name = tokens[at].text;
  const std::string &before = tokens[at - 1].text;
  const bool is_new_type = (before == "}" && tokens[at + 1].is(";")) ||
                           (is_one_of(before, {"struct", "class"}) && tokens[at + 1].is("{"));
  const bool is_cudas_type =
      name == "dim3" || (name.size() > 1 && name.back() >= '1' && name.back() <= '4' &&
                         is_one_of(name.substr(0, name.size() - 1),
                                   {"char", "uchar", "short", "ushort", "int", "uint", "long",
                                    "ulong", "longlong", "ulonglong", "float", "double"}));
  const bool is_taken =
      (name == "kernels" && before != "namespace" && !tokens[at + 1].is("::")) ||
      (is_new_type && is_cudas_type) ||
      (name == "make_" + before && tokens[at + 1].is("(") && Type::builtin(before));
  return is_taken ? concat("plain CUDA's headers have a '", name, "' too; give this another name")
                  : "";
}

bool is_being_limited(Tokens tokens, size_t at) {
  return tokens[at].is_identifier() && tokens[at + 1].is(".") &&
         is_one_of(tokens[at + 2].text, {"domainOffset", "domainSize"}) && tokens[at + 3].is("(") &&
         !tokens[at + 4].is(")");
}

bool is_about_masks(std::string_view name) {
  return is_one_of(name,
                   {"write_mask", "write_query", "streamSetWriteMask", "streamBeginWriteQuery"});
}

} // namespace rebrook::translator::plain
