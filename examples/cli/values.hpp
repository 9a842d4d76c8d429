#pragma once

#include <brctile/problem.hpp>
#include <brctile/soc.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Each takes text that went through `plain`, and throws `BadInput`.

namespace cli {

std::int64_t parse_integer(std::string_view text);
bool parse_switch(std::string_view text);
brctile::Shape parse_shape(std::string_view text);
brctile::DType parse_dtype(std::string_view text);
brctile::SocSpec parse_soc(std::string_view text);
/// The index of `text` among `choices`.
int parse_choice(std::string_view text, const std::vector<std::string>& choices);

}  // namespace cli
