// Fetches from texture objects.
//
// The hardware always returns four 32-bit channels. The texel type, a scalar or a vector of one,
// two or four elements, says how to read them and how many to keep.
#pragma once
#include <driver_types.h>
#include <vector_types.h>
#include <warpcc/ptx.h>

namespace __warpcc {
template <class Texel, bool is_vector = __is_class(Texel)> struct channel_of {
    typedef Texel type;
};
template <class Texel> struct channel_of<Texel, true> {
    typedef decltype(Texel::x) type;
};

template <class Texel, class Word> Texel make_texel(Word r, Word g, Word b, Word a) {
    typedef typename channel_of<Texel>::type Channel;
    static_assert(sizeof(Texel) != 3 * sizeof(Channel), "a texel has one, two or four channels");
    if constexpr (sizeof(Texel) == sizeof(Channel)) {
        return Texel{(Channel)r};
    } else if constexpr (sizeof(Texel) == 2 * sizeof(Channel)) {
        return Texel{(Channel)r, (Channel)g};
    } else {
        return Texel{(Channel)r, (Channel)g, (Channel)b, (Channel)a};
    }
}
}

// A plain fetch, and one from a sparse texture, which also says whether the texel has memory.
// In `address`, %5 is the texture and the listed operands begin at %6.
#define WARPCC_FETCH_PLAIN(constraint, opcode, address, ...)                  \
    asm volatile(opcode " {%0, %1, %2, %3}, " address ";"                     \
                 : constraint(r), constraint(g), constraint(b), constraint(a) \
                 : "n"(0), "l"(texture), __VA_ARGS__);

#define WARPCC_FETCH_SPARSE(constraint, opcode, address, ...)                                    \
    unsigned has_memory;                                                                         \
    asm volatile("{\n\t.reg .pred holds;\n\t" opcode " {%0, %1, %2, %3}|holds, " address ";\n\t" \
                 "selp.b32 %4, 1, 0, holds;\n\t}"                                                \
                 : constraint(r), constraint(g), constraint(b), constraint(a), "=r"(has_memory)  \
                 : "l"(texture), __VA_ARGS__);                                                   \
    *is_resident = has_memory != 0;

#define WARPCC_NEEDS_PLAIN
#define WARPCC_NEEDS_SPARSE WARPCC_SINCE(600)

#define WARPCC_FETCH_AS(kind, Word, ...) \
    Word r, g, b, a;                     \
    WARPCC_FETCH_##kind(__VA_ARGS__)     \
    return __warpcc::make_texel<T>(r, g, b, a);

#define WARPCC_FETCH(kind, opcode, coordinate, ...)                                      \
    typedef typename __warpcc::channel_of<T>::type Channel;                              \
    static_assert(sizeof(Channel) <= 4, "a texture's channels have at most 32 bits");    \
    if constexpr (__is_same(Channel, float)) {                                           \
        WARPCC_FETCH_AS(kind, float, "=f", opcode ".v4.f32." coordinate, __VA_ARGS__)    \
    } else if constexpr ((Channel)-1 < 0) {                                              \
        WARPCC_FETCH_AS(kind, int, "=r", opcode ".v4.s32." coordinate, __VA_ARGS__)      \
    } else {                                                                             \
        WARPCC_FETCH_AS(kind, unsigned, "=r", opcode ".v4.u32." coordinate, __VA_ARGS__) \
    }

// Each fetch either returns the texel or stores it through a first parameter.
#define WARPCC_TEXTURE_OF(kind, name, parameters, arguments, ...)                                        \
    template <class T> WARPCC_NEEDS_##kind T name(cudaTextureObject_t texture, WARPCC_LIST parameters) { \
        WARPCC_FETCH(kind, __VA_ARGS__)                                                                  \
    }                                                                                                    \
    template <class T> void name(T* texel, cudaTextureObject_t texture, WARPCC_LIST parameters) {        \
        *texel = name<T>(texture, WARPCC_LIST arguments);                                                \
    }

