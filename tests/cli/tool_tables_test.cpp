// Tables as CANN's tools and Chinese Excel write them.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "../support/command.hpp"
#include "text.hpp"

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
  CHECK(contains(ran.out, "block_tail\top\tmeasured_cores\tmeasured_us\tmeasured_gb_per_s\t"));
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
  CHECK(rows[0].at("id") == "a");
  CHECK(rows[0].at("op") == "add");
  CHECK(rows[0].at("dims") == "7166x20");
  CHECK(rows[1].at("strides") == "1;0");
  CHECK(rows[2].at("output") == "3x4");
  CHECK(contains(rows[3].at("error"), "lacks a closing bracket"));
}

TEST_CASE("An older operator test table is read too", "[tool_tables]") {
  const auto rows = planned(
      R"csv(op_name,testcase_name,dyn_inputs,stc_inputs,stc_input_dtypes,dyn_input_dtypes,stc_outputs,output_dtypes
add,a,"((-1, -1), (-1,))","((6, 20), (20,))","('int8', 'int8')",,"((6, 20),)","('int8',)"
less,b,"[[-1], []]","[[9], []]",,['float16'],[[9]],['bool']
)csv");
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].at("id") == "a");
  CHECK(rows[0].at("strides") == "20x1;0x1");
  CHECK(rows[1].at("op") == "less");
  CHECK(rows[1].at("loads") == "copy;scalar");
}

TEST_CASE("A test table for aclnn or PyTorch says which tensors are outputs", "[tool_tables]") {
  const std::string table =
      R"csv(testcase_name,api_name,tensor_view_shapes,tensor_dtypes,tensor_view_strides,output_tensor_indexes
a,aclnnAdd,"((6, 1), (20,), (6, 20))","('float16',)",,"(-1,)"
b,aclnnInplaceMul,"((6, 20), None, (20,))","('float32', None, 'int8')",(),"(0,)"
c,torch.sub,"((6, 20), (6, 20))","('float32', 'float32')","((32, 1), None)",
d,aclnnAdd,"((6,), (6,), (6,))","('float16',)","(None, None, (2,))","(2,)"
e,aclnnMatmul,"((6, 2), (2, 5), (6, 5))","('float16',)",,"(2,)"
)csv";
  const auto rows = planned(table);
  REQUIRE(rows.size() == 4);
  CHECK(rows[0].at("op") == "aclnnAdd");
  CHECK(rows[0].at("strides") == "1x0;0x1");
  CHECK(rows[1].at("strides") == "20x1;0x1");
  CHECK(rows[2].at("strides") == "32x1;20x1");
  CHECK(planned(table, {"--verify"})[3].at("gm_bursts") == "8");  // Two loads, and six elements.
  CHECK(planned(table, {"--op", "Mul"}).size() == 1);
}

TEST_CASE("BiasAdd follows the recorded format", "[tool_tables]") {
  const std::string on_axis_1 = "1280x80x1;0x1x0";
  const std::string on_last_axis = "16x1;0x1";
  const auto in_profile = [](const std::string& formats) {
    return planned(
               "Type,Input Shapes,Input Data Types,Input Formats\n"
               "BiasAdd,\"2,16,5,16;16\",FLOAT;FLOAT," +
               formats)
        .at(0)
        .at("strides");
  };
  CHECK(in_profile("NHWC;ND") == on_last_axis);
  CHECK(in_profile("FORMAT_NHWC;FORMAT_ND") == on_last_axis);
  CHECK(in_profile("NCHW;ND") == on_axis_1);
  CHECK(in_profile("ND;ND") == on_axis_1);
  const auto in_tests = [](const std::string& format_and_attributes) {
    return planned(
               "op_name,input_shapes,input_dtypes,input_formats,attributes\n"
               "bias_add,\"[[2, 16, 5, 16], [16]]\",['float16']," +
               format_and_attributes)
        .at(0)
        .at("strides");
  };
  CHECK(in_tests("['NHWC'],{'data_format': 'NCHW'}") == on_last_axis);
  CHECK(in_tests("['ND'],{'data_format': 'NCHW'}") == on_axis_1);
  CHECK(in_tests("['ND'],{'data_format': 'NHWC'}") == on_last_axis);
  CHECK(in_tests("['ND'],{}") == on_last_axis);
}

