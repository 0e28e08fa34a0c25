// Stands in for a system header that is not built in. Nearly all of them bring in the integer types,
// and files rely on those of C++ to bring in the others.
#pragma once
#include <functional>
#include <limits>
#include <memory>
#include <stdint.h>
#include <tuple>
#include <vector>
