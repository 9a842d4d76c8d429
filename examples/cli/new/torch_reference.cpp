#include "torch_reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cli {
namespace {

using Lines = std::vector<std::string>;

/// From the caller's tensors to operands that all have the broadcast shape.
Lines operand_lines(const Project& project, const FormulaText& text) {
  Lines cuts;
  Lines lookups;
  Lines operands;
  Lines placed;
  for (const Tensor& input : project.inputs) {
    const char* name = input.name.c_str();
    if (input.is_table) {
      lookups.push_back(fmt::format("{0} = looked_up({0}, {1})", name, text.lookups.at(name)));
    }
    if (input.parts() == 2) {
      cuts.push_back(fmt::format("{}, {} = {}", input.part_name(0), input.part_name(1),
                                 input.kind == Tensor::halves
                                     ? fmt::format("{}.tensor_split(2, -1)", name)
                                     : fmt::format("{0}[..., 0::2], {0}[..., 1::2]", name)));
    }
    for (int part = 0; part < input.parts(); ++part) {
      operands.push_back(input.part_name(part));
    }
    const int first_axis = std::max(input.first_axis, 0) - (input.is_table ? 1 : 0);
    placed.push_back(first_axis == 0
                         ? fmt::format("{}.dim()", name)
                         : fmt::format("{}.dim() {} {}", name, first_axis < 0 ? '-' : '+',
                                       std::abs(first_axis)));
  }
  Lines lines;
  for (const Tensor& input : project.inputs) {
    if (input.first_axis >= 0) {
      lines.push_back(fmt::format("{0} = from_axis({0}, {1}, [{2}])", input.name, input.first_axis,
                                  fmt::join(placed, ", ")));
    }
  }
  lines.insert(lines.end(), lookups.begin(), lookups.end());
  lines.insert(lines.end(), cuts.begin(), cuts.end());
  if (operands.size() > 1) {
    lines.push_back(fmt::format("{0} = torch.broadcast_tensors({0})", fmt::join(operands, ", ")));
  }
  for (const Index& index : project.indices) {
    if (text.used.count(index.name) != 0) {
      lines.push_back(fmt::format("{} = positions({}, {})", index.name, operands[0], index.axis));
    }
  }
  return lines;
}

std::string returned(const Project& project, const FormulaText& text) {
  Lines results;
  for (const Term& result : text.results) {
    results.push_back(result.in_torch);
  }
  const Tensor& output = project.outputs[0];
  std::string all = fmt::format("{}", fmt::join(results, ", "));
  if (output.parts() == 2) {
    all = output.kind == Tensor::halves ? "torch.cat([" + all + "], -1)"
                                        : "torch.stack([" + all + "], -1).flatten(-2)";
  }
  return output.is_table ? fmt::format("written({}, {}, {})", output.name, output.index, all) : all;
}

}  // namespace

std::string torch_reference(const Project& project, const FormulaText& text) {
  Lines lines = operand_lines(project, text);
  for (const Local& local : text.locals) {
    lines.push_back(local.name + " = " + local.term.in_torch);
  }
  lines.push_back("return " + returned(project, text));
  return fmt::format("{}", fmt::join(lines, "\n    "));
}

}  // namespace cli
