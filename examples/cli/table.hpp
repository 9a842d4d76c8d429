#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "line_reader.hpp"
#include "request.hpp"

namespace cli {

struct Row {
  std::int64_t line = 0;
  std::string id;
  std::vector<std::string> cells;
};

/// Streams the rows of a table as people save it. The header is the first line with an `inputs`
/// cell, and it decides between tabs, commas and semicolons.
class Table {
 public:
  /// Reads up to the header. Like `next`, it throws `BadInput` if the file cannot be read on.
  explicit Table(std::istream& stream);

  /// Skips empty rows.
  std::optional<Row> next();

  /// `defaults`, overridden by the row's non-empty cells. Throws `BadInput` for this row alone.
  [[nodiscard]] Request request(const Row& row, Settings defaults) const;

  /// The cell under this heading, or "".
  [[nodiscard]] std::string cell(const Row& row, std::string_view heading) const;

  /// One for each ignored column whose name is close to an option's.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  bool adopt_header(const std::string& line);
  void check_headings();
  std::vector<std::string> read_record(std::string line);
  [[nodiscard]] bool could_be_cut(const Row& row) const;

  LineReader lines_;
  char separator_ = '\t';
  std::vector<std::string> headings_;
  std::vector<const Setting*> settings_;  ///< For each column, or null.
  std::vector<std::string> warnings_;
  std::int64_t rows_ = 0;
};

}  // namespace cli
