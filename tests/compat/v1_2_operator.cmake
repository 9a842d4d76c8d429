brctile_add_operator(decay ${decay_folder} TYPES float32 ARCHS 3510 HOST op_host/*.cpp
                     KERNEL op_kernel/decay.cpp)
