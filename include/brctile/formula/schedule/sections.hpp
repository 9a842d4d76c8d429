#pragma once

#include <cstdint>

#include "order.hpp"

// Finds each input's section: the steps that depend on that input alone. A kernel does not know
// which inputs will be broadcast, so every section can run either before the broadcast or in its
// place among the other steps.
//
// The results of a section that other steps read are its exports. One load broadcasts them all, so
// they have one width. Any other result, such as a mask, is computed again from the exports.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <int Room>
class Sections {
 public:
  constexpr explicit Sections(const Order<Room>& order) : order_(order) {
    for (const int position : starting_at(order.tile_start(), order.length())) {
      find_owner(order.at(position));
    }
    for (int position = order.length() - 1; position >= order.tile_start(); --position) {
      pass_need_on(order.at(position));
    }
    for (const int input : below(max_inputs)) {
      const Candidate& candidate = candidates_[input];
      hoistable_ |= candidate.computes && !candidate.mixes_widths && candidate.results >= 1 &&
                            candidate.results <= max_section_results
                        ? only(input)
                        : 0;
    }
  }

  /// The sections that need a node. One that cannot be hoisted is part of the main section.
  [[nodiscard]] constexpr std::uint32_t needing(Id id) const {
    const std::uint32_t needs = facts_[id].needs;
    return (needs & hoistable_) | ((needs & ~hoistable_) != 0 ? main_section : 0);
  }

  /// The input whose section exports this node, or -1. The node may be that input itself.
  [[nodiscard]] constexpr int exporter_of(Id id) const {
    return facts_[id].is_exported && (owners_of(id) & hoistable_) != 0 ? lowest(owners_of(id)) : -1;
  }

  [[nodiscard]] constexpr BitSet hoistable() const { return hoistable_; }
  [[nodiscard]] constexpr std::uint8_t results_of(int input) const {
    return candidates_[input].results;
  }
  [[nodiscard]] constexpr std::uint8_t bytes_of(int input) const {
    return candidates_[input].bytes;
  }

 private:
  struct Facts {
    std::uint32_t owners;  ///< The inputs that it depends on. An output counts as the main section.
    std::uint32_t needs;
    bool is_exported;
  };

  struct Candidate {
    std::uint8_t bytes;  ///< Of its exports: 4 if any node has that width, and else the widest.
    std::uint8_t results;
    bool computes;  ///< It has more than casts, which cost no more than a wider broadcast does.
    bool mixes_widths;
  };

  [[nodiscard]] constexpr std::uint32_t owners_of(Id id) const {
    const Node& node = order_.node(id);
    return node.op == Op::input ? only(static_cast<int>(node.integer)) : facts_[id].owners;
  }

  /// -1 unless the node depends on exactly one input.
  [[nodiscard]] constexpr int only_input_of(Id id) const {
    const std::uint32_t owners = owners_of(id);
    return owners != 0 && owners != main_section && (owners & (owners - 1)) == 0 ? lowest(owners)
                                                                                 : -1;
  }

  constexpr void find_owner(Id id) {
    std::uint32_t owners = order_[id].output != 0 ? main_section : 0;
    for (const Id source : order_[id].sources) {
      owners |= owners_of(source);
    }
    facts_[id].owners = owners;
    facts_[id].needs = order_[id].output != 0 ? main_section : 0;
    const Type type = order_.node(id).type;
    if (const int input = only_input_of(id); input >= 0 && type != mask) {
      std::uint8_t& bytes = candidates_[input].bytes;
      bytes = bytes != 4 && (type.bytes == 4 || type.bytes > bytes) ? type.bytes : bytes;
    }
  }

  constexpr void pass_need_on(Id id) {
    const std::uint32_t needs = facts_[id].needs;
    const Op op = order_.node(id).op;
    if (needs != main_section && only_input_of(id) >= 0 &&
        primitive_of[op].typing != Typing::stated) {
      candidates_[only_input_of(id)].computes = true;
    }
    for (const Id source : order_[id].sources) {
      const int input = only_input_of(source);
      const bool is_exported =
          (needs & main_section) != 0 && input >= 0 && try_export(source, input);
      facts_[source].needs |= is_exported ? only(input) : needs;
    }
  }

  /// The input itself cannot be computed again, so its width has to suit.
  constexpr bool try_export(Id id, int input) {
    const Node& node = order_.node(id);
    Candidate& candidate = candidates_[input];
    const bool suits = node.type != mask && node.type.bytes == candidate.bytes;
    candidate.mixes_widths = candidate.mixes_widths || (!suits && node.op == Op::input);
    if (suits && !facts_[id].is_exported) {
      facts_[id].is_exported = true;
      candidate.results += candidate.results <= max_section_results ? 1 : 0;
    }
    return suits;
  }

  const Order<Room>& order_;
  Facts facts_[Room]{};
  Candidate candidates_[max_inputs]{};
  BitSet hoistable_ = 0;
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
