#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "line_reader.hpp"
#include "request.hpp"
#include "tools/tool_table.hpp"

namespace cli {

struct Row {
  std::int64_t line = 0;
  std::string id;
  std::vector<std::string> cells;
  Labels labels{};  ///< In a tool's table.
};

/// Streams the rows of a table as people save it. The header is the first line with an `inputs`
/// cell or with a tool's headings, and it decides between tabs, commas and semicolons.
class Table {
 public:
  /// Reads up to the header. Like `next`, it throws `BadInput` if the file cannot be read on.
  explicit Table(std::istream& stream, const Encoding* encoding = nullptr);

  /// Skips empty rows.
  std::optional<Row> next();

  /// `defaults`, overridden by the row's non-empty cells. Throws `BadInput` for this row alone.
  [[nodiscard]] Request request(const Row& row, Settings defaults) const;

  /// The cell under this heading, or "".
  [[nodiscard]] std::string cell(const Row& row, std::string_view heading) const;

  /// Null for a table in brctile's own format.
  [[nodiscard]] const ToolFormat* tool() const { return tool_; }

 private:
  bool adopt_header(const std::string& line);
  void check_headings(const std::vector<std::string>& as_written);
  std::vector<std::string> read_record(std::string line);
  [[nodiscard]] bool swallows_rows(const std::string& lines,
                                   const std::vector<std::string>& cells) const;
  [[nodiscard]] bool could_be_cut(const Row& row) const;
  [[nodiscard]] Labels labels_of(const Row& row) const;
  [[nodiscard]] Launch launch_of(const Row& row) const;

  LineReader lines_;
  const ToolFormat* tool_ = nullptr;
  char separator_ = '\t';
  std::vector<std::string> headings_;
  std::vector<const Setting*> settings_;  ///< For each column, or null.
  /// Empty, or the error for a column that nearly names an option. It waits for the first row,
  /// because until then the header may turn out to be a title.
  std::string misspelling_;
  std::int64_t rows_ = 0;
};

/// Every row of a table. Throws `BadInput` at the first bad one.
std::vector<Request> read_requests(std::istream& stream, const Settings& defaults);

}  // namespace cli
