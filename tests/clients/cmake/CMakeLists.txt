cmake_minimum_required(VERSION 3.20)
project(kernels NONE)

find_program(WARPCC warpcc REQUIRED)
add_custom_command(
  OUTPUT scale.ptx
  COMMAND ${WARPCC} -ptx -arch=sm_90 -MD -MF scale.d ${CMAKE_CURRENT_SOURCE_DIR}/scale.cu -o scale.ptx
  DEPENDS scale.cu
  DEPFILE scale.d
  VERBATIM)
add_custom_target(kernels ALL DEPENDS scale.ptx)
