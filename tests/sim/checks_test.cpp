// The simulator's other checks, each tripped by a kernel that is wrong in that one way.

#include "../support/sim_faults.hpp"

using namespace test::faults;

TEST_CASE("Misalignment is reported", "[sim]") {
  const Fault fault = Fault::misaligned;
  trips(fault, "core 0, Duplicate: dst starts at UB byte 4",
        [](Bench& b) { Duplicate(b.ub(0)[1], 0.0F, 8); });
  trips(fault, "Add: src1 starts", [](Bench& b) { Add(b.ub(0), b.ub(1), b.ub(2)[2], 8); });
  trips(fault, "blockLen is 6", [](Bench& b) {
    DataCopyPad(b.ub(0), Bench::global(b.input), {1, 6, 0, 0, 0}, {});
  });
  trips(fault, "bufOffset is 8", [](Bench& b) { b.buffers[0].GetWithOffset<float>(8, 8); });
  trips(fault, "Gather: srcOffset", [](Bench& b) { gather_at(b, 2); });
  trips(fault, "Compares: count is 8",
        [](Bench& b) { Compares(b.ub<std::uint8_t>(0), b.ub(1), 0.0F, CMPMODE::NE, 8); });
  trips(fault, "srcShape[1] is 7", [](Bench& b) { broadcast<float, 0>(b, {1, 7}, {3, 7}); });
}

TEST_CASE("An access outside a tensor is reported", "[sim]") {
  const Fault fault = Fault::out_of_bounds;
  trips(fault, "dst reaches byte 4100 of a 4096-byte tensor",
        [](Bench& b) { Duplicate(b.ub(0), 0.0F, 1025); });
  trips(fault, "LocalTensor[]: offset is 1025", [](Bench& b) { static_cast<void>(b.ub(0)[1025]); });
  trips(fault, "GetWithOffset", [](Bench& b) { b.buffers[0].GetWithOffset<float>(8, 4096); });
  trips(fault, "Gather: src reaches byte 4100", [](Bench& b) { gather_at(b, 4096); });
  trips(fault, "src reaches byte 4100 of a 4096-byte tensor in global memory",
        [](Bench& b) { static_cast<void>(Bench::global(b.input).GetValue(1024)); });
  trips(fault, "in no buffer",
        [](Bench&) { static_cast<void>(Bench::global(nullptr).GetValue(0)); });
  trips(fault, "dst reaches byte 65 of a 64-byte", [](Bench& b) { b.store(0, 65); });
  trips(fault, "dst is an input", [](Bench& b) {
    DataCopyPad(Bench::global(b.input), b.ub(0), {1, 4, 0, 0, 0});
  });
}

TEST_CASE("A call or type that the architecture lacks is reported", "[sim]") {
  const Fault fault = Fault::unsupported;
  trips(fault, "Add: DAV_2201 does not have this call for bfloat16_t",
        [](Bench& b) { Add(b.ub<bfloat16_t>(0), b.ub<bfloat16_t>(1), b.ub<bfloat16_t>(2), 8); });
  trips(fault, "Subs: DAV_2201 does not have this call",
        [](Bench& b) { Subs(b.ub(0), b.ub(1), 1.0F, 8); });
  trips(fault, "for uint64_t",
        [](Bench& b) { Duplicate(b.ub<std::uint64_t>(0), std::uint64_t{1}, 8); });
  trips(fault, "for int32_t", [](Bench& b) { broadcast<std::int32_t, 1>(b, {8, 1}, {8, 8}); });
  trips(fault, "DataCopy (NDDMA): DAV_2201", [](Bench& b) { nddma(b, 2, 4); });
  trips(fault, "GetBroadcastTilingInfo", [](Bench& b) { broadcast_dynamic(b, 1, 8); });
  trips_on_3510(fault, "Mul: DAV_3510 does not have this call for int8_t", [](Bench& b) {
    Mul(b.ub<std::int8_t>(0), b.ub<std::int8_t>(1), b.ub<std::int8_t>(2), 8);
  });
  trips_on_3510(fault, "half to uint8_t with CAST_NONE", [](Bench& b) {
    Cast(b.ub<std::uint8_t>(0), b.ub<half>(1), RoundMode::CAST_NONE, 8);
  });
}

