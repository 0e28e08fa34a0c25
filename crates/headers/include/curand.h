// The types of cuRAND's host library that kernels take as parameters.
#pragma once

#define CURAND_H_

typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
