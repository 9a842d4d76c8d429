#include "fill.hpp"

#include <stdexcept>

namespace cli {
namespace {

/// The text between two `@`, and what stands before and after it.
struct Tag {
  std::string_view before;
  std::string_view name;  ///< Empty if the text has no further tag.
  std::string_view after;

  [[nodiscard]] bool opens_list() const { return name.find(' ') != name.npos; }
};

Tag first_tag(std::string_view text) {
  const std::size_t open = text.find('@');
  if (open == text.npos) {
    return {text, {}, {}};
  }
  const std::size_t close = text.find('@', open + 1);
  Tag tag{text.substr(0, open), text.substr(open + 1, close - open - 1), text.substr(close + 1)};
  const bool starts_line = open == 0 || text[open - 1] == '\n';
  if ((tag.opens_list() || tag.name == "end") && starts_line && tag.after.substr(0, 1) == "\n") {
    tag.after.remove_prefix(1);
  }
  return tag;
}

/// The `end` of a list, with the whole body of the list before it.
Tag matching_end(std::string_view text) {
  Tag tag{{}, {}, text};
  int open_lists = 1;
  while (open_lists > 0) {
    tag = first_tag(tag.after);
    if (tag.name.empty()) {
      throw std::logic_error("a list in a template has no end");
    }
    if (tag.opens_list()) {
      ++open_lists;
    } else if (tag.name == "end") {
      --open_lists;
    }
  }
  return {text.substr(0, tag.name.data() - 1 - text.data()), tag.name, tag.after};
}

}  // namespace

std::string fill(std::string_view text, const Fields& fields) {
  std::string filled;
  Tag tag = first_tag(text);
  for (; !tag.name.empty(); tag = first_tag(tag.after)) {
    filled += tag.before;
    if (!tag.opens_list()) {
      filled += fields.texts.at(std::string(tag.name));
      continue;
    }
    const std::size_t space = tag.name.find(' ');
    const std::vector<Fields>& items = fields.lists.at(std::string(tag.name.substr(space + 1)));
    const char* separator = tag.name.substr(0, space) == "join" ? ", " : "";
    tag = matching_end(tag.after);
    for (std::size_t i = 0; i < items.size(); ++i) {
      Fields item = items[i];
      item.texts.insert(fields.texts.begin(), fields.texts.end());
      item.lists.insert(fields.lists.begin(), fields.lists.end());
      filled += (i == 0 ? "" : separator) + fill(tag.before, item);
    }
  }
  return filled.append(tag.before);
}

}  // namespace cli