TEST_CASE("Recorded shapes are aligned as each operator aligns them", "[tool_tables]") {
  const auto strides = [](const std::string& op, const std::string& inputs,
                          const std::string& output) {
    std::string dtypes = "FLOAT";
    for (auto count = std::count(inputs.begin(), inputs.end(), ';'); count > 0; --count) {
      dtypes += ";FLOAT";
    }
    const test::Record row = planned("Type,Input Shapes,Input Data Types,Output Shapes\n" + op +
                                     ",\"" + inputs + "\"," + dtypes + ",\"" + output + "\"")
                                 .at(0);
    return row.at("status") == "ok" ? row.at("strides") : "error";
  };
  CHECK(strides("PReluGradUpdate", "2,4,4;2,4,4;4", "2,4,4") == "16x4x1;16x4x1;0x1x0");
  CHECK(strides("PReluGradUpdate", "2,4,4;2,4,4;4,4", "2,4,4") == "16x1;16x1;0x1");
  CHECK(strides("Addr", "5,5;5;5;1;1", "5,5") == "5x1;1x0;0x1;0x0;0x0");
  CHECK(strides("Addr", "3;5;1;1", "3,5") == "1x0;0x1;0x0;0x0");
  // A flat tensor with as many elements as the output is dense.
  CHECK(strides("Mul", "72;72", "2,6,6") == "1;1");
  CHECK(strides("Mul", "72;", "2,6,6") == "1;0");
  CHECK(strides("Mul", "2,6,6;6", "72") == "6x1;0x1");
  CHECK(strides("Mul", "70;70", "2,6,6") == "error");
  CHECK(strides("Mul", "3,4;4,3", "3,4") == "error");
}

TEST_CASE("SwiGlu and rotary embeddings are planned with their parts", "[tool_tables]") {
  const auto rows = planned(
      "Type,Duration(us),Input Shapes,Input Data Types,Output Shapes,Output Data Types\n"
      "SwiGlu,1,\"8,1000\",DT_BF16,\"8,500\",DT_BF16\n"
      "RotaryPositionEmbedding,1,\"5,4,100;5,1,100;5,1,100\",FLOAT;FLOAT;FLOAT,\"5,4,100\",FLOAT\n",
      {"--verify"});
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].at("output") == "8x500");
  CHECK(rows[0].at("strides") == "1000x1;1000x1");
  CHECK(rows[0].at("measured_gb_per_s") == "24.0");  // (8000 + 4000) * 2 B in 1 us
  CHECK(rows[0].at("verified") == "pass");
  CHECK(rows[1].at("output") == "5x4x100");
  CHECK(rows[1].at("dims") == "5x4x50");
  CHECK(rows[1].at("measured_gb_per_s") == "20.0");  // (2000 + 500 + 500 + 2000) * 4 B
  CHECK(rows[1].at("verified") == "pass");
  const auto with_mode = [](const std::string& mode) {
    return planned(
               "op_name,input_shapes,input_dtypes,attributes\n"
               "rotary_position_embedding,\"[[4, 8], [8], [8]]\",['float16'],{'mode': " +
               mode + "}")
        .at(0);
  };
  CHECK(with_mode("0").at("strides") == "8x1;8x1;0x1;0x1;0x1;0x1");
  CHECK(with_mode("1").at("strides") == "8x2;8x2;0x2;0x2;0x2;0x2");
  CHECK(contains(with_mode("2").at("error"), "the rotary mode '2' has no plan"));
  const auto on_axis = [](const std::string& axis) {
    return planned(
               "api_name,tensor_view_shapes,tensor_dtypes,attributes\n"
               "torch_npu.npu_swiglu,\"[[4, 8]]\",['float16'],{'dim': " +
               axis + "}")
        .at(0);
  };
  CHECK(on_axis("1").at("output") == "4x4");
  CHECK(contains(on_axis("0").at("error"), "SwiGlu on the axis '0' has no plan"));
}

TEST_CASE("A tool's file that cannot be planned is named, with the one to pass", "[tool_tables]") {
  const std::string atk = R"([{"id": 0, "aclnn_name": "Add", "inputs": [{"shape": [4]}]})";
  const std::array<std::string, 3> files[] = {
      {"Name,Type,Accelerator Core,Duration(us),Wait Time(us),Block Dim\nConv,N/A,N/A,3,0,0\n",
       "has no shapes", "Level1"},
      {"Op Name,Task Type,Task Duration(us),Task Wait Time(us)\n", "has no shapes",
       "--task-time=l1"},
      {"Name,Input Shapes,Call Stack,Host Self Duration(us)\naten::add,4;4,,1\n",
       "operator_details.csv", "kernel_details.csv"},
      {"OP Type,Core Type,Count,Total Time(us)\n", "op_statistic.csv", "kernel_details.csv"},
      {"Op Name,Op Type,Task Duration(us),Block Dim,Device Id,Pid,Current Freq,Rated Freq\n",
       "OpBasicInfo.csv", "--task-time=l1"},
      {atk + "]", "ATK", "ttk_*.csv"},
      {atk + std::string(2 << 20, ' ') + "]", "ATK", "ttk_*.csv"},
      {"[\n {\n  \"case_name\": \"a\",\n  \"op\": \"Add\",\n  \"input_desc\": []\n }\n]\n",
       "msopst", "ttk_*.csv"},
      {R"({"shapes": [4, 4]})", "JSON", "'inputs' column"}};
  for (const auto& file : files) {
    const test::Ran ran = test::command({"batch", "-"}, file[0]);
    CAPTURE(ran.errors);
    CHECK(ran.status == 2);
    CHECK(contains(ran.errors, file[1]));
    CHECK(contains(ran.errors, file[2]));
  }
}

