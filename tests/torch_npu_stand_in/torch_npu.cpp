// A stand-in for torch_npu, with two devices. Each has a queue that runs nothing until the host
// asks for a result, and then runs on another thread. So a launch that goes past the queue, takes
// the wrong device or keeps a reference to the caller's stack gives wrong data every time.

#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/set_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/library.h>

#include <future>

#include "torch_npu/csrc/core/npu/NPUFormat.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace {

constexpr c10::DeviceType npu = c10::DeviceType::PrivateUse1;

struct Queue {
  std::vector<std::function<int()>> tasks;
  stand_in::Stream stream;

  void drain() {
    std::async(std::launch::async, [waiting = std::exchange(tasks, {})] {
      for (const std::function<int()>& task : waiting) {
        task();
      }
    }).get();
    TORCH_CHECK(aclrtSynchronizeStream(&stream) == ACL_SUCCESS, aclGetRecentErrMsg());
  }
};

Queue queues[2];
c10::DeviceIndex current_device = 0;
std::map<const void*, std::int64_t> private_formats;

struct Guard final : c10::impl::NoOpDeviceGuardImpl<npu> {
  c10::Device exchangeDevice(c10::Device device) const override {
    const c10::Device before = getDevice();
    setDevice(device);
    return before;
  }
  c10::Device getDevice() const override { return {npu, current_device}; }
  void setDevice(c10::Device device) const override { uncheckedSetDevice(device); }
  void uncheckedSetDevice(c10::Device device) const noexcept override {
    if (device.has_index()) {
      current_device = device.index();
    }
  }
  c10::DeviceIndex deviceCount() const noexcept override { return 2; }
};

/// As in torch_npu, memory that is freed stays valid for the tasks that are already in the queue.
struct Allocator final : c10::Allocator {
  template <int Device>
  static void release(void* memory) {
    private_formats.erase(memory);
    queues[Device].tasks.emplace_back([memory] { return aclrtFree(memory); });
  }

  c10::DataPtr allocate(std::size_t bytes) override {
    void* memory = nullptr;
    aclrtMalloc(&memory, bytes + 1, ACL_MEM_MALLOC_HUGE_FIRST);
    return {memory, memory, current_device == 0 ? release<0> : release<1>, {npu, current_device}};
  }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
} allocator;

struct Hooks final : at::PrivateUse1HooksInterface {
  bool hasPrimaryContext(c10::DeviceIndex /*device*/) const override { return true; }
  bool isAvailable() const override { return true; }
};

at::Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                         std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
                         std::optional<at::Device> device, std::optional<bool> /*is_pinned*/) {
  const c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_strided_generic(sizes, strides, &allocator,
                                           c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
                                           c10::dtype_or_default(type));
}

at::Tensor empty(c10::IntArrayRef sizes, std::optional<at::ScalarType> type,
                 std::optional<at::Layout> /*layout*/, std::optional<at::Device> device,
                 std::optional<bool> /*is_pinned*/, std::optional<at::MemoryFormat> format) {
  const c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_generic(sizes, &allocator,
                                   c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
                                   c10::dtype_or_default(type), format);
}

/// The same memory, as a tensor of the CPU.
at::Tensor on_host(const at::Tensor& tensor) {
  return at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.dtype());
}

/// A copy to a device waits in its queue, like any operator.
at::Tensor copy_from(const at::Tensor& from, const at::Tensor& to, bool /*non_blocking*/) {
  if (from.device() != to.device() && !from.is_cpu()) {
    queues[from.device().index()].drain();
  }
  if (to.is_cpu()) {
    on_host(to).copy_(on_host(from));
    return to;
  }
  const at::Tensor source = from.device() == to.device() ? on_host(from) : on_host(from).clone();
  queues[to.device().index()].tasks.emplace_back([source, target = on_host(to)] {
    target.copy_(source);
    return 0;
  });
  return to;
}

void run_on_cpu(const c10::OperatorHandle& called, torch::jit::Stack* stack) {
  at::native::cpu_fallback(called, stack);
}

}  // namespace

void* c10_npu::NPUStream::stream(bool need_empty) const {
  if (need_empty) {
    queues[device].drain();
  }
  return &queues[device].stream;
}

c10_npu::NPUStream c10_npu::getCurrentNPUStream(c10::DeviceIndex device_index) {
  return {device_index < 0 ? current_device : device_index};
}

std::int64_t at_npu::native::get_npu_format(const at::Tensor& self) {
  const auto found = private_formats.find(self.storage().data());
  return found == private_formats.end() ? std::int64_t{ACL_FORMAT_ND} : found->second;
}

void at_npu::native::OpCommand::RunOpApi(const std::string& /*op_name*/, std::function<int()> func,
                                         bool sync) {
  queues[current_device].tasks.push_back(std::move(func));
  if (sync) {
    queues[current_device].drain();
  }
}

TORCH_LIBRARY(stand_in, library) {
  aclrtSetDevice(0);
  c10::SetAllocator(npu, &allocator);
  at::RegisterPrivateUse1HooksInterface(new Hooks);
  c10::impl::DeviceGuardImplRegistrar guard(npu, new Guard);
  library.def("waiting", [] { return static_cast<std::int64_t>(queues[0].tasks.size()); });
  library.def("set_format", [](const at::Tensor& tensor, std::int64_t format) {
    private_formats[tensor.storage().data()] = format;
  });
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", &empty);
  library.impl("empty_strided", &empty_strided);
  library.impl("_copy_from", &copy_from);
  library.impl("_copy_from_and_resize", [](const at::Tensor& from, const at::Tensor& to) {
    if (to.sizes() != from.sizes()) {
      to.set_data(at::Tensor(empty(from.sizes(), to.scalar_type(), {}, to.device(), {}, {})));
    }
    return copy_from(from, to, false);
  });
  library.impl("as_strided", &at::native::as_strided_tensorimpl);
  library.impl("view", &at::native::view);
  library.impl("_reshape_alias", &at::native::_reshape_alias);
  library.impl("set_.source_Storage", &at::native::set_);
  library.impl("set_.source_Storage_storage_offset", &at::native::set_storage_cpu_);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<&run_on_cpu>());
}
