#include "device/ptx_lines.h"

#include "basic/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace rebrook::translator {

std::string with_brook_lines(std::string_view ptx, std::string_view library_folder) {
  const auto lines = llvm::split(ptx, '\n');
  llvm::StringSet<> brook_files;
  for (llvm::StringRef line : lines)
    if (const auto [number, name] = line.split(" \"");
        line.starts_with("\t.file\t") && name.starts_with("/") && !name.starts_with(library_folder))
      brook_files.insert(number.rsplit('\t').second);

  // A place is "FILE LINE COLUMN", and `inlined_at` means its latest use.
  llvm::StringMap<llvm::StringRef> charged_to;
  llvm::StringRef current;
  llvm::StringRef written;
  bool is_in_names = false;
  std::string result;
  for (llvm::StringRef line : lines) {
    if (line.consume_front("\t.loc\t")) {
      const llvm::StringRef place = line.split(',').first;
      const llvm::StringRef caller = charged_to.lookup(line.split("inlined_at ").second);
      current = caller.empty() || brook_files.contains(place.split(' ').first) ? place : caller;
      charged_to[place] = current;
    } else if (is_in_names || line.starts_with("\t.section\t.debug_str")) {
      is_in_names = line != "\t}";
    } else {
      if (current != written)
        result += concat("\t.loc\t", current.str(), "\n");
      written = current;
      result += concat(line.str(), "\n");
    }
  }
  return result;
}

} // namespace rebrook::translator
