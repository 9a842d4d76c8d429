#pragma once

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error \
    "brctile needs C++17. Compile with -std=c++17. In a CANN custom-operator project, give npu_op_code_gen COMPILE_OPTIONS -std=c++17, and give the TILING and GRAPH libraries cxx_std_17."
#endif

// Unlike #error, this stops the compiler before it reports each definition as a second one.
#ifdef BRCTILE_DETAIL_SINGLE_HEADER
#pragma GCC dependency "brctile_planner.hpp came too early; include it after brctile's headers"
#endif

// The numbers in this test must equal those below. It refuses another release, but not a second
// copy of this one. A host file may get this header twice: from the stand-ins for CANN, and from
// the copy of brctile in its kernel's folder.
#if defined(BRCTILE_VERSION_MAJOR) && \
    (BRCTILE_VERSION_MAJOR != 2 || BRCTILE_VERSION_MINOR != 0 || BRCTILE_VERSION_PATCH != 0)
#pragma GCC dependency "this file already has another release of brctile; use only one release"
#endif

#define BRCTILE_VERSION_MAJOR 2
#define BRCTILE_VERSION_MINOR 0
#define BRCTILE_VERSION_PATCH 0

#define BRCTILE_DETAIL_JOIN(major, minor, patch) v##major##_##minor##_##patch
#define BRCTILE_DETAIL_NAME(major, minor, patch) BRCTILE_DETAIL_JOIN(major, minor, patch)

// Operators that embed different releases are linked into one process; this keeps them apart.
#define BRCTILE_DETAIL_RELEASE \
  BRCTILE_DETAIL_NAME(BRCTILE_VERSION_MAJOR, BRCTILE_VERSION_MINOR, BRCTILE_VERSION_PATCH)

#define BRCTILE_BEGIN_NAMESPACE \
  namespace brctile {           \
  inline namespace BRCTILE_DETAIL_RELEASE {
#define BRCTILE_END_NAMESPACE \
  }                           \
  }

// Kernel code differs with the architecture that it is built for, and with its use of register
// loops. This inline namespace lets one test program hold several such builds.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 3510
#define BRCTILE_DETAIL_BUILD for_2201
#elif defined(__NPU_ARCH__) && defined(BRCTILE_REGISTER_LOOPS)
#define BRCTILE_DETAIL_BUILD for_3510_with_loops
#elif defined(__NPU_ARCH__)
#define BRCTILE_DETAIL_BUILD for_3510
#elif defined(BRCTILE_REGISTER_LOOPS)
#define BRCTILE_DETAIL_BUILD for_any_with_loops
#else
#define BRCTILE_DETAIL_BUILD for_any
#endif
