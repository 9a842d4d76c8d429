#pragma once

#include <cstdint>

#include "../planner/ranges.hpp"
#include "graph.hpp"
#include "targets.hpp"

// The back end for calls on UB buffers. It puts the nodes of a legal graph in order, gives each
// result a buffer by its lifetime, and places barriers.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// What a program has besides its steps.
struct Resources {
  int length = 0;
  int registers = 0;  ///< Numbered from 1.
  int temporaries = 0;
  std::uint8_t temporary_bytes[max_temporaries]{};  ///< For each element.
  std::int32_t reserved_bytes = 0;                  ///< UB that has to stay free.
  bool has_room = true;                             ///< False if the temporaries do not suffice.
};

template <int Room>
struct ProgramOf : Resources {
  Step steps[Room]{};
};

using Program = ProgramOf<max_nodes>;

template <int Room>
class Scheduler {
 public:
  constexpr Scheduler(const GraphOf<Room>& graph, const Quirks& quirks, ProgramOf<Room>& program)
      : graph_(graph), quirks_(quirks), program_(program) {}

  constexpr void run() {
    for (int id = 1; id < graph_.count; ++id) {
      describe(static_cast<Id>(id));
    }
    for (const int i : below(graph_.outputs)) {
      const Id result = facts_[graph_.results[i]].holder;
      add_in_order(result);
      facts_[result].place = Place{Store::output, static_cast<std::uint16_t>(i)};
    }
    for (int position = 0; position < program_.length && program_.has_room; ++position) {
      add_step(position);
    }
    program_.length = program_.has_room ? program_.length : 0;
  }

 private:
  struct Facts {
    Id holder;               ///< The node itself, or for a view the node whose bits it shows.
    Id sources[3];           ///< The holders of its operands, in the order of a step.
    std::uint16_t depth;     ///< The longest chain of vector calls that ends in this node.
    std::uint16_t last_use;  ///< A position in the order.
    bool is_ordered;
    Place place;
  };

  [[nodiscard]] constexpr bool is_number(Id id) const {
    return (graph_.nodes[id].marks & uniform) != 0;
  }

  constexpr void describe(Id id) {
    const Node& node = graph_.nodes[id];
    Facts& facts = facts_[id];
    // On the scalar unit, every float is a float32.
    const bool is_view = node.op == Op::bit_cast ||
                         (node.op == Op::convert && is_float(graph_.nodes[node.operands[0]].type));
    facts.holder = is_view ? facts_[node.operands[0]].holder : id;
    if (node.op == Op::input) {
      facts.is_ordered = true;
      facts.place = Place{Store::input, static_cast<std::uint16_t>(node.integer)};
      return;
    }
    int deepest = 0;
    for (int i = 0; i < 3; ++i) {
      facts.sources[i] = facts_[node.operands[node.op == Op::where ? (i + 1) % 3 : i]].holder;
      deepest = facts_[facts.sources[i]].depth > deepest ? facts_[facts.sources[i]].depth : deepest;
    }
    facts.depth = static_cast<std::uint16_t>(is_number(id) ? 0 : deepest + 1);
  }

  /// Adds a node after all that it needs. Deeper operands go first, so that fewer results wait in
  /// buffers. A constant expression may not recurse as deep as a formula is long.
  constexpr void add_in_order(Id root) {
    Id path[Room]{root};
    for (int size = facts_[root].is_ordered ? 0 : 1; size > 0;) {
      Facts& facts = facts_[path[size - 1]];
      Id next = 0;
      for (const Id source : facts.sources) {
        if (source != 0 && !facts_[source].is_ordered &&
            (next == 0 || facts_[source].depth > facts_[next].depth)) {
          next = source;
        }
      }
      if (next != 0) {
        path[size++] = next;
      } else {
        for (const Id source : facts.sources) {
          facts_[source].last_use = static_cast<std::uint16_t>(program_.length);
        }
        facts.is_ordered = true;
        order_[program_.length++] = path[--size];
      }
    }
  }