#define WARPCC_TEXTURE(...) WARPCC_TEXTURE_OF(PLAIN, __VA_ARGS__)
#define WARPCC_SPARSE_TEXTURE(name, parameters, arguments, ...)                  \
    WARPCC_TEXTURE(name, parameters, arguments, __VA_ARGS__)                     \
    WARPCC_TEXTURE_OF(SPARSE, name, (WARPCC_LIST parameters, bool* is_resident), \
                      (WARPCC_LIST arguments, is_resident), __VA_ARGS__)

WARPCC_TEXTURE(tex1Dfetch, (int x), (x), "tex.1d", "s32", "[%5, {%6}]", "r"(x))
WARPCC_TEXTURE(tex1D, (float x), (x), "tex.1d", "f32", "[%5, {%6}]", "f"(x))
WARPCC_SPARSE_TEXTURE(tex2D, (float x, float y), (x, y), "tex.2d", "f32", "[%5, {%6, %7}]", "f"(x), "f"(y))
WARPCC_SPARSE_TEXTURE(tex3D, (float x, float y, float z), (x, y, z),
                      "tex.3d", "f32", "[%5, {%6, %7, %8, %8}]", "f"(x), "f"(y), "f"(z))
WARPCC_TEXTURE(texCubemap, (float x, float y, float z), (x, y, z),
               "tex.cube", "f32", "[%5, {%6, %7, %8, %8}]", "f"(x), "f"(y), "f"(z))
WARPCC_TEXTURE(tex1DLayered, (float x, int layer), (x, layer),
               "tex.a1d", "f32", "[%5, {%6, %7}]", "r"(layer), "f"(x))
WARPCC_SPARSE_TEXTURE(tex2DLayered, (float x, float y, int layer), (x, y, layer),
                      "tex.a2d", "f32", "[%5, {%6, %7, %8, %8}]", "r"(layer), "f"(x), "f"(y))
WARPCC_TEXTURE(texCubemapLayered, (float x, float y, float z, int layer), (x, y, z, layer),
               "tex.acube", "f32", "[%5, {%6, %7, %8, %9}]", "r"(layer), "f"(x), "f"(y), "f"(z))

// With a stated mipmap level.
WARPCC_TEXTURE(tex1DLod, (float x, float level), (x, level),
               "tex.level.1d", "f32", "[%5, {%6}], %7", "f"(x), "f"(level))
WARPCC_SPARSE_TEXTURE(tex2DLod, (float x, float y, float level), (x, y, level),
                      "tex.level.2d", "f32", "[%5, {%6, %7}], %8", "f"(x), "f"(y), "f"(level))
WARPCC_SPARSE_TEXTURE(tex3DLod, (float x, float y, float z, float level), (x, y, z, level),
                      "tex.level.3d", "f32", "[%5, {%6, %7, %8, %8}], %9", "f"(x), "f"(y), "f"(z), "f"(level))
WARPCC_TEXTURE(texCubemapLod, (float x, float y, float z, float level), (x, y, z, level),
               "tex.level.cube", "f32", "[%5, {%6, %7, %8, %8}], %9", "f"(x), "f"(y), "f"(z), "f"(level))
WARPCC_TEXTURE(tex1DLayeredLod, (float x, int layer, float level), (x, layer, level),
               "tex.level.a1d", "f32", "[%5, {%6, %7}], %8", "r"(layer), "f"(x), "f"(level))
WARPCC_SPARSE_TEXTURE(tex2DLayeredLod, (float x, float y, int layer, float level), (x, y, layer, level),
                      "tex.level.a2d", "f32", "[%5, {%6, %7, %8, %8}], %9", "r"(layer), "f"(x), "f"(y), "f"(level))
WARPCC_TEXTURE(texCubemapLayeredLod, (float x, float y, float z, int layer, float level), (x, y, z, layer, level),
               "tex.level.acube", "f32", "[%5, {%6, %7, %8, %9}], %10", "r"(layer), "f"(x), "f"(y), "f"(z), "f"(level))

