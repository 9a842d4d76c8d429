#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "encoding.hpp"
#include "request.hpp"

namespace cli {

enum class Command { plan, batch, socs, help, version };
enum class Format { text, json, html };

struct Arguments {
  Command command = Command::help;
  std::vector<std::string> operands;  ///< The shapes, or the file.
  Settings settings;
  Format format = Format::text;
  bool verify = false;
  std::int64_t verify_limit = std::int64_t{1} << 26;
  Encoding encoding = Encoding::automatic;
  std::vector<std::string> operators;  ///< Empty for all broadcast operators.
};

/// `words` leaves out the program's name. Throws `BadInput`.
Arguments parse_arguments(const std::vector<std::string>& words);

std::string usage();

}  // namespace cli
