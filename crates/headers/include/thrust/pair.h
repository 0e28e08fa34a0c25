// thrust::pair comes with its tuple.
#pragma once
#include <thrust/tuple.h>
