#include "op_host/infershape_elewise_util.h"
#include "register/op_impl_registry.h"

IMPL_OP_INFERSHAPE(ScaledAdd).InferShape(Ops::Base::InferShape4Elewise);
