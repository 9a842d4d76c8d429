#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// What a template may name. An item of a list also sees the fields around it.
struct Fields {
  std::map<std::string, std::string> texts{};
  std::map<std::string, std::vector<Fields>> lists{};
};

/// templates/README.md describes the tags.
std::string fill(std::string_view text, const Fields& fields);

}  // namespace cli
