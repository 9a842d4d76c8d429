#pragma once

// In place of the vendor's compiler: a launch runs on the simulator, with the memory of
// aclrtMalloc. This file comes before each source, so it includes nothing of brctile, whose macros
// a source may set.

#include <cstdint>
#include <functional>

#define LAUNCH(kernel, cores, stream, ...) \
  stand_in::launch(cores, stream, [&] { kernel(__VA_ARGS__); })
#define BRCTILE_LAUNCH LAUNCH

namespace stand_in {
void launch(std::int64_t cores, void* stream, const std::function<void()>& kernel);
}
