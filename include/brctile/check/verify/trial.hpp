#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "../../plan.hpp"
#include "probe.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {
inline namespace BRCTILE_DETAIL_BUILD {

/// Runs the shipped kernel on one problem's data, with any tiling data, right or wrong.
class Trial {
 public:
  /// The outputs and the temporaries come from `signature`, because a formula may have added them.
  Trial(const Problem& problem, const Signature& signature)
      : shape_(naive_output(problem)), temporaries_(signature.temporaries.size()) {
    const bool empty = std::count(shape_.begin(), shape_.end(), 0) != 0;
    if (empty) {
      shape_.assign(1, 1);  // The other extents may be of any size, and nothing is addressed.
    }
    Input whole;
    for (const std::int64_t extent : shape_) {
      whole.shape.push_back(extent);
    }
    for (const Input& input : problem.inputs) {
      inputs_.emplace_back(input, shape_, empty);
    }
    for (const DType dtype : signature.outputs) {
      whole.dtype = dtype;
      outputs_.emplace_back(whole, shape_, empty);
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
  sim::Report run(int pass, const device::TilingData<max_inputs>& tiling, const SocSpec& spec,
                  const sim::Rules& rules, std::int64_t cores,
                  const std::function<void(std::int64_t)>& on_tile) {
    sim::Device chip(spec.arch, spec.ub_bytes, rules);
    std::uint8_t* sources[max_inputs] = {};
    std::uint8_t* targets[max_outputs] = {};
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      Tensor& input = inputs_[i];
      input.marks = Marks{std::min(pass, input.passes() - 1) * input.digit_bits(), 17 * i + 1};
      with_unsigned(input.bytes, [&](auto lane) {
        fill<decltype(lane)>(input);
        sources[i] = chip.input(input.memory.as<decltype(lane)>(), input.reach);
      });
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      Tensor& output = outputs_[i];
      output.marks = Marks{pass % output.passes() * output.digit_bits(), 29 * i + 2};
      with_unsigned(output.bytes, [&](auto lane) {
        targets[i] = chip.output(output.memory.as<decltype(lane)>(), output.reach);
      });
    }
    const Probe probe(inputs_, outputs_, shape_, temporaries_, on_tile);
    sim::Report report = chip.launch(cores, [&] {
      AscendC::TPipe pipe;
      device::for_each_tile(pipe, tiling, sources, targets, probe);
    });
    for (std::size_t i = 0; report && i < outputs_.size(); ++i) {
      with_unsigned(outputs_[i].bytes, [&](auto lane) { check_output<decltype(lane)>(probe, i); });
    }
    return report;
  }

 private:
  template <class T>
  void fill(const Tensor& input) const {
    T* data = input.memory.as<T>();
    const Marks marks = input.marks;
    const auto fill_run = [=](std::int64_t /*position*/, std::int64_t offset, std::int64_t stride,
                              std::int64_t count) {
      for (std::int64_t i = 0; i < count; ++i) {
        data[offset + i * stride] = static_cast<T>(marks(offset + i * stride));
      }
    };
    if (input.reach <= outputs_[0].reach) {
      fill_run(0, 0, 1, input.reach);
    } else {  // A sparse view: only what it addresses.
      input.naive.for_each_run(0, outputs_[0].reach, fill_run);
    }
  }

  template <class T>
  void check_output(const Probe& probe, std::size_t index) const {
    const Tensor& output = outputs_[index];
    const T* data = output.memory.as<T>();
    for (std::int64_t i = 0; i < output.reach; ++i) {
      if (data[i] != static_cast<T>(output.marks(i))) {
        throw Mismatch{probe.position(i) + ": output " + std::to_string(index) +
                       " holds what was computed for another element"};
      }
    }
  }

  std::vector<std::int64_t> shape_;
  int temporaries_;
  std::vector<Tensor> inputs_;
  std::vector<Tensor> outputs_;
};

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace detail
BRCTILE_END_NAMESPACE