// With the level chosen from the gradients of the coordinates.
WARPCC_TEXTURE(tex1DGrad, (float x, float dx, float dy), (x, dx, dy),
               "tex.grad.1d", "f32", "[%5, {%6}], {%7}, {%8}", "f"(x), "f"(dx), "f"(dy))
WARPCC_SPARSE_TEXTURE(tex2DGrad, (float x, float y, float2 dx, float2 dy), (x, y, dx, dy),
                      "tex.grad.2d", "f32", "[%5, {%6, %7}], {%8, %9}, {%10, %11}",
                      "f"(x), "f"(y), "f"(dx.x), "f"(dx.y), "f"(dy.x), "f"(dy.y))
WARPCC_SPARSE_TEXTURE(tex3DGrad, (float x, float y, float z, float4 dx, float4 dy), (x, y, z, dx, dy),
                      "tex.grad.3d", "f32", "[%5, {%6, %7, %8, %8}], {%9, %10, %11, %11}, {%12, %13, %14, %14}",
                      "f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z))
WARPCC_TEXTURE(texCubemapGrad, (float x, float y, float z, float4 dx, float4 dy), (x, y, z, dx, dy),
               "tex.grad.cube", "f32", "[%5, {%6, %7, %8, %8}], {%9, %10, %11, %11}, {%12, %13, %14, %14}",
               "f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z))
WARPCC_TEXTURE(tex1DLayeredGrad, (float x, int layer, float dx, float dy), (x, layer, dx, dy),
               "tex.grad.a1d", "f32", "[%5, {%6, %7}], {%8}, {%9}", "r"(layer), "f"(x), "f"(dx), "f"(dy))
WARPCC_SPARSE_TEXTURE(tex2DLayeredGrad, (float x, float y, int layer, float2 dx, float2 dy), (x, y, layer, dx, dy),
                      "tex.grad.a2d", "f32", "[%5, {%6, %7, %8, %8}], {%9, %10}, {%11, %12}",
                      "r"(layer), "f"(x), "f"(y), "f"(dx.x), "f"(dx.y), "f"(dy.x), "f"(dy.y))
WARPCC_TEXTURE(texCubemapLayeredGrad, (float x, float y, float z, int layer, float4 dx, float4 dy),
               (x, y, z, layer, dx, dy),
               "tex.grad.acube", "f32", "[%5, {%6, %7, %8, %9}], {%10, %11, %12, %12}, {%13, %14, %15, %15}",
               "r"(layer), "f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z))

// One channel of each of the four texels that bilinear filtering would blend.
#define WARPCC_GATHER(kind, parameters, arguments)                                                                               \
    template <class T> WARPCC_NEEDS_##kind T tex2Dgather(cudaTextureObject_t texture, WARPCC_LIST parameters, int channel = 0) { \
        if (channel == 0) {                                                                                                      \
            WARPCC_FETCH(kind, "tld4.r.2d", "f32", "[%5, {%6, %7}]", "f"(x), "f"(y))                                             \
        } else if (channel == 1) {                                                                                               \
            WARPCC_FETCH(kind, "tld4.g.2d", "f32", "[%5, {%6, %7}]", "f"(x), "f"(y))                                             \
        } else if (channel == 2) {                                                                                               \
            WARPCC_FETCH(kind, "tld4.b.2d", "f32", "[%5, {%6, %7}]", "f"(x), "f"(y))                                             \
        } else {                                                                                                                 \
            WARPCC_FETCH(kind, "tld4.a.2d", "f32", "[%5, {%6, %7}]", "f"(x), "f"(y))                                             \
        }                                                                                                                        \
    }                                                                                                                            \
    template <class T>                                                                                                           \
    void tex2Dgather(T* texels, cudaTextureObject_t texture, WARPCC_LIST parameters, int channel = 0) {                          \
        *texels = tex2Dgather<T>(texture, WARPCC_LIST arguments, channel);                                                       \
    }

WARPCC_GATHER(PLAIN, (float x, float y), (x, y))
WARPCC_GATHER(SPARSE, (float x, float y, bool* is_resident), (x, y, is_resident))
