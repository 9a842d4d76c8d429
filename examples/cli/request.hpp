#pragma once

#include <brctile/error.hpp>
#include <brctile/plan.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// `make_plan`, or `make_plan<Formula>`.
using Planner = brctile::Result<brctile::Plan> (*)(const brctile::Problem& problem,
                                                   const brctile::SocSpec& soc,
                                                   const brctile::Options& options);

/// The arguments of `make_plan`.
struct Request {
  brctile::Problem problem;
  brctile::SocSpec soc;
  brctile::Options options;
  Planner with_formula = nullptr;  ///< For an operator whose tensors have parts.
};

/// The options of one plan, gathered from flags and then from a row's cells.
struct Settings {
  std::vector<brctile::Shape> inputs;
  std::vector<brctile::DType> in_dtypes{brctile::DType::float32};
  std::vector<brctile::Shape> in_strides;
  std::vector<brctile::DType> intermediates{brctile::DType::none};
  std::vector<int> first_axes{-1};
  std::vector<brctile::DType> out_dtypes;
  std::vector<brctile::Shape> out_strides;
  std::vector<brctile::DType> temporaries;
  std::optional<brctile::Shape> output;
  bool whole_rows = false;
  brctile::SocSpec soc = brctile::soc::dav_2201;
  std::optional<std::int64_t> ub_size;
  std::optional<std::int64_t> core_num;
  std::optional<std::int64_t> l2_size;
  brctile::Options options;
  Planner with_formula = nullptr;

  /// Throws `BadInput` if the lists disagree in length.
  [[nodiscard]] Request request() const;
};

/// An option that is both a flag and a column.
struct Setting {
  const char* name;
  const char* help;
  void (*read)(Settings& settings, std::string_view plain_text);

  /// Throws `BadInput`, naming the option.
  void apply(Settings& settings, std::string_view text) const;
};

const std::vector<Setting>& all_settings();
/// Takes a `plain_name`. Null if there is none.
const Setting* find_setting(std::string_view name);
std::vector<std::string> setting_names();
/// For a `plain_name` that is a likely guess at an option, such as `cores`, that option; else
/// `name`.
std::string guessed_setting(const std::string& name);

}  // namespace cli
