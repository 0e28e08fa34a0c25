// Functions that CUDA has dropped. Using one is an error that shows today's spelling.
#pragma once

#define WARPCC_DROPPED(today) __attribute__((unavailable("is no longer part of CUDA; write " today)))

template <class T> WARPCC_DROPPED("`__shfl_sync(0xffffffff, value, lane)`") T __shfl(T, int, int = 32);
template <class T> WARPCC_DROPPED("`__shfl_up_sync(0xffffffff, value, delta)`") T __shfl_up(T, unsigned, int = 32);
template <class T> WARPCC_DROPPED("`__shfl_down_sync(0xffffffff, value, delta)`") T __shfl_down(T, unsigned, int = 32);
template <class T> WARPCC_DROPPED("`__shfl_xor_sync(0xffffffff, value, lanes)`") T __shfl_xor(T, int, int = 32);

WARPCC_DROPPED("`__all_sync(0xffffffff, predicate)`") int __all(int);
WARPCC_DROPPED("`__any_sync(0xffffffff, predicate)`") int __any(int);
WARPCC_DROPPED("`__ballot_sync(0xffffffff, predicate)`") unsigned __ballot(int);
