// Runs brctile's kernels on a real chip, and prints two tables for a report. docs/on_device.md says
// how.

#include <algorithm>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "answers.hpp"
#include "cases.hpp"
#include "runtime.hpp"
#include "timing.hpp"

namespace on_device {
namespace {

std::string text_of(const Shape& numbers, const char* separator = "x") {
  std::string text;
  for (const std::int64_t number : numbers) {
    text += (text.empty() ? "" : separator) + std::to_string(number);
  }
  return text;
}

std::string name_of(const Case& tried) {
  std::string name = tried.tested->name;
  for (const Shape& shape : tried.shapes) {
    name += (&shape == tried.shapes.data() ? ": " : ", ") + text_of(shape);
  }
  return name + (tried.first_strides.empty() ? "" : ", from a view") +
         (tried.output_strides.empty() ? "" : ", into a view");
}

std::string loads_of(const brctile::Plan& plan) {
  std::string text;
  for (const brctile::Load load : std::set<brctile::Load>(plan.loads.begin(), plan.loads.end())) {
    text += std::string(text.empty() ? "" : ", ") + name_of(load);
  }
  return text + (plan.passes == 1 ? "" : ", in " + std::to_string(plan.passes) + " passes");
}

/// `shape` with the entries of a table on its first axis.
Shape as_table(Shape shape) {
  shape[0] = table_entries;
  return shape;
}

brctile::Plan plan_for(const Case& tried, brctile::SocSpec chip) {
  brctile::Problem problem;
  for (const Shape& shape : tried.shapes) {
    const int input = problem.inputs.size();
    problem.inputs.push_back(
        {shape, tried.tested->inputs[input], input == 0 ? tried.first_strides : Shape{}});
  }
  problem.outputs = {tried.tested->output};
  problem.output_strides = {tried.output_strides};
  if (tried.tested->per_row != nullptr) {
    problem.outputs.push_back(f32);
    problem.output_strides.push_back({});
  }
  if (tried.tested->writes_table) {
    problem.output_shape = as_table(tried.shapes[0]);
  }
  const bool in_ub = tried.setting == Setting::large_tiles_in_ub;
  brctile::Options options;
  options.policy = in_ub || tried.setting == Setting::large_tiles ? brctile::Policy::reference
                                                                  : brctile::Policy::balanced;
  options.force = in_ub ? brctile::Force::ub : brctile::Force::automatic;
  chip.cores = tried.setting == Setting::two_cores ? 2 : chip.cores;
  const brctile::Result<brctile::Plan> plan = tried.tested->make_plan(problem, chip, options);
  require_ok(plan.error());
  return *plan;
}

/// Empty, or the first difference between the output and the reference.
std::string fault_in(HostTensor output, const std::vector<HostTensor>& inputs,
                     const Operator& tested, double (*reference)(const Element&)) {
  const Shape& computed = tested.writes_table ? inputs[0].shape : output.shape;
  Element element{inputs, computed};
  std::fill(element.position.begin(), element.position.end(), 0);
  do {
    if (tested.reduced != nullptr && element.column() == 0) {
      element.of_row = tested.reduced(element);
    }
    Shape written = element.position;
    if (tested.writes_table) {
      written[0] = HostTensor::index_number(written[0]);
    }
    if (written[0] < 0) {
      continue;
    }
    const double expected = reference(element);
    const double actual = output.at(written);
    if (!(std::fabs(actual - expected) <= output.tolerance(expected))) {
      return "element (" + text_of(written, ", ") + ") is " + std::to_string(actual) + ", not " +
             std::to_string(expected);
    }
    std::fill_n(&output.bytes[output.byte_of(written)], size_of(output.dtype), unwritten);
  } while (advance(element.position, computed));
  const auto touched = std::find_if(output.bytes.begin(), output.bytes.end(),
                                    [](std::uint8_t byte) { return byte != unwritten; });
  return touched == output.bytes.end() ? ""
                                       : "byte " + std::to_string(touched - output.bytes.begin()) +
                                             " was written, but is not part of an element";
}

/// One case, with its tensors on the device.
class Trial {
 public:
  Trial(const Case& tried, const brctile::Plan& plan)
      : tested_(*tried.tested),
        plan_(plan),
        outputs_{{tested_.writes_table ? as_table(plan.output) : plan.output, tested_.output,
                  tried.output_strides}} {
    if (tested_.per_row != nullptr) {
      Shape rows = plan.output;
      rows[rows.size() - 1] = 1;
      outputs_.emplace_back(rows, f32, Shape{});
    }
    for (const Shape& shape : tried.shapes) {
      const std::size_t input = inputs_.size();
      const DType dtype = tested_.inputs[input];
      HostTensor& tensor =
          inputs_.emplace_back(shape, dtype, input == 0 ? tried.first_strides : Shape{});
      if (dtype == i32 || dtype == i64) {
        tensor.fill_with_indices();
      } else {
        tensor.fill(input + 1);
      }
      input_memory_.push_back(to_device(inputs_.back().bytes));
      tensors_.inputs[input] = static_cast<std::uint8_t*>(input_memory_.back().get());
    }
  }