TEST_CASE("Forbidden overlap is reported", "[sim]") {
  const Fault fault = Fault::overlap;
  trips(fault, "Add: src0 overlaps dst", [](Bench& b) { Add(b.ub(0)[8], b.ub(0), b.ub(1), 16); });
  trips(fault, "Cast: src0 overlaps dst",
        [](Bench& b) { Cast(b.ub(0), b.ub<half>(0), RoundMode::CAST_NONE, 16); });
  trips(fault, "which the same call wrote", [](Bench& b) {
    Copy(b.ub(0)[8], b.ub(0), 8, 2, {1, 1, 1, 1});
  });
  trips(fault, "Brcb: dst", [](Bench& b) { Brcb(b.ub(0), b.ub(0), 1, {1, 8}); });
  trips_on_3510(fault, "loopDstStride is 3", [](Bench& b) {
    NdDmaDci();
    nddma(b, 2, 3);
  });
}

TEST_CASE("Undefined bytes are followed to the output", "[sim]") {
  const Fault fault = Fault::undefined_data;
  trips(fault, "undefined data reaches byte 0 of output 0", [](Bench& b) { b.store(0, 64); });
  trips(fault, "reaches byte 32", [](Bench& b) {  // Through arithmetic.
    Duplicate(b.ub(1), 1.0F, 8);
    Bench::settle();
    Add(b.ub(0), b.ub(1), b.ub(1), 16);
    Bench::settle();
    b.store(0, 64);
  });
  trips(fault, "reaches byte 8", [](Bench& b) {  // The fill after an 8-byte element.
    DataCopyPad(b.ub<std::uint64_t>(0), Bench::global<std::uint64_t>(b.input), {1, 8, 0, 0, 0}, {});
    Bench::settle();
    b.store(0, 32);
  });
  trips(fault, "GetValue: element 3", [](Bench& b) { static_cast<void>(b.ub(0).GetValue(3)); });
  trips(fault, "srcOffset[8] is undefined", [](Bench& b) { gather_at(b, 0, 9); });
}

TEST_CASE("A missing synchronisation is reported, with the flag that it needs", "[sim]") {
  const Fault fault = Fault::missing_sync;
  const Kernel load = [](Bench& b) { b.load(0, 64); };
  const Kernel fill = [](Bench& b) { Duplicate(b.ub(0), 1.0F, 16); };
  const Kernel use = [](Bench& b) { Adds(b.ub(1), b.ub(0), 1.0F, 16); };
  const Kernel store = [](Bench& b) { b.store(0, 64); };
  const Kernel peek = [](Bench& b) { static_cast<void>(b.ub(0).GetValue(0)); };
  const auto unordered = [&](const Kernel& first, const Kernel& second) {
    return [=](Bench& b) {
      load(b);
      Bench::settle();
      first(b);
      second(b);
    };
  };
  trips(fault, "expected a MTE2_V flag", unordered(load, use));
  trips(fault, "expected a V_MTE2 flag", unordered(use, load));
  trips(fault, "expected a V_MTE3 flag", unordered(fill, store));
  trips(fault, "expected a MTE3_V flag", unordered(store, fill));
  trips(fault, "expected a MTE2_MTE3 flag", unordered(load, store));
  trips(fault, "expected a V_S flag", unordered(fill, peek));
  trips(fault, "PipeBarrier<PIPE_MTE2>", unordered(load, load));
  trips(fault, "PipeBarrier<PIPE_V>", unordered(fill, use));
  CHECK(test::run_on(Arch::dav_3510, 0, unordered(fill, use)).report);
  trips(fault, "expected a MTE2_V flag", [&](Bench& b) {  // A flag covers only what came before it.
    SetFlag<HardEvent::MTE2_V>(0);
    load(b);
    WaitFlag<HardEvent::MTE2_V>(0);
    use(b);
  });
  trips_on_3510(fault, "NdDmaDci", [](Bench& b) { nddma(b, 2, 4); });
}

TEST_CASE("Flags have to pair, and the mask mode has to suit the call", "[sim]") {
  trips(Fault::unpaired_flag, "was never set", [](Bench&) { WaitFlag<HardEvent::V_MTE3>(1); });
  trips(Fault::unpaired_flag, "V_MTE3 id 1 is still set",
        [](Bench&) { SetFlag<HardEvent::V_MTE3>(1); });
  trips(Fault::unpaired_flag, "set twice", [](Bench&) {
    SetFlag<HardEvent::V_MTE3>(1);
    SetFlag<HardEvent::V_MTE3>(1);
  });
  trips(Fault::mask_mode, "SetVectorMask",
        [](Bench&) { SetVectorMask<float, MaskMode::COUNTER>(8); });
  trips(Fault::mask_mode, "Brcb", [](Bench& b) {
    SetMaskCount();
    Brcb(b.ub(0), b.ub(1), 1, {1, 8});
  });
}

