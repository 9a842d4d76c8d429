#pragma once

// `In` and `Out` alone, for a user's header that host and kernel both include.

#include "../shared/type_lists.hpp"
