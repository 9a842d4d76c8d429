#pragma once

// Macros that CANN defines, as tokens that do not compile. CI forces this header in first.
// The files of a whole operator use them as they are meant.

#ifndef BRCTILE_DETAIL_OPERATOR_BUILD
#define DT_FLOAT ? ?
#define DT_FLOAT16 ? ?
#define DT_BF16 ? ?
#define DT_DOUBLE ? ?
#define DT_BOOL ? ?
#define DT_INT8 ? ?
#define DT_UINT8 ? ?
#define DT_INT16 ? ?
#define DT_UINT16 ? ?
#define DT_INT32 ? ?
#define DT_UINT32 ? ?
#define DT_INT64 ? ?
#define DT_UINT64 ? ?
#define DT_INT4 ? ?
#define DT_UNDEFINED ? ?
#define DT_MAX ? ?
#define FORMAT_ND ? ?
#define FORMAT_NCHW ? ?
#define FORMAT_MAX ? ?
#define DTYPE_Y ? ?
#define DTYPE_Z ? ?
#define ORIG_DTYPE_X ? ?
#define K_MAX_SHAPE_DIM ? ?
#define TILING_KEY_VAR ? ?
#define ASCEND_IS_AIV ? ?
#define ASCEND_IS_AIC ? ?
#define BIT_WIDTH ? ?
#define C0 ? ?
#define C1 ? ?
#define C2 ? ?
#define C3 ? ?
#define C4 ? ?
#define FP16_MAX ? ?
#define WEAK_SYMBOL ? ?
#define ASSERT(...) ? ?
#define likely(...) ? ?
#define unlikely(...) ? ?
#define PRELOAD(...) ? ?
#define EXPAND(...) ? ?
#define FOR_EACH(...) ? ?
#define COUNT_ARGS(...) ? ?
#define TILING_KEY_IS(...) ? ?
#define ASCENDC_ASSERT(...) ? ?
#define OP_ADD(...) ? ?
#define OP_CHECK(...) ? ?
#define OP_CHECK_IF(...) ? ?
#define OP_LOGD(...) ? ?
#define OP_LOGE(...) ? ?
#define CHECK_RET(...) ? ?
#endif
