// The part of <stdio.h> that device code can use.
#pragma once
#include <warpcc/device/runtime.h>

typedef struct _IO_FILE FILE;

#define EOF (-1)
#define BUFSIZ 8192

namespace std {
using ::FILE;
using ::printf;
}
