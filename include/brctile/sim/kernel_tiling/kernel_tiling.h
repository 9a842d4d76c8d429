#pragma once

// Kernels include this for the tiling structs of the vendor's high-level calls. No element-wise
// call has one.

#include <cstdint>
