#include "operators.hpp"

#include <algorithm>

#include "../text.hpp"

namespace cli {
namespace {

constexpr std::string_view broadcast_operators =
    "adamapplyone adamapplyonewithdecay adamapplyonewithdecayassign add addcdiv addcmul addr "
    "addv2 atan2 axpy axpyv2 biasadd binarycrossentropygrad bitwiseand bitwiseor bitwisexor "
    "clipbyvalue clipbyvaluev2 complex div divnonan equal floordiv floormod fusedmuladd "
    "fusedmuladdadd gcd gelugrad gelugradv2 ger greater greaterequal isclose kldivlossgrad "
    "kldivtargetlossgrad l1lossgrad lambapplyoptimizerassign lambapplyweightassign lambnextmv "
    "lambnextmvwithdecay lambnextright lambupdatewithlr lambupdatewithlrv2 leakyrelugrad lerp "
    "less lessequal logaddexp logicaland logicalor logsigmoidgrad maskedfill maximum minimum "
    "mod mselossgrad mul mulnonan notequal pow prelu prelugradupdate realdiv relu6grad relugrad "
    "rightshift select selectv2 sigmoidcrossentropywithlogitsgradv2 "
    "sigmoidcrossentropywithlogitsv2 smoothl1lossgradv2 softplusgrad squareddifference sub "
    "thresholdgradv2d truncatediv truncatemod";

std::string folded(std::string_view op) {
  std::string name = plain_name(op);
  name.erase(std::remove(name.begin(), name.end(), '_'), name.end());
  return name;
}

}  // namespace

bool is_wanted(std::string_view op, const std::vector<std::string>& chosen) {
  static const std::vector<std::string_view> known = split(broadcast_operators, ' ');
  const std::string name = folded(op);
  return chosen.empty() ? std::count(known.begin(), known.end(), name) != 0
                        : std::any_of(chosen.begin(), chosen.end(), [&](const std::string& each) {
                            return folded(each) == name;
                          });
}

std::vector<int> align_inputs(std::string_view op, Launch& launch) {
  const std::string name = folded(op);
  std::vector<brctile::Shape>& inputs = launch.inputs;
  std::vector<int> axes(inputs.size(), -1);
  if (inputs.size() < 2) {
    return axes;
  }
  // A vector for each channel goes on axis 1 if it fits there.
  if ((name == "biasadd" || name == "prelu") && inputs[1].size() == 1 && inputs[0].size() > 2 &&
      inputs[0][1] == inputs[1][0]) {
    axes[1] = 1;
  }
  if (name == "ger" && inputs[0].size() == 1) {  // A column times a row.
    inputs[0].push_back(1);
  }
  if (name == "select" && !inputs[0].empty() && inputs[0].size() < inputs[1].size()) {
    axes[0] = 0;
  }
  return axes;
}

}  // namespace cli
