#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "../../planner/layout.hpp"
#include "indices.hpp"
#include "planned_call.hpp"
#include "probe.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {
inline namespace BRCTILE_DETAIL_BUILD {

/// Runs the shipped kernel on one problem's data, with any tiling data, right or wrong.
class Trial {
 public:
  /// The outputs and the temporaries come from `plan`, because a formula may have added them. The
  /// plan also says which elements a tile should have. If it is wrong about that, then some element
  /// of an output does not get its own mark.
  Trial(const Problem& problem, const Plan& plan)
      : call_(planned_call(problem, plan)),
        form_{{},
              temporary_count(plan.internal.signature),
              plan.dims,
              plan.tile_dims(),
              plan.internal.stack.row_axes,
              plan.internal.signature.roles,
              plan.internal.signature.work.unread_indices} {
    const Task task = task_of(plan);
    for (const Input& input : problem.inputs) {
      inputs_.emplace_back(input, call_);
    }
    form_.indices.resize(inputs_.size());
    for (const int operand : Members(elems_ == 0 ? 0 : form_.roles.row_indices)) {
      const int tensor = form_.roles.tensor_of(operand);
      std::mt19937_64 random(tensor);
      form_.indices[tensor] = IndexRange(call_, tensor).draw(random, 0);
    }
    for (const int i : below(task.shape.input_count)) {
      const std::uint32_t results = contains(task.hoisted, i)
                                        ? task.signature.work.input_stages[i].results
                                    : contains(task.prepared(), i) ? 1U
                                                                   : 0U;
      form_.inputs.push_back({task.tile_bytes(i), results, idle_passes_of(plan, i)});
      if (const int tensor = call_.inputs[i].tensor; tensor >= 0) {
        inputs_[tensor].digit_bits = std::min(inputs_[tensor].digit_bits, 8 * task.tile_bytes(i));
      }
    }
    for (Input output : call_.output_tensors) {
      output.dtype = task.signature.outputs[static_cast<int>(outputs_.size())];
      outputs_.emplace_back(output, call_);
    }
  }

  [[nodiscard]] int passes() const {
    int count = 1;
    for (const Tensor& input : inputs_) {
      count = std::max(count, input.passes());
    }
    return count;
  }

  /// Throws `Mismatch` at the first wrong element. `on_tile` gets each tile's element count.
  template <class Tiling>
  sim::Report run(int pass, const Tiling& tiling, const SocSpec& spec, const sim::Rules& rules,
                  std::int64_t cores, const std::function<void(std::int64_t)>& on_tile) {
    sim::Device chip(spec.arch, spec.ub_bytes, rules);
    std::uint8_t* sources[max_inputs] = {};
    std::uint8_t* targets[max_outputs] = {};
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      Tensor& input = inputs_[i];
      input.marks = Marks{std::min(pass, input.passes() - 1) * input.digit_bits, 17 * i + 1};
      with_unsigned(input.bytes, [&](auto lane) {
        fill<decltype(lane)>(static_cast<int>(i));
        sources[i] = chip.input(input.memory.as<decltype(lane)>(), input.reach);
      });
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      Tensor& output = outputs_[i];
      output.marks = Marks{pass % output.passes() * output.digit_bits, 29 * i + 2};
      with_unsigned(output.bytes, [&](auto lane) {
        auto* data = output.memory.as<decltype(lane)>();
        const bool is_whole =
            output.reach == output_elems(i, elems_) && !form_.roles.writes_table();
        targets[i] =
            is_whole ? chip.output(data, output.reach) : chip.partial_output(data, output.reach);
      });
    }
    const Probe probe(inputs_, outputs_, call_, form_, on_tile);
    sim::Report report = chip.launch(cores, [&] {
      AscendC::TPipe pipe;
      device::for_each_tile(pipe, tiling, sources, targets, probe);
    });
    if (report) {
      check_outputs(report.counters);
    }
    return report;
  }

 private:
  /// A plan says only how many passes need an input. The last ones stand for those, so the launch
  /// reads as many bytes as the formula's does. An input that no pass needs is read in each.
  static BitSet idle_passes_of(const Plan& plan, int input) {
    const int reads = plan.internal.signature.work.long_rows.reads[input];
    return plan.passes == 1 || reads == 0 ? 0 : first_bits(plan.passes - reads);
  }

  /// The elements of an output that `elems` elements of the broadcast shape stand for.
  [[nodiscard]] std::int64_t output_elems(std::size_t tensor, std::int64_t elems) const {
    const bool is_per_row = contains(form_.roles.per_row, output_operand(static_cast<int>(tensor)));
    return is_per_row && elems != 0 ? elems / call_.row_length() : elems;
  }

  template <class T>
  void fill(int tensor) const {
    const Tensor& input = inputs_[tensor];
    T* data = input.memory.as<T>();
    if (const std::vector<std::int64_t>& numbers = form_.indices[tensor]; !numbers.empty()) {
      std::transform(numbers.begin(), numbers.end(), data,
                     [](std::int64_t number) { return static_cast<T>(number); });
      return;
    }
    const Marks marks = input.marks;
    const auto mark = [=](std::int64_t /*position*/, std::int64_t offset) {
      data[offset] = static_cast<T>(marks(offset));
    };
    // Of a sparse view, only what it addresses is filled.
    const bool is_sparse = input.reach > elems_;
    for (std::int64_t offset = 0; !is_sparse && offset < input.reach; ++offset) {
      mark(offset, offset);
    }
    for (const NaiveOperand& operand : call_.inputs) {
      operand.for_each_element(is_sparse && operand.tensor == tensor ? elems_ : 0, form_.indices,
                               mark);
    }
  }

  /// Gives the number of elements that were written for the operand.
  template <class T>
  std::int64_t check_output(const NaiveOperand& operand) const {
    const Tensor& output = outputs_[operand.tensor];
    const T* data = output.memory.as<T>();
    std::int64_t visited = 0;
    operand.for_each_element(elems_, form_.indices,
                             [&](std::int64_t position, std::int64_t offset) {
                               ++visited;
                               if (data[offset] != static_cast<T>(output.marks(offset))) {
                                 throw Mismatch{call_.name_of_element(position) + ": output " +
                                                std::to_string(operand.tensor) +
                                                " holds what was computed for another element"};
                               }
                             });
    return output_elems(operand.tensor, visited);
  }

  /// A sparse output may be too large to search. But no byte is written twice, so any that is
  /// written beyond the elements' own lies in a gap.
  void check_outputs(const sim::Counters& counters) const {
    std::int64_t own_bytes = 0;
    for (const NaiveOperand& operand : call_.outputs) {
      const int bytes = outputs_[operand.tensor].bytes;
      with_unsigned(bytes,
                    [&](auto lane) { own_bytes += check_output<decltype(lane)>(operand) * bytes; });
    }
    if (counters.gm_write_bytes != own_bytes) {
      throw Mismatch{std::to_string(counters.gm_write_bytes) +
                     " bytes were written; the outputs' elements have " +
                     std::to_string(own_bytes)};
    }
  }

  NaiveCall call_;
  StepForm form_;
  std::int64_t elems_ = call_.is_empty() ? 0 : elems_in(call_.shape);
  std::vector<Tensor> inputs_;
  std::vector<Tensor> outputs_;
};

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace detail
BRCTILE_END_NAMESPACE
