// Makes the standard library's names available under cuda::std too.
#pragma once
#include <stdint.h>

namespace cuda {
namespace std {
using namespace ::std;
}
}
