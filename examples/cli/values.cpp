#include "values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "text.hpp"

namespace cli {
namespace {

using brctile::DType;

bool all_of(std::string_view text, std::string_view allowed) {
  return !text.empty() && text.find_first_not_of(allowed) == text.npos;
}

bool remove_around(std::string_view& text, std::string_view open, char close) {
  if (text.size() <= open.size() || text.back() != close || !remove_prefix(text, open)) {
    return false;
  }
  text = trim(text.substr(0, text.size() - 1));
  return true;
}

/// 1.96352e+05 as 196352. A spreadsheet shows that as 1.96E+05, which is another number.
std::string without_exponent(std::string_view number) {
  const std::size_t mark = number.find('e');
  std::string_view power = number.substr(mark + 1);
  remove_prefix(power, "+");
  if (mark == 0 || !all_of(power, "0123456789") || power.size() > 2) {
    return std::string(number);
  }
  const std::size_t point = std::min(number.find_first_of(".,"), mark);
  const std::string fraction(point < mark ? number.substr(point + 1, mark - point - 1) : "");
  const auto places = static_cast<std::size_t>(std::stoi(std::string(power)));
  if (!fraction.empty() && fraction.size() < places) {
    throw BadInput(quote(number) + " may have been rounded; write all of its digits");
  }
  if (fraction.find_first_not_of('0', places) != std::string::npos) {
    return std::string(number);
  }
  return std::string(number.substr(0, point)) +
         (fraction + std::string(places, '0')).substr(0, places);
}

/// Spreadsheets write 48 as 48.0 and 196352 as 196,352. Only 64,000 could be either.
std::string bare_digits(std::string_view number) {
  const std::size_t last_mark = number.find_last_of(".,");
  if (last_mark != number.npos && all_of(number.substr(last_mark + 1), "0")) {
    if (number.size() - last_mark != 4) {
      number = number.substr(0, last_mark);
    } else if (number.find_first_of(".,") == last_mark) {
      throw BadInput(quote(number) + " is ambiguous; write the number without separators");
    }
  }
  const std::size_t mark = number.find_first_of(".,' _");
  if (mark == number.npos || mark == 0 || mark > 3 || number[0] == '0') {
    return std::string(number);
  }
  std::string digits(number.substr(0, mark));
  for (const std::string_view group : split(number.substr(mark + 1), number[mark])) {
    digits += group.size() == 3 ? group : "?";
  }
  return digits;
}

std::int64_t parse_extent(std::string_view text, std::string_view shape) {
  if (text.size() > 1 && text[0] == '0' && all_of(text, "0123456789")) {
    throw BadInput(quote(shape) + " is ambiguous; write extents without thousands separators");
  }
  const bool fraction = text.find('.') != text.npos;
  if (!all_of(text, "0123456789-.") ||
      (fraction && !all_of(text.substr(text.find('.') + 1), "0"))) {
    throw BadInput(quote(shape) + " is not a shape; write 4x1x8, (4, 1, 8) or scalar");
  }
  return parse_integer(text);
}

struct Alias {
  const char* name;
  DType dtype;
};

constexpr Alias aliases[] = {{"boolean", DType::boolean},
                             {"bool_", DType::boolean},
                             {"half", DType::float16},
                             {"fp16", DType::float16},
                             {"f16", DType::float16},
                             {"bf16", DType::bfloat16},
                             {"float", DType::float32},
                             {"fp32", DType::float32},
                             {"f32", DType::float32},
                             {"double", DType::float64},
                             {"fp64", DType::float64},
                             {"f64", DType::float64},
                             {"i8", DType::int8},
                             {"u8", DType::uint8},
                             {"short", DType::int16},
                             {"i16", DType::int16},
                             {"u16", DType::uint16},
                             {"int", DType::int32},
                             {"i32", DType::int32},
                             {"u32", DType::uint32},
                             {"long", DType::int64},
                             {"i64", DType::int64},
                             {"u64", DType::uint64},
                             {"fp8_e5m2", DType::float8_e5m2},
                             {"fp8_e4m3fn", DType::float8_e4m3fn},
                             {"float8_e4m3", DType::float8_e4m3fn}};

/// Real types whose elements are too wide or too narrow. They are no slips of the pen.
constexpr const char* unplannable_prefixes[] = {
    "complex128", "cdouble", "c128",   "float128", "int128",   "uint1", "int2",
    "uint2",      "uint4",   "float4", "float6",   "hifloat4", "string"};

}  // namespace

std::int64_t parse_integer(std::string_view text) {
  std::string_view number = text;
  const bool negative = remove_prefix(number, "-");
  if (!negative) {
    remove_prefix(number, "+");
  }
  const std::string digits =
      number.find('e') == number.npos ? bare_digits(number) : without_exponent(number);
  if (!all_of(digits, "0123456789")) {
    throw BadInput(quote(text) + " is not a whole number");
  }
  std::int64_t value = 0;
  for (const char digit : digits) {
    if (value > (std::numeric_limits<std::int64_t>::max() - (digit - '0')) / 10) {
      throw BadInput(quote(text) + " does not fit 64 bits");
    }
    value = value * 10 + (digit - '0');
  }
  return negative ? -value : value;
}

bool parse_switch(std::string_view text) {
  const bool number = all_of(text.substr(0, 1), "0123456789");
  const std::string word = number ? std::to_string(parse_integer(text)) : std::string(text);
  parse_choice(word, {"0", "1", "false", "true", "no", "yes"});
  return word == "1" || word == "true" || word == "yes";
}

brctile::Shape parse_shape(std::string_view text) {
  std::string_view list = text;
  remove_around(list, "torch.size(", ')');
  const bool bracketed = remove_around(list, "(", ')') || remove_around(list, "[", ']') ||
                         remove_around(list, "{", '}');
  brctile::Shape shape;
  if (list == "scalar" || (bracketed && list.empty())) {
    return shape;
  }
  const std::size_t mark = list.find_first_of("x*,");
  const char separator = mark != list.npos ? list[mark] : bracketed ? ' ' : 'x';
  std::vector<std::string_view> extents = split(list, separator);
  if (bracketed && separator == ',' && extents.back().empty()) {  // Python's (768,).
    extents.pop_back();
  }
  for (const std::string_view extent : extents) {
    if (!extent.empty() || separator != ' ') {
      shape.push_back(parse_extent(extent, text));
    }
  }
  return shape;
}

DType parse_dtype(std::string_view text) {
  std::string_view name = text;
  for (const char* prefix :
       {"torch.", "numpy.", "np.", "tf.", "mindspore.", "ge::", "dt_", "acl_"}) {
    remove_prefix(name, prefix);
  }
  if (name.size() > 2 && name.substr(name.size() - 2) == "_t") {
    name.remove_suffix(2);
  }
  std::vector<std::string> names;
  for (int index = 1; index < brctile::dtype_count; ++index) {
    const auto dtype = static_cast<DType>(index);
    if (name == brctile::name_of(dtype)) {
      return dtype;
    }
    names.emplace_back(brctile::name_of(dtype));
  }
  for (const Alias& alias : aliases) {
    if (name == alias.name) {
      return alias.dtype;
    }
    names.emplace_back(alias.name);
  }
  for (const std::string_view unplannable : unplannable_prefixes) {
    if (starts_with(name, unplannable) &&
        name.find_first_of("0123456789", unplannable.size()) != unplannable.size()) {
      throw BadInput("dtype " + quote(text) +
                     " is not supported; expected elements of 1, 2, 4 or 8 bytes");
    }
  }
  throw BadInput("unknown dtype " + quote(text) +
                 suggest(name, names, "expected one of 1, 2, 4 or 8 bytes, such as float16"));
}

brctile::SocSpec parse_soc(std::string_view text) {
  if (const auto spec = brctile::find_soc(text)) {
    return *spec;
  }
  std::vector<std::string> names;
  for (const brctile::NamedSoc& preset : brctile::soc::presets) {
    names.emplace_back(preset.name);
  }
  throw BadInput("unknown SoC " + quote(text) + suggest(text, names, "'brctile socs' lists them"));
}

int parse_choice(std::string_view text, const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), text);
  if (found == choices.end()) {
    throw BadInput("unknown value " + quote(text) +
                   suggest(text, choices, fmt::format("expected {}", fmt::join(choices, ", "))));
  }
  return static_cast<int>(found - choices.begin());
}

}  // namespace cli