  /// "pass", or "FAIL" and the cause on one line.
  std::string verdict_of(Launch launch) {
    std::string fault;
    try {
      output_memory_.clear();
      for (std::size_t i = 0; i < outputs_.size(); ++i) {
        output_memory_.push_back(to_device(outputs_[i].bytes));
        tensors_.outputs[i] = static_cast<std::uint8_t*>(output_memory_[i].get());
      }
      require_ok(launch(tested_.kernel, plan_, tensors_, stream_.get()));
      require(aclrtSynchronizeStream(stream_.get()), "aclrtSynchronizeStream");
      for (std::size_t i = 0; i < outputs_.size() && fault.empty(); ++i) {
        HostTensor result = outputs_[i];
        to_host(result.bytes, output_memory_[i]);
        fault = fault_in(std::move(result), inputs_, tested_,
                         i == 0 ? tested_.reference : tested_.per_row);
        if (i != 0 && !fault.empty()) {
          fault.insert(0, "in the output per row, ");
        }
      }
    } catch (const std::runtime_error& error) {
      fault = error.what();
    }
    return fault.empty() ? "pass" : failure_cell(fault);
  }

  /// These two use the output that `verdict_of` has allocated.
  std::string time_of_ours(Launch launch) {
    return time_of([&](int) { require_ok(launch(tested_.kernel, plan_, tensors_, stream_.get())); },
                   stream_.get());
  }
  std::string time_of_theirs() {
    return time_of_aclnn_add(inputs_, outputs_[0], tensors_, stream_.get());
  }

 private:
  const Operator& tested_;
  const brctile::Plan& plan_;
  std::vector<HostTensor> inputs_;
  std::vector<HostTensor> outputs_;
  std::vector<Handle> input_memory_;
  std::vector<Handle> output_memory_;
  Tensors tensors_{};
  Handle stream_ = new_stream();
};

/// Prints the row at once, because a fault on the chip may end the program.
bool run_case(const Case& tried, const brctile::SocSpec& chip, bool may_time) {
  const brctile::Plan plan = plan_for(tried, chip);
  std::printf("| %s | %s |", name_of(tried).c_str(), loads_of(plan).c_str());
  std::fflush(stdout);
  Trial trial(tried, plan);
  const bool has_loops = launch_with_loops() != nullptr;
  const std::string with_calls = trial.verdict_of(calls::launch);
  const std::string with_loops = has_loops ? trial.verdict_of(launch_with_loops()) : "-";
  std::printf(" %s | %s |", with_calls.c_str(), with_loops.c_str());
  const bool passed = with_calls == "pass" && (!has_loops || with_loops == "pass");
  if (passed && may_time && tried.setting >= Setting::timed) {
    std::printf(" %s |", trial.time_of_ours(calls::launch).c_str());
    std::printf(" %s |", has_loops ? trial.time_of_ours(launch_with_loops()).c_str() : "-");
    std::printf(" %s |\n", trial.time_of_theirs().c_str());
  } else {
    std::puts(" - | - | - |");
  }
  return passed;
}

bool run_all(bool runs_large_cases, bool may_time) {
  const OpenDevice device;
  const brctile::Result<brctile::SocSpec> chip = find_chip();
  require_ok(chip.error());
  const char* chip_name = aclrtGetSocName();
  std::printf("brctile %d.%d.%d on %s (%s, %lld cores), with CANN %s\n\n", BRCTILE_VERSION_MAJOR,
              BRCTILE_VERSION_MINOR, BRCTILE_VERSION_PATCH,
              chip_name == nullptr ? "an unknown chip" : chip_name, name_of(chip->arch),
              static_cast<long long>(chip->cores), cann_version().c_str());
  std::puts(
      "| Case | Loads | Calls | Register loops | Calls, us | Register loops, us | aclnnAdd, us |");
  std::puts("| --- | --- | --- | --- | --- | --- | --- |");
  int tried = 0;
  int passed = 0;
  for (const Case& each : cases()) {
    if (runs_large_cases || each.setting != Setting::timed_and_large) {
      ++tried;
      passed += run_case(each, *chip, may_time) ? 1 : 0;
    }
  }
  std::printf("\n%d of %d cases passed.\n", passed, tried);
  return answer_all(*chip) && passed == tried;
}

}  // namespace
}  // namespace on_device

int main(int count, char** arguments) try {
  std::set<std::string> flags(arguments + 1, arguments + count);
  const bool runs_large_cases = flags.erase("--small") == 0;
  const bool may_time = flags.erase("--no-times") == 0;
  if (!flags.empty()) {
    std::fputs("usage: on_device [--small] [--no-times]\n", stderr);
    return 2;
  }
  return on_device::run_all(runs_large_cases, may_time) ? 0 : 1;
} catch (const std::exception& failure) {
  std::printf("\nStopped: %s\n", failure.what());
  return 1;
}
