#include "table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "text.hpp"
#include "tools/operators.hpp"
#include "tools/other_files.hpp"

namespace cli {
namespace {

constexpr int max_title_lines = 1000;

std::string not_utf8(std::string_view what) {
  return fmt::format(
      "{} is not UTF-8; name the file's encoding, as in --encoding gbk or --encoding latin-1",
      what);
}

/// For a cell whose meaning counts. The others may have any bytes.
void require_utf8(std::string_view what, std::string_view cell) {
  if (!is_utf8(cell)) {
    throw BadInput(not_utf8(what));
  }
}

/// Whether a heading might name a column that we read, if its encoding were known. An example is
/// `dtype` with a no-break space behind it.
bool hides_a_name(std::string heading) {
  if (is_utf8(heading)) {
    return false;
  }
  // The bytes of a no-break space in Latin-1, and of a wide space in GBK.
  const auto may_be_space = [](char byte) { return byte == '\xA0' || byte == '\xA1'; };
  std::replace_if(heading.begin(), heading.end(), may_be_space, ' ');
  const std::string name = plain_name(heading);
  return name == "id" || find_setting(name) != nullptr;
}

/// Splits lines into cells by RFC 4180. A quote counts only at the start of a cell. Quotes and
/// separators are never the second byte of a GBK character, so this needs no encoding.
class CellSplitter {
 public:
  explicit CellSplitter(char separator) : separator_(separator) {}

  /// False while a quoted cell is open and goes on in the next line.
  bool feed(const std::string& line) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const char c = line[i];
      std::string& cell = cells_.back();
      if (c == '"' && quoted_ && line[i + 1] == '"') {
        cell += line[++i];
      } else if (c == '"' && quoted_) {
        quoted_ = false;
      } else if (c == separator_ && !quoted_) {
        cells_.emplace_back();
        started_ = false;
      } else if (c == '"' && !started_) {
        quoted_ = started_ = true;
      } else if (c != ' ' || started_) {
        cell += c;
        started_ = true;
      }
    }
    if (quoted_) {
      cells_.back() += '\n';
    }
    return !quoted_;
  }

  std::vector<std::string>& cells() { return cells_; }

 private:
  char separator_;
  std::vector<std::string> cells_{1};
  bool quoted_ = false;
  bool started_ = false;
};

std::vector<std::string> as_headings(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    cell = plain_name(cell);
  }
  return cells;
}

std::vector<std::string> headings_in(const std::string& line, char separator) {
  CellSplitter splitter(separator);
  splitter.feed(line);
  return as_headings(std::move(splitter.cells()));
}

/// The cells of one line, if a quote that it leaves open were not there.
std::vector<std::string> cells_alone(const std::string& line, char separator) {
  CellSplitter splitter(separator);
  const bool is_closed = splitter.feed(line);
  std::vector<std::string> cells = std::move(splitter.cells());
  if (!is_closed) {
    const std::string rest = std::move(cells.back());
    cells.pop_back();
    for (const std::string_view part : split(rest, separator)) {
      cells.emplace_back(part);
    }
  }
  return cells;
}

bool has(const std::vector<std::string>& headings, std::string_view heading) {
  return std::count(headings.begin(), headings.end(), heading) != 0;
}

const ToolFormat* tool_with(const std::vector<std::string>& headings) {
  for (const ToolFormat* tool : {&profiler_format(), &kernel_test_format(),
                                 &older_kernel_test_format(), &api_test_format()}) {
    if (!has(headings, "inputs") && has(headings, tool->headings[0]) &&
        has(headings, tool->headings[1])) {
      return tool;
    }
  }
  return nullptr;
}

void apply_launch(Settings& settings, std::string_view op, Launch launch) {
  settings.first_axes = align_inputs(op, launch);
  settings.with_formula = planner_for(op, launch);
  settings.inputs = std::move(launch.inputs);
  settings.in_dtypes = std::move(launch.in_dtypes);
  if (!launch.in_strides.empty()) {
    settings.in_strides = std::move(launch.in_strides);
  }
  if (!launch.out_strides.empty()) {
    settings.out_strides = std::move(launch.out_strides);
  }
  settings.output = launch.output;
  settings.out_dtypes = std::move(launch.out_dtypes);
}

bool is_blank(const std::string& cell) { return plain(cell).empty(); }

