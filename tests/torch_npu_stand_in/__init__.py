"""A stand-in for torch_npu. torch_npu.cpp says what it does."""

import pathlib
import types

import torch

torch.ops.load_library(pathlib.Path(__file__).parent / "lib" / "libtorch_npu.so")
torch.utils.rename_privateuse1_backend("npu")
torch._register_device_module("npu", types.SimpleNamespace(
    is_available=lambda: True, is_initialized=lambda: True, current_device=lambda: 0,
    device_count=lambda: 2, _is_in_bad_fork=lambda: False, manual_seed_all=lambda seed: None,
    get_rng_state=lambda device="npu": torch.zeros(1, dtype=torch.uint8),
    set_rng_state=lambda state, device="npu": None, get_amp_supported_dtype=lambda: []))
