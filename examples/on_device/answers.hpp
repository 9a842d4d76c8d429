#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "questions.hpp"
#include "runtime.hpp"

// Puts the open questions to the chip, and prints its answers beside what we assume.

namespace on_device {

/// More than one, so that no input counts as a scalar.
inline constexpr std::int64_t question_elems = 64;

inline std::vector<std::uint8_t> repeated(const char* number, DType dtype) {
  std::int64_t bits = std::strtoll(number, nullptr, 0);
  const float real = std::strtof(number, nullptr);
  if (dtype == f32) {
    std::memcpy(&bits, &real, sizeof real);
  } else if (dtype == f16) {
    bits = aclFloatToFloat16(real);
  }
  std::vector<std::uint8_t> bytes(question_elems * size_of(dtype));
  for (std::size_t at = 0; at < bytes.size(); at += size_of(dtype)) {
    std::memcpy(&bytes[at], &bits, size_of(dtype));
  }
  return bytes;
}

inline std::string float_text(float real) {
  char text[32];
  std::snprintf(text, sizeof text, "%.9g", real);
  return std::isnan(real) ? "nan" : text;
}

inline std::string element_text(const std::uint8_t* element, DType dtype) {
  std::int64_t bits = 0;
  std::memcpy(&bits, element, size_of(dtype));
  if (dtype == f32) {
    float real = 0;
    std::memcpy(&real, element, sizeof real);
    return float_text(real);
  }
  if (dtype == f16) {
    return float_text(aclFloat16ToFloat(static_cast<aclFloat16>(bits)));
  }
  if (dtype == i32) {
    return std::to_string(static_cast<std::int32_t>(bits));
  }
  if (dtype == i8) {
    return std::to_string(static_cast<std::int8_t>(bits));
  }
  if (dtype == i64 || dtype == truth || dtype == DType::uint8) {
    return std::to_string(bits);
  }
  char text[8];
  std::snprintf(text, sizeof text, "0x%02X", *element);
  return text;
}

/// The kernel that computes a question's expression, and the output that has it.
struct Source {
  const Probe& probe;
  std::size_t output;
};

inline Source source_of(const Question& question) {
  for (const Probe& probe : probes) {
    for (std::size_t output = 0; output < probe.outputs.size(); ++output) {
      if (probe.inputs[0] == question.type &&
          std::strcmp(probe.expressions[output], question.expression) == 0) {
        return {probe, output};
      }
    }
  }
  throw std::logic_error(std::string("no kernel computes ") + question.expression);
}

/// The first element of the output, or "FAIL" and the cause.
inline std::string answer_to(const Question& question, Launch launch,
                             const brctile::SocSpec& chip) try {
  const auto [probe, output] = source_of(question);
  brctile::Problem problem;
  Tensors tensors{};
  std::vector<Handle> inputs;
  for (const DType dtype : probe.inputs) {
    const std::size_t i = inputs.size();
    const bool is_scalar = probe.kernel == Kernel::functions_float && i == 1;
    problem.inputs.push_back({{is_scalar ? 1 : question_elems}, dtype});
    inputs.push_back(
        to_device(repeated(i < question.inputs.size() ? question.inputs[i] : "0", dtype)));
    tensors.inputs[i] = static_cast<std::uint8_t*>(inputs[i].get());
  }
  std::vector<Handle> outputs;
  for (const DType dtype : probe.outputs) {
    const std::size_t i = outputs.size();
    problem.outputs.push_back(dtype);
    outputs.push_back(
        to_device(std::vector<std::uint8_t>(question_elems * size_of(dtype), unwritten)));
    tensors.outputs[i] = static_cast<std::uint8_t*>(outputs[i].get());
  }
  const brctile::Result<brctile::Plan> plan = probe.make_plan(problem, chip);
  require_ok(plan.error());
  const Handle stream = new_stream();
  require_ok(launch(probe.kernel, *plan, tensors, stream.get()));
  require(aclrtSynchronizeStream(stream.get()), "aclrtSynchronizeStream");
  std::vector<std::uint8_t> element(size_of(probe.outputs[output]));
  to_host(element, outputs[output]);
  return element_text(element.data(), probe.outputs[output]);
} catch (const std::runtime_error& error) {
  return failure_cell(error.what());
}

inline bool is_allowed(const std::string& answer, const std::string& assumed) {
  std::string allowed = " " + assumed + " ";
  if (assumed[0] == '~') {
    const float middle = std::strtof(&assumed[1], nullptr);
    for (const float limit : {-HUGE_VALF, middle, HUGE_VALF}) {
      allowed += float_text(std::nextafter(middle, limit)) + " ";
    }
  }
  return allowed.find(" " + answer + " ") != std::string::npos;
}

/// Prints the row at once, because a fault on the chip may end the program.
inline bool answer(const Topic& topic, const Question& question, const brctile::SocSpec& chip) {
  std::printf("| %s | `%s` | %s x = %s", topic.name, question.expression, name_of(question.type),
              question.inputs[0]);
  if (question.inputs.size() > 1) {
    std::printf(", y = %s", question.inputs[1]);
  }
  std::printf(" | %s |", question.assumed);
  std::fflush(stdout);
  bool holds = true;
  for (const Launch launch : {calls::launch, launch_with_loops()}) {
    const std::string given = launch == nullptr ? "-" : answer_to(question, launch, chip);
    std::printf(" %s |", given.c_str());
    holds = holds && (launch == nullptr || is_allowed(given, question.assumed));
  }
  const bool is_open = std::strpbrk(question.assumed, " ~") != nullptr;
  std::printf(" %s |\n", !holds ? "DIFFERS" : is_open ? "settled" : "as assumed");
  return holds;
}

inline bool answer_all(const brctile::SocSpec& chip) {
  std::puts("\n| Question | Expression | Inputs | We assume | Calls | Register loops | Result |");
  std::puts("| --- | --- | --- | --- | --- | --- | --- |");
  const Chips other = chip.arch == brctile::Arch::dav_3510 ? Chips::only_2201 : Chips::only_3510;
  std::string findings;
  for (const Topic& topic : topics) {
    bool holds = true;
    for (const Question& question : topic.questions) {
      if (question.chips != other) {
        holds = answer(topic, question, chip) && holds;
      }
    }
    if (!holds) {
      findings += std::string("\n- ") + topic.name + ": on this chip, " + topic.if_wrong + ".";
    }
  }
  std::printf("\n%s%s\n", findings.empty() ? "No answer differs." : "Some answers differ.\n",
              findings.c_str());
  std::puts(
      "\nPlease report all of this output, also if nothing differs. In a row that says "
      "\"settled\", "
      "we allow several values, because we do not know which one a chip gives.");
  return findings.empty();
}

}  // namespace on_device