/// Whether a cell could stand in the column `inputs`, once a stray quote is taken out.
bool suits_inputs(std::string cell) {
  cell.erase(std::remove(cell.begin(), cell.end(), '"'), cell.end());
  if (is_blank(cell)) {
    return false;
  }
  try {
    Settings settings;
    find_setting("inputs")->apply(settings, cell);
    return true;
  } catch (const BadInput&) {
    return plain_name(cell) == "inputs";
  }
}

/// For a line that would be the header but for a slip in `inputs`.
std::string near_header_hint(const std::string& line, std::int64_t number) {
  for (const char separator : {'\t', ',', ';'}) {
    for (const std::string& heading : headings_in(line, separator)) {
      if (!closest(heading, {"inputs"}).empty() || heading == "shapes" || heading == "shape") {
        return fmt::format("; line {} has {}: did you mean inputs?", number, quote(heading));
      }
    }
  }
  return "";
}

}  // namespace

Table::Table(std::istream& stream, const Encoding* encoding) : lines_(stream, encoding) {
  std::string hint;
  std::string encoding_hint;
  std::string line;
  std::string start;  // Of the file, to tell its kind if it is no table.
  try {
    while (lines_.number() < max_title_lines && lines_.next(line)) {
      if (adopt_header(line)) {
        return;
      }
      if (hint.empty()) {
        hint = near_header_hint(line, lines_.number());
      }
      if (encoding_hint.empty() && !is_utf8(line)) {
        encoding_hint = "; " + not_utf8(fmt::format("line {}", lines_.number()));
      }
      if (start.size() < max_line_bytes) {
        start += line + '\n';
      }
    }
  } catch (const BadInput&) {  // JSON often stands on one line, which may be too long to read.
    refuse_other_file(start + line);
    throw;
  }
  refuse_other_file(start);
  throw BadInput("no header line with an 'inputs' column" + hint + encoding_hint);
}

bool Table::adopt_header(const std::string& line) {
  for (const char separator : {'\t', ',', ';'}) {
    const std::vector<std::string> headings = headings_in(line, separator);
    if (has(headings, "inputs") || tool_with(headings) != nullptr) {
      tool_ = tool_with(headings);
      separator_ = separator;
      headings_ = headings;  // For `read_record`, in case a heading goes on in the next line.
      const std::vector<std::string> as_written = read_record(line);
      headings_ = as_headings(as_written);
      check_headings(as_written);
      return true;
    }
  }
  return false;
}

void Table::check_headings(const std::vector<std::string>& as_written) {
  settings_.clear();
  misspelling_.clear();
  const std::vector<std::string> names = setting_names();
  for (const std::string& heading : headings_) {
    const Setting* setting = find_setting(heading);
    if (setting != nullptr && std::count(settings_.begin(), settings_.end(), setting) != 0) {
      throw BadInput(
          fmt::format("line {}: two columns give {}; keep one", lines_.number(), setting->name));
    }
    settings_.push_back(setting);
    const std::string meant = setting != nullptr ? "" : closest(guessed_setting(heading), names);
    if (!meant.empty() && tool_ == nullptr && misspelling_.empty()) {
      misspelling_ = fmt::format(
          "line {}: column {} is no option; did you mean {}? If not, give it another name",
          lines_.number(), quote(heading), meant);
    }
  }
  if (std::any_of(as_written.begin(), as_written.end(), hides_a_name)) {
    misspelling_ = not_utf8(fmt::format("line {}: a heading", lines_.number()));
  }
}

std::vector<std::string> Table::read_record(std::string line) {
  const std::int64_t first = lines_.number();
  CellSplitter splitter(separator_);
  std::string lines = line;
  while (!splitter.feed(line)) {
    if (!lines_.next(line)) {
      throw BadInput(fmt::format("line {}: a quote is never closed", first));
    }
    lines += '\n' + line;
    if (lines.size() > max_line_bytes) {
      throw BadInput(fmt::format("line {}: a quote is still open after 1 MiB", first));
    }
  }
  if (lines_.number() != first && swallows_rows(lines, splitter.cells())) {
    throw BadInput(
        fmt::format("line {}: a quote stays open until line {}, over what looks like other rows; "
                    "close it or remove it",
                    first, lines_.number()));
  }
  return std::move(splitter.cells());
}