TEST_CASE("Running out of UB, buffers or queues is reported", "[sim]") {
  const Fault fault = Fault::resources;
  const auto allocate = [](Bench& b, int count, std::int64_t bytes) {
    for (int i = 0; i < count; ++i) {
      TBuf<> more;
      b.pipe.InitBuffer(more, bytes);
    }
  };
  trips(fault, "len is 4097; 4096 bytes of UB are left", [&](Bench& b) { allocate(b, 1, 4097); });
  trips(fault, "more than 64 buffers", [&](Bench& b) { allocate(b, 62, 32); });
  trips(fault, "TPipe", [](Bench&) { const TPipe second; });
  trips(fault, "Select: needs 8192 bytes", [](Bench& b) {
    Select(b.ub(0), b.ub<std::uint8_t>(1), b.ub(2), b.ub(2), SELMODE::VSEL_TENSOR_TENSOR_MODE, 8);
  });
  trips(fault, "sharedTmpBuffer has 256 bytes; expected 512", [](Bench& b) {
    broadcast<half, 1>(b, {4, 1}, {4, 16}, 256);
  });
  trips_on_3510(fault, "needs 512 bytes", [&](Bench& b) {
    allocate(b, 1, 4096);
    broadcast_dynamic(b, 1, 8);
  });
  const auto with_queue = [](int buffers, int taken) {
    return [=](Bench& b) {
      TQue<TPosition::VECIN, 1> queue;
      b.pipe.InitBuffer(queue, buffers, 32);
      for (int i = 0; i < taken; ++i) {
        queue.AllocTensor<float>();
      }
    };
  };
  trips(fault, "num is 9", with_queue(9, 0));
  trips(fault, "every buffer of the queue is in use", with_queue(2, 3));
  trips(fault, "never freed", with_queue(2, 1));
}

TEST_CASE("Each output byte has to be written once, and not read afterwards", "[sim]") {
  const auto after_store = [](std::int64_t bytes, const Kernel& more) {
    return [=](Bench& b) {
      b.load(0, 64);
      Bench::settle();
      b.store(0, bytes);
      more(b);
    };
  };
  trips(Fault::never_written, "byte 63 of output 0 is never written",
        after_store(63, [](Bench&) {}));
  trips(Fault::written_twice, "byte 0 of output 0",
        after_store(64, [](Bench& b) { b.store(0, 1); }));
  trips(Fault::read_after_write, "byte 8 of output 0",
        after_store(64, [](Bench& b) { static_cast<void>(Bench::global(b.output).GetValue(2)); }));
  trips(Fault::trap, "Trap", [](Bench&) { Trap(); });
}

TEST_CASE("A store may not overtake this core's load of the same output bytes", "[sim]") {
  const auto load_then_store = [](bool ordered) {
    return [=](Bench& b) {
      b.load(0, 64);
      Bench::settle();
      DataCopyPad(b.ub(1), Bench::global(b.output)[3], {1, 4, 0, 0, 0}, {});
      if (ordered) {
        Bench::settle();
      }
      b.store(0, 64);
    };
  };
  trips(Fault::missing_sync, "byte 12 of output 0, which pipe MTE2 read", load_then_store(false));
  CHECK(test::run_on(Arch::dav_2201, 64, load_then_store(true)).report.message.empty());
}

TEST_CASE("Only the core that writes an output byte may read it, whichever runs first", "[sim]") {
  // Core i writes element i of three.
  const auto launch = [](std::int64_t reader, std::uint64_t element) {
    float memory[3] = {};
    brctile::sim::Device device(Arch::dav_2201, 16384);
    std::uint8_t* address = device.output(memory, 3);
    return device.launch(3, [&] {
      const GlobalTensor<float> output = Bench::global(address);
      Bench b;
      b.pipe.InitBuffer(b.buffers[0], 32);
      Duplicate(b.ub(0), GetBlockIdx() == reader ? output.GetValue(element) : 0.0F, 8);
      Bench::settle();
      DataCopyPad(output[GetBlockIdx()], b.ub(0), {1, 4, 0, 0, 0});
    });
  };
  CHECK(launch(1, 1).fault == Fault::none);
  CHECK(launch(2, 0).fault == Fault::read_after_write);
  CHECK(launch(0, 2).fault == Fault::write_after_read);
  CHECK(launch(0, 2).message ==
        "core 2, DataCopyPad (UB to GM): dst writes byte 8 of output 0, which another core reads");
}

