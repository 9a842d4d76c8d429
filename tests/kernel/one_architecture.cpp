// Built for DAV_2201 alone. The exit status is the test.

#include <brctile/sim/device.hpp>

namespace {

int branch_taken = 0;

void kernel() {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 32);
  AscendC::Duplicate(buffer.Get<float>(), 1.0F, 8);
#if __NPU_ARCH__ == 2201
  branch_taken = 2201;
#endif
}

}  // namespace

int main() {
  using brctile::Arch;
  using brctile::sim::Device;
  const bool own = Device(Arch::dav_2201, 16384).launch(1, kernel).ok();
  const bool other = Device(Arch::dav_3510, 16384).launch(1, kernel).ok();
  return own && branch_taken == 2201 && !other ? 0 : 1;
}
