#include "operators.hpp"

#include <algorithm>
#include <brctile/brctile.hpp>
#include <brctile/formula.hpp>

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
    "rightshift rotarymul rotarypositionembedding select selectv2 "
    "sigmoidcrossentropywithlogitsgradv2 "
    "sigmoidcrossentropywithlogitsv2 smoothl1lossgradv2 softplusgrad squareddifference sub swiglu "
    "thresholdgradv2d truncatediv truncatemod";

/// An API's name, such as aclnnInplaceAdd or torch.add, gives that of its operator.
std::string folded(std::string_view op) {
  std::string name = plain_name(op);
  name.erase(std::remove(name.begin(), name.end(), '_'), name.end());
  std::string_view rest = name;
  for (const std::string_view prefix :
       {"aclnninplace", "aclnn", "torchnpu.npu", "torch.", "ops.aten.", "nn.functional."}) {
    remove_prefix(rest, prefix);
  }
  return std::string(rest);
}

/// As in CANN's BiasAdd, the tensor's format decides, and else the attribute, which is NHWC by
/// default. A profile has no attributes.
bool has_channels_last(const Launch& launch) {
  const std::string_view format =
      std::string_view(launch.format).substr(launch.format.rfind('_') + 1);
  if (format == "nchw" || format == "ncdhw" || format == "nhwc" || format == "ndhwc") {
    return format.back() == 'c';
  }
  return !launch.attributes.empty() && launch.attributes.find("nchw") == std::string::npos &&
         launch.attributes.find("ncdhw") == std::string::npos;
}

/// Whether `vector` has a value for each channel of `x`, if those lie on axis 1.
bool fits_axis_1(const brctile::Shape& x, const brctile::Shape& vector) {
  return !vector.empty() && vector.size() + 1 < x.size() && vector[0] == x[1];
}

/// Makes a vector into a column.
void stand_up(Launch& launch, std::size_t input) {
  if (launch.inputs[input].size() == 1) {
    launch.inputs[input].push_back(1);
    if (input < launch.in_strides.size() && !launch.in_strides[input].empty()) {
      launch.in_strides[input].push_back(1);
    }
  }
}

constexpr brctile::Value swiglu(brctile::Halves x) { return silu(x[0]) * x[1]; }

template <class Parts>
constexpr Parts rotary(Parts x, Parts cosine, Parts sine) {
  return {x[0] * cosine[0] - x[1] * sine[0], x[1] * cosine[1] + x[0] * sine[1]};
}

template <auto Formula>
brctile::Result<brctile::Plan> plan_with(const brctile::Problem& problem,
                                         const brctile::SocSpec& soc,
                                         const brctile::Options& options) {
  return brctile::make_plan<Formula>(problem, soc, options);
}

/// The value of the attribute whose name ends with `name`, such as `rotary_mode` for "mode", or "".
std::string attribute_of(const Launch& launch, const std::string& name) {
  std::string text = launch.attributes;
  const auto is_quote = [](char letter) { return letter == '\'' || letter == '"'; };
  text.erase(std::remove_if(text.begin(), text.end(), is_quote), text.end());
  const std::string key = name + ":";
  const std::size_t found = text.find(key);
  if (found == std::string::npos) {
    return "";
  }
  text.erase(0, found + key.size());
  return std::string(trim(text.substr(0, text.find_first_of(",}"))));
}

}  // namespace

Planner planner_for(std::string_view op, const Launch& launch) {
  const std::string name = folded(op);
  if (name == "swiglu") {
    const std::string axis = attribute_of(launch, "dim");
    const int rank = launch.inputs.empty() ? 0 : launch.inputs[0].size();
    if (!axis.empty() && axis != "-1" && axis != std::to_string(rank - 1)) {
      throw BadInput("SwiGlu on the axis " + quote(axis) + " has no plan; expected the last axis");
    }
    return plan_with<swiglu>;
  }
  if (name != "rotarymul" && name != "rotarypositionembedding") {
    return nullptr;
  }
  const std::string mode = attribute_of(launch, "mode");
  if (mode.empty() || mode == "0" || mode == "half") {
    return plan_with<rotary<brctile::Halves>>;
  }
  if (mode == "1" || mode == "interleave") {
    return plan_with<rotary<brctile::Pairs>>;
  }
  throw BadInput("the rotary mode " + quote(mode) +
                 " has no plan; expected 0 for halves or 1 for pairs");
}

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
  if (name == "biasadd" && inputs[1].size() == 1 && fits_axis_1(inputs[0], inputs[1])) {
    axes[1] = has_channels_last(launch) && inputs[0].back() == inputs[1][0] ? -1 : 1;
  }
  // PRelu takes x and the weight, and its gradient takes dy before them.
  if (name == "prelu" || name == "prelugradupdate") {
    axes.back() = fits_axis_1(inputs[0], inputs.back()) ? 1 : -1;
  }
  // A column times a row. Addr has a matrix before them, which may be absent, and then two scalars.
  if (name == "ger" || name == "addr") {
    stand_up(launch, inputs.size() % 2);
  }
  if (name == "select" && !inputs[0].empty() && inputs[0].size() < inputs[1].size()) {
    axes[0] = 0;
  }
  return axes;
}

}  // namespace cli
