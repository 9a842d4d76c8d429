#pragma once

// Marks kernel-side functions. Define it first to use another annotation.
#ifndef BRCTILE_DEVICE
#ifdef __aicore__
#define BRCTILE_DEVICE __aicore__ inline
#else
#define BRCTILE_DEVICE inline
#endif
#endif
