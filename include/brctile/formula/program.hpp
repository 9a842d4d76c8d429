#pragma once

#include <cstdint>

#include "../base/step_work.hpp"
#include "graph.hpp"

// A whole program, and the steps that each of its stages runs.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// What a program has besides its steps.
struct Resources : Buffers, Stages, LongRows {
  constexpr Resources() : Buffers{}, Stages{}, LongRows{} {}

  int registers = 0;     ///< Numbered from 1.
  int last_result = 0;   ///< The highest `Place::result`.
  bool has_room = true;  ///< False if the temporaries do not suffice.
  StepWork work{};
};

template <int Capacity>
struct ProgramOf : Resources {
  Step steps[Capacity]{};

  /// The step of the launch that writes a number or a kept fill. It has `Op::none` for any other
  /// place.
  [[nodiscard]] constexpr Step maker_of(Place place) const {
    const Stage launch = stage_of(*this, Level::launch);
    for (const int position : starting_at(launch.first, launch.end)) {
      if (is_same_place(steps[position].target, place)) {
        return steps[position];
      }
    }
    return {};
  }

  /// The next steps that a stage runs, among those from `first` to before `end`.
  [[nodiscard]] constexpr StepGroup group_from(const Stage& stage, int first, int end) const {
    StepGroup group{};
    bool waits = false;  // The barrier of a step that is left out may stand between two others.
    for (group.end = first; group.end < end && group.length < StepGroup::capacity; ++group.end) {
      Step step = steps[group.end];
      waits = waits || step.waits;
      if (stage.level != Level::input || contains(step.inputs, stage.input)) {
        step.waits = waits;
        waits = false;
        group.steps[group.length++] = stage.level == Level::input ? before_broadcast(step) : step;
      }
    }
    return group;
  }

 private:
  static constexpr Step before_broadcast(Step step) {
    step.spared_by = 0;
    step.idle_passes = 0;
    for (Place& operand : step.operands) {
      if (operand.store == Store::input) {
        operand = place_in(Store::staged, operand.index);
      }
    }
    return step;
  }
};

using Program = ProgramOf<max_nodes>;

/// The program is copied, because GCC 7.3 would copy the constant for each read.
template <class Lowered, int StageIndex, int First, int End>
struct GroupOf {
  static constexpr StepGroup group =
      Program(Lowered::program).group_from(Stage(Lowered::program.stages[StageIndex]), First, End);
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
