#pragma once

#include "../register/tilingdata_base.h"
#include "platform/platform_ascendc.h"
