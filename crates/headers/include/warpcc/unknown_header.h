// Stands in for a system header that is not built in. Nearly all of them bring in these types.
#pragma once
#include <stdint.h>
