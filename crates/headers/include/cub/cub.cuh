// The parts of CUB that run inside a kernel: warp and block reductions, scans, loads and stores, and a block's sort.
#pragma once
#include <warpcc/cub/load_store.h>
#include <warpcc/cub/reduce.h>
#include <warpcc/cub/scan.h>
#include <warpcc/cub/sort.h>
#include <warpcc/cub/thread.h>
