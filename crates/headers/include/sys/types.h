// The POSIX and BSD type names that the C library brings into every program.
#pragma once

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef __INT64_TYPE__ int64_t;

typedef unsigned char u_int8_t;
typedef unsigned short u_int16_t;
typedef unsigned u_int32_t;
typedef __UINT64_TYPE__ u_int64_t;

typedef unsigned char u_char;
typedef unsigned short u_short;
typedef unsigned u_int;
typedef unsigned long u_long;

typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;