TEST_CASE("A set of bytes holds the union of ranges that overlap or touch", "[sim]") {
  brctile::sim::detail::ByteSet set;
  set.add(10, 20);
  set.add(12, 14);
  set.add(30, 40);
  CHECK(set.first_in(19, 30) == 19);
  CHECK(set.first_in(20, 30) == -1);
  CHECK(set.first_in(20, 31) == 30);
  CHECK(set.first_missing() == 0);
  set.add(0, 10);
  CHECK(set.first_missing() == 20);
  set.add(5, 35);
  CHECK(set.first_missing() == 40);
}

TEST_CASE("Positions, mask modes and stray tensors are checked in every call", "[sim]") {
  const auto calculation_buffer = [](Bench& b) {
    TBuf<TPosition::VECCALC> work;
    b.pipe.InitBuffer(work, 32);
    return work.Get<float>();
  };
  trips_on_3510(Fault::unsupported, "dst is not in VECIN", [&](Bench& b) {
    NdDmaDci();
    DataCopy<float, 1>(calculation_buffer(b), Bench::global(b.input), {{{1}, {1}, {1}}, 0});
  });
  trips(Fault::unsupported, "NdDmaDci", [](Bench&) { NdDmaDci(); });
  const Kernel masked_calls[] = {
      [](Bench& b) {
        Copy(b.ub(0), b.ub(1), 8, 1, {1, 1, 8, 8});
      },
      [](Bench& b) { Gather(b.ub(0), b.ub(1), b.ub<std::uint32_t>(2), 0, 8); }};
  for (const Kernel& call : masked_calls) {
    trips(Fault::mask_mode, "counter mode", [&](Bench& b) {
      SetMaskCount();
      call(b);
    });
  }
  trips_on_3510(Fault::overlap, "selMask overlaps dst", [](Bench& b) {
    Select(b.ub(0), b.ub<std::uint8_t>(0), b.ub(2), b.ub(2), SELMODE::VSEL_TENSOR_TENSOR_MODE, 8);
  });
  trips(Fault::out_of_bounds, "GlobalTensor[]: offset is -1",
        [](Bench& b) { static_cast<void>(Bench::global(b.input)[~std::uint64_t{0}]); });
  LocalTensor<float> of_another_core;
  test::run_on(Arch::dav_2201, 0, [&](Bench& b) { of_another_core = calculation_buffer(b); });
  trips(Fault::out_of_bounds, "outside the UB",
        [&](Bench&) { Duplicate(of_another_core, 0.0F, 8); });
  CHECK_THROWS_AS(GetBlockIdx(), std::logic_error);
}

TEST_CASE("A queue's life cycle, and the event ids, are checked", "[sim]") {
  using Queue = TQue<TPosition::VECOUT, 1>;
  const auto with_tensor = [](auto misuse) {
    return [=](Bench& b) {
      Queue queue;
      b.pipe.InitBuffer(queue, 2, 32);
      const LocalTensor<float> tensor = queue.AllocTensor<float>();
      misuse(queue, tensor);
      misuse(queue, tensor);
    };
  };
  const Fault fault = Fault::resources;
  trips(fault, "its depth of 1",
        with_tensor([](Queue& queue, auto tensor) { queue.EnQue(tensor); }));
  trips(fault, "the queue is empty", with_tensor([](Queue& queue, auto) { queue.DeQue<float>(); }));
  trips(fault, "the queue is empty", with_tensor([](Queue& queue, auto) { queue.DeQue(); }));
  trips(fault, "already free",
        with_tensor([](Queue& queue, auto tensor) { queue.FreeTensor(tensor); }));
  trips(fault, "all 8 ids are taken", [](Bench& b) {
    for (int i = 0; i < 9; ++i) {
      b.pipe.AllocEventID<HardEvent::V_S>();
    }
  });
  trips(Fault::field_range, "len is 0", [](Bench& b) { b.pipe.InitBuffer(b.buffers[0], 0); });
}