TEST_CASE("Without an encoding, the cells that are only echoed or ignored keep their bytes",
          "[tool_tables]") {
  // The second bytes of the last three GBK characters are a backslash, a bar and a no-break space.
  for (const std::string id :
       {"\xC6\xAB\xD6\xC3", "caf\xE9", "\x95\x5C", "\x96\x7C", "\xB0\xA0", "偏置"}) {
    CHECK(first_id(id + ",4x8") == id + " 4x8");
    CHECK(first_id("\"" + id + "\",4x8") == id + " 4x8");
    const std::string title_and_note = fmt::format("{0}\nid,inputs,{0}ID\na,4x8,{0}\n", id);
    CHECK(planned(title_and_note).at(0).at("output") == "4x8");
    const test::Record row =
        planned("Name,Type,Input Shapes,Input Data Types\n" + id + ",Add,4;4,FLOAT;FLOAT\n").at(0);
    CHECK(row.at("id") + " " + row.at("output") == id + " 4");
  }
  CHECK(first_id("\"=\xC6\xAB\tb\x1B\",4") == "'=\xC6\xAB b 4");
}

TEST_CASE("A cell that is read and is not UTF-8 gets an error that names --encoding",
          "[tool_tables]") {
  const std::string advice =
      " is not UTF-8; name the file's encoding, as in --encoding gbk or --encoding latin-1";
  const auto rows = planned("id,inputs\na,4\241\3018\nb,4x8\n");
  CHECK(rows.at(0).at("error") == "line 2: inputs" + advice);
  CHECK(rows.at(1).at("output") == "4x8");
  const std::string header = "Type,Input Shapes,Input Data Types\n";
  CHECK(planned(header + "Add,4;4,FLOAT\243\273FLOAT\n").at(0).at("error") ==
        "line 2: input_data_types" + advice);
  CHECK(planned(header + "Add\240,4;4,FLOAT;FLOAT\n").at(0).at("error") ==
        "line 2: the operator's name" + advice);
  CHECK(contains(test::command({"batch", "-"}, "inputs,dtype\240\n4,int8\n").errors,
                 "line 1: a heading" + advice));
  CHECK(contains(test::command({"batch", "-"}, "inputs\240\n4\n").errors, "line 1" + advice));
}

TEST_CASE("JSON and HTML are UTF-8, whatever bytes they quote", "[tool_tables]") {
  CHECK(cli::json_string("\x95\x5C") == "\"\uFFFD\\\\\"");
  CHECK(cli::html_text("\xE9<") == "\uFFFD&#60;");
}

TEST_CASE("The option --encoding converts a table, such as one in GBK", "[tool_tables]") {
  CHECK(first_id("\xC6\xAB\xD6\xC3,4\241\3018", {"--encoding", "gbk"}) == "偏置 4x8");
  CHECK(first_id("pr\351cis,4\3278", {"--encoding", "latin-1"}) == "précis 4x8");
  CHECK(first_id("偏置,4×8", {"--encoding", "auto"}) == "偏置 4x8");
  // Some of these characters lie across the end of a block that the reader takes.
  std::string in_gbk = "a";
  std::string in_utf8 = "a";
  for (int i = 0; i < 5000; ++i) {
    in_gbk += "\xC6\xAB";
    in_utf8 += "偏";
  }
  CHECK(first_id(in_gbk + ",4", {"--encoding", "gbk"}) == in_utf8 + " 4");
  CHECK(planned("\xEF\xBB\xBFid,inputs\n偏,4\n", {"--encoding", "gbk"}).at(0).at("id") == "偏");
  CHECK(first_id("\xC6\xAB,4", {"--encoding", "latin-1"}) == "Æ« 4");
  CHECK(first_id("\x81\x40,4", {"--encoding", "gbk"}) == "丂 4");
  const test::Ran cut = test::command({"batch", "-", "--encoding=gbk"}, "id,inputs\n\xC6,4\n");
  CHECK(cut.status == 2);
  CHECK(contains(cut.errors, "line 2: the text is not valid GBK"));
  CHECK(contains(test::command({"batch", "-", "--encoding=utf-8"}, "id,inputs\ncaf\xE9,4\n").errors,
                 "line 2: the text is not valid UTF-8"));
}

TEST_CASE("A quote that swallows rows of a tool's table ends the run", "[tool_tables]") {
  const test::Ran ran = test::command({"batch", "-"},
                                      "Name,Type,Input Shapes,Input Data "
                                      "Types\n\"a,Add,4;4,FLOAT;FLOAT\nb\",Add,4;4,FLOAT;FLOAT\n");
  CHECK(ran.status == 2);
  CHECK(contains(ran.errors, "line 2: a quote stays open until line 3"));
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
  CHECK(tests.size() > 50);
  CHECK(planned_rows(tests) == static_cast<std::ptrdiff_t>(tests.size()));
  CHECK(planned(real("kernel_details_flat_mul.csv")).at(0).at("output") == "8192x6x6");
  CHECK(contains(test::command({"batch", "-"}, real("kernel_details_level0.csv")).errors,
                 "has no shapes"));
  const auto fixture =
      planned(real("op_summary_fixture.csv"), {"--op", "FlashAttentionScore,NonZero"});
  CHECK(fixture.size() == 7);
  CHECK(contains(fixture[3].at("error"), "cells under"));
}
