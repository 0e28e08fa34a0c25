// A part of CUB that programs also include by name.
#pragma once
#include <warpcc/cub/thread.h>
