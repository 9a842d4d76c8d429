#pragma once

#include <brctile/problem.hpp>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Tables that CANN's tools write. Each has a reader of its own, which fills a `ToolFormat`.

namespace cli {

/// Gives the cell under a heading, which is spelled as `plain_name` spells it, or "".
using Cells = std::function<std::string(std::string_view heading)>;

/// The tensors of one launch, without the inputs that are absent.
struct Launch {
  std::vector<brctile::Shape> inputs;
  std::vector<brctile::DType> in_dtypes;
  std::optional<brctile::Shape> output;
  std::vector<brctile::DType> out_dtypes;
  std::vector<brctile::Shape> in_strides;  ///< Empty if the table has none.
  std::vector<brctile::Shape> out_strides;
  std::string format;      ///< Of the first input, in lower case. Empty if the table has none.
  std::string attributes;  ///< A Python dictionary, in lower case. Empty if the table has none.
};

/// What a row says of itself. The measurements are empty where the table has none.
struct Labels {
  std::string id;
  std::string op;
  std::string measured_cores{};
  std::string measured_us{};

  /// -1 unless `measured_us` is a plain number.
  [[nodiscard]] double microseconds() const;
};

struct ToolFormat {
  /// A header with both of these belongs to this tool.
  const char* headings[2];
  bool has_measurements;
  Labels (*labels)(const Cells& cells);
  /// Throws `BadInput`.
  Launch (*launch)(const Cells& cells);
};

const ToolFormat& profiler_format();
// The operator test kit has three kinds of table.
const ToolFormat& kernel_test_format();
const ToolFormat& older_kernel_test_format();
const ToolFormat& api_test_format();

inline constexpr std::string_view how_to_record_shapes =
    "profile again with profiler_level=ProfilerLevel.Level1 in torch_npu, or with msprof "
    "--task-time=l1";

}  // namespace cli
