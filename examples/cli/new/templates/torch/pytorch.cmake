# Defines the target `pytorch`, with the headers and the libraries of Python_EXECUTABLE's PyTorch.
# It sets `pytorch_error` instead if that Python cannot import torch.

find_package(Python REQUIRED COMPONENTS Interpreter)

# pip hides the installed packages from a build by variables of the environment, which -E ignores.
function(ask_python result code)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env TORCH_DEVICE_BACKEND_AUTOLOAD=0 ${Python_EXECUTABLE} -E -c "${code}"
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE errors RESULT_VARIABLE failed)
  set(${result} "${answer}" PARENT_SCOPE)
  if(failed)
    set(pytorch_error "${Python_EXECUTABLE} failed. Name another with -DPython_EXECUTABLE=...\n${errors}" PARENT_SCOPE)
  endif()
endfunction()

ask_python(torch_includes "import os, torch, torch.utils.cpp_extension as extension
print(int(torch.compiled_with_cxx11_abi()), os.path.dirname(torch.__file__),
      *filter(os.path.isdir, extension.include_paths()), sep=';')")
if(NOT pytorch_error)
  list(POP_FRONT torch_includes torch_abi torch_folder)
  add_library(pytorch INTERFACE IMPORTED)
  target_include_directories(pytorch INTERFACE ${torch_includes})
  target_compile_definitions(pytorch INTERFACE _GLIBCXX_USE_CXX11_ABI=${torch_abi})
  target_link_libraries(pytorch INTERFACE ${torch_folder}/lib/libtorch_cpu.so ${torch_folder}/lib/libc10.so)
endif()
