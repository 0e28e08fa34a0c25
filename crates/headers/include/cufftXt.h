// Device code takes nothing more from this than from <cufft.h>.
#pragma once
#include <cufft.h>
