// What a Brook, C or C++ source takes from other files and gives to them. It is read from tokens,
// without the system's headers, so it is an estimate.
#pragma once

#include "survey/callers.h"

namespace rebrook::translator {

struct Linkage {
  struct Include {
    /// As written, without its quotes or brackets.
    std::string name;
    bool is_angled = false;
    /// The file that has the directive, and the one that it found, if any.
    std::string includer;
    std::string path;
    Place place;
  };
  struct Definition {
    /// What a user mentions. For a member, that is its class.
    std::string name;
    /// Equal for two definitions that cannot be linked together.
    std::string signature;
    /// Whether C can link with it, as with any variable.
    bool is_extern_c = false;
  };
  struct Declaration {
    std::string name;
    /// The file that it stands in.
    std::string file;
    /// A class, a template or an operator: any files that include it may define parts, or none.
    bool is_open = false;
    bool is_extern_c = false;
    bool is_used = false;
  };

  std::vector<Include> includes;
  std::vector<Definition> definitions;
  std::vector<Declaration> declarations;

  /// With the names that it uses outside its kernels.
  Callers callers;
  /// For plain CUDA: the shipped headers that it needs, and what it uses that none has.
  std::set<std::string> plain_headers;
  std::vector<std::pair<Place, std::string>> plain_obstacles;
  /// Its own kernels, and whatever it calls `domainOffset` or `domainSize` on.
  std::set<std::string> kernels;
  std::vector<std::pair<Place, std::string>> limited;

  bool defines_main() const;
};

Linkage read_linkage(const Source &source);

} // namespace rebrook::translator
