// Device code takes nothing more from this than from <cublas_v2.h>.
#pragma once
#include <cublas_v2.h>
