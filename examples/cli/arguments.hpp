#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "encoding.hpp"
#include "request.hpp"

namespace cli {

enum class Command { plan, batch, socs, new_project, help, version };
enum class Format { text, json, html };

struct Arguments {
  Command command = Command::help;
  std::vector<std::string> operands;  ///< The shapes, the file, or the new operator's name.
  Settings settings;
  Format format = Format::text;
  bool verify = false;
  std::int64_t verify_limit = std::int64_t{1} << 26;
  const Encoding* encoding = nullptr;  ///< Null if none is named.
  std::vector<std::string> operators;  ///< Empty for all broadcast operators.
  /// For `new`, the name and the value of each flag.
  std::vector<std::pair<std::string, std::string>> project_options;
};

/// `words` leaves out the program's name. Throws `BadInput`.
Arguments parse_arguments(const std::vector<std::string>& words);

std::string usage();

}  // namespace cli
