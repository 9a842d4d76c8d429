// Tables as CANN's tools and Chinese Excel write them.

#include <algorithm>
#include <iostream>

#include "../support/command.hpp"

using test::contains;

namespace {

const std::string profile =
    "Name,Type,Duration(us),Block Dim,Input Shapes,Input Data Types,Output Shapes,Output Data "
    "Types\n"
    R"(sum,Add,2.5,8,"""1,512;512""",FLOAT;FLOAT,"""1,512""",FLOAT
product,MatMul,9,20,"""8,4;4,2""",FLOAT;FLOAT,"""8,2""",FLOAT
mask,Greater,N/A,N/A,"""4096;""",DT_BF16;DT_BF16,"""4096""",BOOL
broken,Mul,1,1
bias,BiasAdd,1,1,"""3,16,5,16;16""",FLOAT16;FLOAT16,"""3,16,5,16""",FLOAT16
clip,ClipByValue,1,1,"""7;;""",INT32;DT_UNDEFINED;INT32,"""7""",INT32
choice,Select,1,1,"""32;32,192;32,192""",BOOL;FLOAT;FLOAT,"""32,192""",FLOAT
outer,Ger,1,1,"""3;5""",FLOAT;FLOAT,"""3,5""",FLOAT
)";

std::vector<test::Record> planned(const std::string& table, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"batch", "-"});
  return test::records_of(test::command(options, table).out);
}

std::string first_id(const std::string& row, std::vector<std::string> options = {}) {
  const test::Record record = planned("id,inputs\n" + row + "\n", std::move(options)).at(0);
  return record.at("id") + " " + record.at("output");
}

}  // namespace

TEST_CASE("A profiler's table is read as it is", "[tool_tables]") {
  const test::Ran ran = test::command({"batch", "-"}, profile);
  const std::vector<test::Record> rows = test::records_of(ran.out);
  REQUIRE(rows.size() == 7);
  CHECK(contains(ran.errors, "1 rows of other operators"));
  CHECK(contains(ran.out, "block_tail\top\tmeasured_cores\tmeasured_us\tmeasured_gb_per_s\n"));
  CHECK(rows[0].at("output") == "1x512");
  CHECK(rows[0].at("measured_cores") == "8");
  CHECK(rows[0].at("measured_gb_per_s") == "2.5");  // 3 * 2048 B in 2.5 us
  CHECK(rows[1].at("loads") == "copy;scalar");
  CHECK(rows[1].at("measured_us").empty());
  CHECK(rows[2].at("error") == "line 5: 4 cells under 8 headings");
  CHECK(rows[3].at("strides") == "1280x80x1;0x1x0");
  CHECK(rows[4].at("strides") == "1;0");
  CHECK(rows[5].at("strides") == "1x0;192x1;192x1");
  CHECK(rows[6].at("strides") == "1x0;0x1");
  const std::string decimal_comma = R"(late,Add,"2,5",8,4;4,FLOAT;FLOAT,4,FLOAT)";
  CHECK(contains(test::command({"batch", "-"}, profile + decimal_comma).errors,
                 "line 10: the duration"));
  CHECK(planned(profile, {"--op", "bias_add,ADD"}).size() == 2);
}

TEST_CASE("An operator test table is read as it is", "[tool_tables]") {
  const auto rows =
      planned(R"csv(testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes
a,add,"((7166, 20), (7166, 1))","('bfloat16', 'float32')","((7166, 20),)","('float32',)"
b,clip_by_value,"((1, 512), None, ())","('float16',)",ELEWISE,"('float16',)"
c,mul,"((4,), (3, 1))","('int8',)","(3, 4)",int8
d,mul,"((4,), (3, 1)","('int8',)",ELEWISE,int8
)csv");
  REQUIRE(rows.size() == 4);
  CHECK((rows[0].at("id") == "a" && rows[0].at("op") == "add" && rows[0].at("dims") == "7166x20"));
  CHECK(rows[1].at("strides") == "1;0");
  CHECK(rows[2].at("output") == "3x4");
  CHECK(contains(rows[3].at("error"), "lacks a closing bracket"));
}

TEST_CASE("GBK and Latin-1 are told apart", "[tool_tables]") {
  const std::string bias_add = "\xC6\xAB\xD6\xC3\xBC\xD3\xB7\xA8";
  CHECK(first_id(bias_add + ",4\xA1\xC1"
                            "8") == "偏置加法 4x8");
  CHECK(first_id("a,4\xA1\xC1"
                 "8") == "a 4x8");
  CHECK(first_id("偏置加法,4×8") == "偏置加法 4x8");
  CHECK(first_id("pr\xE9"
                 "cis,4\xD7"
                 "8") == "précis 4x8");
  CHECK(first_id("Gr\xF6\xDF"
                 "e,4") == "Größe 4");
  CHECK(first_id("\xC6\xAB,4", {"--encoding", "latin-1"}) == "Æ« 4");
  CHECK(first_id("\x81\x40,4", {"--encoding", "gbk"}) == "丂 4");
  const test::Ran cut = test::command({"batch", "-", "--encoding=gbk"}, "id,inputs\n\xC6,4\n");
  CHECK((cut.status == 2 && contains(cut.errors, "line 2: the text is not valid GBK")));
}

TEST_CASE("A quote that swallows rows gets a warning", "[tool_tables]") {
  CHECK(contains(test::command({"batch", "-"}, "id,inputs\nx,2\n\"a,4\nb,5\nc\",6\n").errors,
                 "line 3: a quote stays open until line 5"));
  CHECK(test::command({"batch", "-"}, "inputs,note\n4,\"two\nlines\"\n").errors.empty());
}

TEST_CASE("Real tables of CANN's tools load", "[real_tool_tables]") {
  const auto real = [](const std::string& name) {
    return test::read_file(BRCTILE_DATA_DIR "/files/" + name);
  };
  if (real("kernel_details_llm_910b.csv").empty()) {
    std::cout << "skipped: files is not in BRCTILE_DATA_DIR\n";
    return;
  }
  const auto planned_rows = [](const std::vector<test::Record>& rows) {
    return std::count_if(rows.begin(), rows.end(),
                         [](const test::Record& row) { return row.at("status") == "ok"; });
  };
  // The recorded output shape is passed to the planner, which checks it.
  CHECK(planned_rows(planned(real("kernel_details_llm_910b.csv"),
                             {"--op", "Add,Mul,Sub,Greater,Equal,NotEqual"})) == 715);
  const auto tests = planned(real("ttk_kernel_add_st.csv"));
  CHECK((tests.size() > 50 && planned_rows(tests) == static_cast<std::ptrdiff_t>(tests.size())));
  const auto fixture =
      planned(real("op_summary_fixture.csv"), {"--op", "FlashAttentionScore,NonZero"});
  CHECK(fixture.size() == 7);
  CHECK(contains(fixture[3].at("error"), "cells under"));
}