/// A cell of several lines may be a note. It is not if two of the record's lines have inputs of
/// their own. A tool writes every cell, so there it is not if it has the separators of a whole row.
bool Table::swallows_rows(const std::string& lines, const std::vector<std::string>& cells) const {
  if (tool_ != nullptr) {
    return std::any_of(cells.begin(), cells.end(), [this](const std::string& text) {
      return text.find('\n') != std::string::npos &&
             split(text, separator_).size() >= headings_.size();
    });
  }
  int rows = 0;
  std::istringstream stream(lines);
  for (std::string line; rows < 2 && std::getline(stream, line);) {
    if (suits_inputs(cell(Row{0, "", cells_alone(line, separator_)}, "inputs"))) {
      ++rows;
    }
  }
  return rows == 2;
}

std::optional<Row> Table::next() {
  std::string line;
  while (lines_.next(line)) {
    // If the first row is a header too, the line before was a title that had the word in it.
    if (rows_ == 0 && adopt_header(line)) {
      continue;
    }
    Row row{lines_.number(), "", read_record(line)};
    const bool comment = row.cells.size() == 1 && trim(line).substr(0, 1) == "#";
    const bool header_again =
        plain_name(row.cells[0]) == headings_[0] && as_headings(row.cells) == headings_;
    if (!comment && !header_again && !std::all_of(row.cells.begin(), row.cells.end(), is_blank)) {
      if (!misspelling_.empty()) {
        throw BadInput(misspelling_);
      }
      ++rows_;
      row.labels = labels_of(row);
      row.id = is_blank(row.labels.id) ? std::to_string(rows_) : row.labels.id;
      return row;
    }
  }
  return std::nullopt;
}

Request Table::request(const Row& row, Settings defaults) const {
  // With tabs, a spare empty cell is harmless. With other separators it may mean that a shape or
  // a list was cut in two, and every later cell has moved.
  const std::size_t columns = std::min(row.cells.size(), headings_.size());
  const bool spare_text = !std::all_of(row.cells.begin() + static_cast<std::ptrdiff_t>(columns),
                                       row.cells.end(), is_blank);
  if (spare_text || (row.cells.size() > columns && separator_ != '\t' && could_be_cut(row))) {
    throw BadInput(fmt::format("{} cells under {} headings; put quotes around a cell that holds {}",
                               row.cells.size(), headings_.size(),
                               separator_ == '\t' ? "a tab" : quote({&separator_, 1})));
  }
  if (tool_ != nullptr) {
    if (columns < headings_.size()) {  // The tools write every cell, so the others may have moved.
      throw BadInput(fmt::format("{} cells under {} headings", columns, headings_.size()));
    }
    apply_launch(defaults, row.labels.op, launch_of(row));
  }
  for (std::size_t column = 0; column < columns; ++column) {
    if (settings_[column] != nullptr && !is_blank(row.cells[column])) {
      require_utf8(headings_[column], row.cells[column]);
      settings_[column]->apply(defaults, row.cells[column]);
    }
  }
  return defaults.request();
}

/// Whether some option's cell is followed by one that starts like a shape or a number.
bool Table::could_be_cut(const Row& row) const {
  for (std::size_t column = 0; column < settings_.size() && column + 1 < row.cells.size();
       ++column) {
    const std::string following = plain(row.cells[column + 1]);
    if (settings_[column] != nullptr && !following.empty() &&
        (following.find_first_of("0123456789([") == 0 || following == "scalar")) {
      return true;
    }
  }
  return false;
}

Labels Table::labels_of(const Row& row) const {
  if (tool_ == nullptr) {
    return {cell(row, "id"), ""};
  }
  return tool_->labels([&](std::string_view heading) { return cell(row, heading); });
}

Launch Table::launch_of(const Row& row) const {
  require_utf8("the operator's name", row.labels.op);
  require_utf8("the duration", row.labels.measured_us);
  return tool_->launch([&](std::string_view heading) {
    std::string text = cell(row, heading);
    require_utf8(heading, text);
    return text;
  });
}

std::string Table::cell(const Row& row, std::string_view heading) const {
  const auto column = static_cast<std::size_t>(
      std::find(headings_.begin(), headings_.end(), heading) - headings_.begin());
  return column < std::min(headings_.size(), row.cells.size()) ? row.cells[column] : "";
}

std::vector<Request> read_requests(std::istream& stream, const Settings& defaults) {
  Table table(stream);
  std::vector<Request> requests;
  while (const std::optional<Row> row = table.next()) {
    requests.push_back(table.request(*row, defaults));
  }
  return requests;
}

}  // namespace cli
