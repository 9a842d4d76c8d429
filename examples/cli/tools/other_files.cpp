#include "other_files.hpp"

#include <fmt/format.h>

#include "../text.hpp"
#include "tool_table.hpp"

namespace cli {
namespace {

struct OtherFile {
  bool is_json;
  const char* marks[2];  ///< Headings or keys that it has, in lower case.
  const char* kind;
  std::string_view advice;
};

constexpr std::string_view pass_profile =
    "pass kernel_details.csv or op_summary*.csv from the same folder";
constexpr std::string_view pass_tests =
    "pass the operator's ttk_*.csv, or a table with an 'inputs' column";

/// The first row that matches counts.
constexpr OtherFile other_files[] = {
    {false,
     {"host self duration", "call stack"},
     "the profiler's operator_details.csv, which lists the framework's calls and has no types",
     pass_profile},
    {false,
     {"core type", "total time(us)"},
     "the profiler's op_statistic.csv, which has no shapes",
     pass_profile},
    {false,
     {"api name", "time(us)"},
     "the profiler's api_statistic.csv, which has no shapes",
     pass_profile},
    {false,
     {"kernel_name", "kernel_type"},
     "the profiler's task_time.csv, which has no shapes",
     pass_profile},
    {false,
     {"computing", "communication(not overlapped)"},
     "the profiler's step_trace_time.csv, which has no shapes",
     pass_profile},
    {false,
     {"duration(us)", "wait time(us)"},
     "a profile that has no shapes",
     how_to_record_shapes},
    {false,
     {"current freq", "rated freq"},
     "the OpBasicInfo.csv of msprof op, which has no shapes",
     how_to_record_shapes},
    {true, {"\"case_name\"", "\"input_desc\""}, "the JSON of msopst's test cases", pass_tests},
    {true, {"\"op\"", "\"input_desc\""}, "an operator's JSON description for msOpGen", pass_tests},
    {true, {"\"aclnn_name\"", "\"inputs\""}, "the JSON of ATK's test cases", pass_tests},
    {true, {"\"api_type\"", "\"inputs\""}, "the JSON of ATK's test cases", pass_tests},
    {true, {"\"ph\"", "\"pid\""}, "the profiler's timeline in JSON", pass_profile},
    {true,
     {"\":", "\":"},
     "JSON",
     "pass a table with an 'inputs' column, a kernel_details.csv or a ttk_*.csv"},
};

}  // namespace

void refuse_other_file(std::string_view start) {
  const std::string text = plain(start);
  const bool is_json = text.find_first_of("[{") == 0;
  for (const OtherFile& file : other_files) {
    if (file.is_json == is_json && text.find(file.marks[0]) != std::string::npos &&
        text.find(file.marks[1]) != std::string::npos) {
      throw BadInput(fmt::format("this is {}; {}", file.kind, file.advice));
    }
  }
}

}  // namespace cli
