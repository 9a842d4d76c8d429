"""The functions of a formula in PyTorch. Unlike PyTorch's own, they also take plain numbers."""

from collections.abc import Callable
from typing import Any, Optional, Union

import torch
import torch.nn.functional as F

Tensor = torch.Tensor
Operand = Union[Tensor, float]
Function = Callable[..., Tensor]


class UnsignedArithmetic(torch.overrides.TorchFunctionMode):
    """PyTorch lacks most operations on uint16, uint32 and uint64. In this mode, they go through int64."""

    def __torch_function__(self, function: Callable[..., Any], types: Any, args: Any = (),
                           kwargs: Optional[dict[str, Any]] = None) -> Any:
        tensors = [x for x in args if isinstance(x, Tensor)]
        unsigned = {x.dtype for x in tensors} & {torch.uint16, torch.uint32, torch.uint64}
        try:
            return function(*args, **kwargs or {})
        except RuntimeError:
            if not unsigned:
                raise
        wide = [x.long() if isinstance(x, Tensor) and x.dtype in unsigned else x for x in args]
        result = function(*wide, **kwargs or {})
        if function.__name__ == "__rshift__" and args[0].dtype == torch.uint64:  # Zeros come in.
            result &= ~(torch.tensor(-1) << (64 - wide[1]))
        is_mixed = any(x.dtype.is_signed and x.dim() > 0 for x in tensors)
        if result.dtype != torch.int64 or is_mixed:
            return result
        return result.to(max(unsigned, key=lambda dtype: dtype.itemsize))


def of_tensors(function: Function) -> Function:
    return lambda *operands: function(*map(torch.as_tensor, operands))


def of_floats(function: Function) -> Function:
    def floating(x: Tensor) -> Tensor:
        return x if x.is_floating_point() else x.to(torch.get_default_dtype())

    return of_tensors(lambda *operands: function(*map(floating, operands)))


def dividing(function: Function) -> Function:
    """PyTorch raises an error if an integer is divided by 0. A formula gives 0."""
    def divide(x: Tensor, y: Tensor) -> Tensor:
        if x.is_floating_point() or y.is_floating_point():
            return function(x, y)
        return function(x, y + (y == 0)) * (y != 0)

    return of_tensors(divide)


globals().update({name: of_tensors(getattr(torch, name)) for name in (
    "abs ceil clamp floor isfinite isinf isnan logical_and logical_not logical_or maximum minimum "
    "pow round sign trunc").split()})
globals().update({name: of_floats(getattr(torch, name)) for name in (
    "acos acosh asin asinh atan atan2 atanh copysign cos cosh erf erfc erfinv exp exp2 expm1 hypot "
    "log log10 log1p log2 logaddexp rsqrt sigmoid sin sinh sqrt tan tanh").split()})
where = of_tensors(lambda condition, x, y: torch.where(condition != 0, x, y))
silu = of_floats(F.silu)
gelu = of_floats(F.gelu)
gelu_tanh = of_floats(lambda x: F.gelu(x, approximate="tanh"))
softplus = of_floats(F.softplus)
fmod = fast_fmod = dividing(torch.fmod)
remainder = dividing(torch.remainder)
floor_divide = dividing(torch.floor_divide)
trunc_divide = dividing(lambda x, y: torch.div(x, y, rounding_mode="trunc"))
row_sum = of_floats(lambda x: x.sum(-1, keepdim=True))
row_mean = of_floats(lambda x: x.mean(-1, keepdim=True))
row_max = of_floats(lambda x: x.amax(-1, keepdim=True))
row_min = of_floats(lambda x: x.amin(-1, keepdim=True))


def counted(truth: Operand) -> Tensor:
    return torch.as_tensor(truth) * 1


def expanded(x: Operand, like: Tensor) -> Tensor:
    return torch.as_tensor(x).expand_as(like)


def positions(like: Tensor, axis: int) -> Tensor:
    """Each element's position on one axis."""
    shape = [1] * like.dim()
    shape[axis] = like.size(axis)
    return torch.arange(like.size(axis), dtype=torch.int32).view(shape).expand_as(like)


def from_axis(x: Tensor, first_axis: int, ranks: list[int]) -> Tensor:
    """Adds axes behind `x`, so that it starts on that axis of the highest of the ranks."""
    return x.reshape(x.shape + (1,) * (max(ranks) - first_axis - x.dim()))


def outside_entries(index: Tensor, table: Tensor) -> Tensor:
    """The index without the axes that an entry spans."""
    spanned = min(table.dim() - 1, index.dim())
    return index[(..., *[0] * spanned)].long()


def looked_up(table: Tensor, index: Tensor) -> Tensor:
    """A negative index gets zeros."""
    padded = torch.cat([table, table.new_zeros((1, *table.shape[1:]))])
    return padded[outside_entries(index, table).clamp(min=-1)]


def written(table: Tensor, index: Tensor, entries: Tensor) -> Tensor:
    """A copy of the table, with the entries that the index names. A negative one writes nothing."""
    index = outside_entries(index, table)
    is_floating = table.is_floating_point() or entries.is_floating_point()
    copy = table.to(torch.float64 if is_floating else torch.int64, copy=True)
    entries = entries.to(copy.dtype).expand(torch.broadcast_shapes(entries.shape, index.shape + table.shape[1:]))
    index = index.expand(entries.shape[:entries.dim() - (table.dim() - 1)])
    copy[index[index >= 0]] = entries[index >= 0]
    return copy
