#pragma once

// `In` and `Out` alone.

#include "../shared/type_lists.hpp"
