// Makes the standard library's names available under cuda::std too.
//
// The few types that are defined apart there sit in the inline namespace __4, because that is part
// of the names of the kernels that take them.
#pragma once
#include <stdint.h>

namespace cuda {
namespace std {
using namespace ::std;
}
}
