#pragma once

#include "basic/source.h"

namespace rebrook::translator {

/// Changes to one text. Of two that overlap, the one that starts first wins.
class Edits {
public:
  void replace(size_t begin, size_t end, std::string text);
  /// Keeps any line breaks between the tokens, so that later lines keep their numbers.
  void replace(const Token &first, const Token &last, std::string text);
  void replace(const Token &token, std::string text) { replace(token, token, std::move(text)); }
  void insert(size_t offset, std::string text) { replace(offset, offset, std::move(text)); }

  bool empty() const { return edits_.empty(); }
  /// The tokens that no edit so far replaces.
  std::vector<Token> untouched(Tokens tokens) const;
  /// The result has no byte-order mark and only plain line ends.
  std::string apply(std::string_view text) const;

private:
  struct Edit {
    size_t begin;
    size_t end;
    std::string text;
    bool keeps_lines;
  };

  std::vector<const Edit *> in_order() const;

  std::vector<Edit> edits_;
};

} // namespace rebrook::translator