  constexpr void add_step(int position) {
    const Id id = order_[position];
    const Node& node = graph_.nodes[id];
    Facts& facts = facts_[id];
    const Id typed_like = node.operands[0] == 0 || node.op == Op::where ? id : node.operands[0];
    // A mask's number is all ones or all zeros.
    const std::int64_t integer = node.type == mask ? -node.integer : node.integer;
    Step step{node.op,
              graph_.nodes[typed_like].type,
              node.type,
              {},
              {facts_[facts.sources[0]].place, facts_[facts.sources[1]].place,
               facts_[facts.sources[2]].place},
              false,
              {static_cast<float>(node.real), integer}};
    if (is_number(id)) {
      facts.place = Place{Store::number, static_cast<std::uint16_t>(++program_.registers)};
    } else if (facts.place.store == Store::none) {
      facts.place = temporary_for(step, position, facts.last_use);
    }
    step.target = facts.place;
    step.waits = quirks_.needs_barriers && depends_on_running_calls(step);
    if (node.op == Op::where && !is_number(id)) {
      program_.reserved_bytes = quirks_.select_reserve_bytes;
    }
    program_.steps[position] = step;
  }

  /// An operand that this step is the last to read may be overwritten, element for element.
  static constexpr bool may_overwrite(const Step& step, int temporary) {
    const Place selector = step.operands[2];
    const bool is_selector = selector.store == Store::temporary && selector.index == temporary;
    return primitive_of[step.op].typing != Typing::comparison &&
           step.type.bytes == step.result.bytes && !is_selector;
  }

  /// The narrowest free temporary that is wide enough. Else a free one is widened, or one is added.
  constexpr Place temporary_for(const Step& step, int position, int last_use) {
    std::uint8_t* bytes = program_.temporary_bytes;
    const int needed = step.result.bytes;
    // And or Or of a mask with one truth value often leaves the mask unchanged. If the result takes
    // the mask's own buffer, that case needs no call.
    const Place first = step.operands[0];
    if (step.type == mask && step.operands[1].store == Store::number &&
        first.store == Store::temporary && busy_until_[first.index] == position) {
      busy_until_[first.index] = last_use;
      return first;
    }
    int best = program_.temporaries;
    int least_waste = 16;
    for (int i = 0; i < program_.temporaries; ++i) {
      const int waste = bytes[i] >= needed ? bytes[i] - needed : 8 + needed - bytes[i];
      if (waste < least_waste &&
          (busy_until_[i] < position || (busy_until_[i] == position && may_overwrite(step, i)))) {
        best = i;
        least_waste = waste;
      }
    }
    if (best == max_temporaries) {
      program_.has_room = false;
      return {};
    }
    program_.temporaries += best == program_.temporaries ? 1 : 0;
    bytes[best] = bytes[best] > needed ? bytes[best] : step.result.bytes;
    busy_until_[best] = last_use;
    return Place{Store::temporary, static_cast<std::uint16_t>(best)};
  }

  /// Inputs are never written, so they need no bit.
  static constexpr std::uint32_t bit_of(Place place) {
    return place.store == Store::temporary ? 1U << place.index
           : place.store == Store::output  ? 1U << max_temporaries << place.index
                                           : 0;
  }

  constexpr bool depends_on_running_calls(const Step& step) {
    const std::uint32_t reads =
        bit_of(step.operands[0]) | bit_of(step.operands[1]) | bit_of(step.operands[2]);
    const std::uint32_t writes = bit_of(step.target);
    const bool depends = (reads & written_) != 0 || (writes & (written_ | read_)) != 0;
    read_ = reads | (depends ? 0 : read_);
    written_ = writes | (depends ? 0 : written_);
    return depends;
  }

  const GraphOf<Room>& graph_;
  const Quirks& quirks_;
  ProgramOf<Room>& program_;
  Facts facts_[Room]{};
  Id order_[Room]{};
  int busy_until_[max_temporaries]{};
  // The buffers that calls have touched since the last barrier.
  std::uint32_t read_ = 0;
  std::uint32_t written_ = 0;
};

/// A graph with a refusal gives a program without steps.
template <int Room>
constexpr ProgramOf<Room> schedule(const GraphOf<Room>& legal, const Target& target) {
  ProgramOf<Room> program;
  if (legal.ok()) {
    Scheduler<Room>(legal, target.quirks, program).run();
  }
  return program;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
