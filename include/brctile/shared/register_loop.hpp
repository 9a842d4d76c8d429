#pragma once

#include <cstdint>

#include "program.hpp"

// A stretch of a program as one loop over DAV_3510's registers. Each turn takes 64 elements, and
// every element has a lane of 32 bits, whatever its type.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

inline constexpr std::uint32_t turn_elems = 64;

/// A value that the loop gets from outside: the address of a buffer, or a number.
struct LoopParameter {
  Place place;
  Type type;
};

enum class Action : std::uint8_t {
  load,
  store,
  call,
  load_spread,  ///< Fills all lanes with the value of the turn's row.
  reduce,       ///< Stores one result for the turn's lanes.
};

/// One register-level call. A register's index counts among the masks if its type is a mask.
struct RegisterStep {
  Action action;
  Op op;
  Type type;  ///< As in `Step`.
  Type result;
  std::uint8_t target;
  std::uint8_t operands[3];
  bool with_number;       ///< The last operand is the parameter or the literal.
  std::int8_t parameter;  ///< -1 for a literal.
  Number literal;
};

struct RegisterLoop {
  // Beyond these limits, the vendor's compiler spills to UB. A loop takes one more mask for its
  // tail. It takes three more parameters too, and each may need two of the 64 scalar registers.
  static constexpr int max_registers = 32;
  static constexpr int max_masks = 7;
  static constexpr int max_parameters = 29;
  /// A longer chain is cut into several loops. A compiler limits how deep templates nest.
  static constexpr int max_calls = 64;

  LoopParameter parameters[max_parameters + 4];
  RegisterStep
      set_up[max_registers + max_masks + 4];  ///< Fills registers from the launch's values.
  RegisterStep turn[max_calls + 2 * max_registers + 4];
  int parameter_count;
  int set_up_count;
  int turn_count;
  int registers;
  int masks;
  bool is_per_row;    ///< As in `Step`.
  bool goes_by_rows;  ///< A turn has to know its row, and leaves out the row's padding.
};

/// Some steps of a program, which run either as a loop or as calls.
struct Segment {
  int end;
  bool is_loop;
  BitSet spared_by;    ///< As in `Step`, for the loop.
  BitSet idle_passes;  ///< The same.
  /// The loop's last step if that is a reduction, which calls then finish. Else it has `Op::none`.
  Step reduction;
  RegisterLoop loop;
};

/// Has the `segment` that starts at step `First`. With `Apart`, hoisting spares either all steps of
/// a loop or none. formula/loops.hpp defines it.
template <class Lowered, int First, bool Apart>
struct SegmentOf;

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
