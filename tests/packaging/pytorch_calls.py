"""usage: pytorch_calls.py cpu LIBRARY | npu

Calls the operators that pytorch.sh has written, on the simulator or on the stand-in for torch_npu.
"""

import importlib
import sys
import unittest

import torch

DEVICE = sys.argv[1]
if DEVICE == "npu":
    importlib.import_module("ops")
else:
    torch.ops.load_library(sys.argv[2])
ops = torch.ops.ops


def tensor(values, dtype=torch.float32, device=DEVICE):
    return torch.tensor(values, dtype=dtype).to(device)


def zeros(*shape, dtype=torch.float32):
    return torch.zeros(shape, dtype=dtype).to(DEVICE)


class Calls(unittest.TestCase):
    def refused(self, message, function, *arguments):
        waiting = torch.ops.stand_in.waiting() if DEVICE == "npu" else 0
        with self.assertRaises(RuntimeError) as raised:
            function(*arguments)
        self.assertIn(message, str(raised.exception))
        # The one task that may have come is the release of a new output.
        self.assertLessEqual(torch.ops.stand_in.waiting() if DEVICE == "npu" else 0, waiting + 1)

    def test_values_by_hand(self):
        # The bias lies on axis 1, and sigmoid(0) is a half.
        x = tensor([[[1, 2], [3, 4]]])
        self.assertEqual(ops.gated_mix(x, zeros(), tensor([10, 20]), 1.5).cpu().tolist(), [[[22, 24], [46, 48]]])
        self.assertEqual(ops.gated_mix(x, zeros(), tensor([10, 20])).cpu().tolist(), [[[11, 12], [23, 24]]])

    def test_an_output_has_the_layout_of_the_inputs(self):
        x = zeros(2, 4, 5, 3).permute(0, 3, 1, 2)
        self.assertEqual(ops.gated_mix(x, zeros(1), zeros(3)).stride(), (60, 1, 15, 3))
        self.assertEqual(ops.gated_mix(zeros(1), x[:, :, ::2], zeros(3)).stride(), (30, 1, 15, 3))

    def test_a_slice_is_updated_in_place(self):
        # The second half of each token is a key, and stays. The turns are a quarter and a half.
        fused = tensor([[1, 2, 9, 9], [3, 4, 9, 9]])
        version = fused._version
        ops.rope(fused[:, :2], tensor([[0, 1], [-1, 0]]), tensor([0, 1], torch.int64))
        self.assertEqual(fused.cpu().tolist(), [[-2, 1, 9, 9], [-3, -4, 9, 9]])
        self.assertGreater(fused._version, version)

    def test_mistakes_are_raised_before_the_launch(self):
        x, bias, position = zeros(2, 3, 4), zeros(3), zeros(2, dtype=torch.int64)
        self.refused("gate has the shape [5], which does not broadcast", ops.gated_mix, x, zeros(5), bias)
        self.refused("gate has the type float16; expected float32", ops.gated_mix, x, zeros(1, dtype=torch.half), bias)
        self.refused("x has the type float64; the operator is built for", ops.gated_mix, zeros(1, dtype=torch.double), x, bias)
        self.refused("gate is on the device meta", ops.gated_mix, x, torch.empty(1, device="meta"), bias)
        self.refused("needs a last axis with an even extent", ops.rope, zeros(2, 3), zeros(7, 4), position)
        self.refused("x is updated in place, so it needs the shape [2, 4]", ops.rope, zeros(1, 4), zeros(7, 4), position)
        self.refused("x, which is output 0, axis", ops.rope, zeros(1, 4).expand(2, 4), zeros(7, 4), position)
        both = zeros(7, 4)
        self.refused("x is updated in place, and it overlaps cache", ops.rope, both[1:3], both, position)

    def test_there_is_no_gradient(self):
        x = zeros(2, 4).requires_grad_()
        self.refused("requires a gradient", ops.rope, x.clone(), zeros(7, 4), zeros(2, dtype=torch.int64))
        self.assertRaisesRegex(RuntimeError, "not implemented", ops.gated_mix(x, x, zeros(4)).backward, zeros(2, 4))

    def test_an_index_past_the_end_stops_the_kernel(self):
        with self.assertRaisesRegex(RuntimeError, "past the last entry"):
            x = zeros(1, 4)
            ops.rope(x, zeros(7, 4), tensor([7], torch.int64))
            x.cpu()


@unittest.skipUnless(DEVICE == "npu", "it needs torch_npu")
class Queue(Calls):
    def test_the_launch_waits_in_the_queue(self):
        x, gate, bias = tensor([[1, 2]]), zeros(), tensor([10, 20])
        waiting = torch.ops.stand_in.waiting()
        self.assertGreaterEqual(waiting, 3)  # The three copies have not run yet.
        first = ops.gated_mix(x, gate, bias, 1.5)
        second = ops.gated_mix(first, gate, bias, 0.5)
        self.assertEqual(torch.ops.stand_in.waiting(), waiting + 2)
        x.copy_(torch.zeros(1, 2))
        del first, gate, bias
        self.assertEqual(second.cpu().tolist(), [[32, 64]])

    def test_the_launch_goes_to_the_device_of_the_tensors(self):
        x, gate, bias = (tensor(values, device="npu:1") for values in ([[1, 2]], 0, [10, 20]))
        self.assertEqual(ops.gated_mix(x, gate, bias).cpu().tolist(), [[11, 22]])
        self.refused("gate is on the device npu:0, but x is on npu:1", ops.gated_mix, x, zeros(), bias)
        self.refused("gate is on the device cpu", ops.gated_mix, x, torch.zeros(()), bias)

    def test_a_private_format_is_refused(self):
        x = zeros(16, 16)
        torch.ops.stand_in.set_format(x, 29)
        self.refused("x has the private format 29", ops.gated_mix, x, zeros(), zeros(16))


unittest.main(argv=[sys.argv[0], "Queue" if DEVICE == "npu" else "Calls"])
