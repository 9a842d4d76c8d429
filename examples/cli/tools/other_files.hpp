#pragma once

#include <string_view>

// Files of CANN's tools that hold no table of shapes that the command could plan.

namespace cli {

/// If `start` is the beginning of such a file, throws `BadInput` with its kind and with the file to
/// pass instead.
void refuse_other_file(std::string_view start);

}  // namespace cli
