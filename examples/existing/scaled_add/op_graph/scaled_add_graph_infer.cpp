#include "register/op_impl_registry.h"

IMPL_OP(ScaledAdd).InferOutDataTypeSameWithFirstInput();
