// All that differs between a GPU and a CPU. A plain C++ compiler builds the same trainer, slowly, for its checks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <vector>

#ifdef __CUDACC__

#define DEVICE __device__
#define INLINE __device__ __forceinline__
#define OUTLINE __device__ __noinline__
#define ANYWHERE __host__ __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

inline void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <int BLOCKS, class Work>
__global__ void __launch_bounds__(128, BLOCKS) run_each(int count, Work work) {
    int index = blockIdx.x * 128 + threadIdx.x;
    if (index < count) work(index);
}

// Calls `work` with every index below `count`. At least `BLOCKS` blocks of threads fit one multiprocessor.
template <int BLOCKS = 4, class Work>
void each(int count, Work work) {
    run_each<BLOCKS><<<(count + 127) / 128, 128>>>(count, work);
    check(cudaGetLastError());
}

inline void finish() { check(cudaStreamSynchronize(cudaStreamPerThread)); }

inline void* allocate(size_t bytes) {
    void* memory;
    check(cudaMalloc(&memory, bytes));
    check(cudaMemset(memory, 0, bytes));
    return memory;
}

inline void release(void* memory) { cudaFree(memory); }
inline void copy(void* to, const void* from, size_t bytes) { check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); }

INLINE int ones(uint32_t bits) { return __popc(bits); }
INLINE int lowest(uint32_t bits) { return __ffs(bits) - 1; }
INLINE uint32_t reversed(uint32_t bits) { return __brev(bits); }
INLINE uint32_t odd_bytes(uint32_t word) { return __byte_perm(word, 0, 0x4341); }

template <class T>
INLINE T add_to(T* sum, T term) {
    return atomicAdd(sum, term);
}

#if __CUDA_ARCH__ < 900
INLINE void add_to(float4* sum, float4 term) {
    atomicAdd(&sum->x, term.x), atomicAdd(&sum->y, term.y), atomicAdd(&sum->z, term.z), atomicAdd(&sum->w, term.w);
}
#endif

#else

#define DEVICE
#define INLINE inline
#define OUTLINE
#define ANYWHERE inline
#define UNROLL
#define ROLLED

using std::max, std::min;

struct alignas(16) float4 {
    float x, y, z, w;
};

struct alignas(16) uint4 {
    uint32_t x, y, z, w;
};

template <int BLOCKS = 4, class Work>
void each(int count, Work work) {
    for (int index = 0; index < count; index++) work(index);
}

inline void finish() {}

inline void* allocate(size_t bytes) {
    void* memory = calloc(bytes, 1);
    if (!memory) throw std::runtime_error("out of memory");
    return memory;
}

inline void release(void* memory) { free(memory); }
inline void copy(void* to, const void* from, size_t bytes) { memcpy(to, from, bytes); }

inline int ones(uint32_t bits) { return __builtin_popcount(bits); }
inline int lowest(uint32_t bits) { return __builtin_ffs(bits) - 1; }
inline uint32_t odd_bytes(uint32_t word) { return word >> 8 & 0x00ff00ff; }

inline uint32_t reversed(uint32_t bits) {
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return __builtin_bswap32((bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f));
}

template <class T>
T add_to(T* sum, T term) {
    T before = *sum;
    *sum = before + term;
    return before;
}

#endif

ANYWHERE float4 operator+(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
ANYWHERE float4 operator*(float4 a, float factor) { return {a.x * factor, a.y * factor, a.z * factor, a.w * factor}; }
ANYWHERE float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
ANYWHERE float clamp(float value, float least, float most) { return fminf(fmaxf(value, least), most); }

ANYWHERE float4 clamp(float4 a, float least, float most) {
    return {clamp(a.x, least, most), clamp(a.y, least, most), clamp(a.z, least, most), clamp(a.w, least, most)};
}

// Memory of the device, which starts as zeros.
template <class T>
struct Buffer {
    size_t length;
    T* data;

    explicit Buffer(size_t length) : length(length), data(static_cast<T*>(allocate(length * sizeof(T)))) {}
    explicit Buffer(const std::vector<T>& values) : Buffer(values.size()) { write(values); }
    Buffer(const Buffer&) = delete;
    ~Buffer() { release(data); }

    void write(const std::vector<T>& values) { copy(data, values.data(), length * sizeof(T)); }

    std::vector<T> read() const {
        std::vector<T> values(length);
        copy(values.data(), data, length * sizeof(T));
        return values;
    }
};

// SplitMix64 (Steele, Lea and Flood).
struct Random {
    uint64_t state;

    ANYWHERE uint64_t next() {
        uint64_t mixed = state += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return mixed ^ mixed >> 31;
    }

    ANYWHERE uint32_t below(uint32_t limit) { return (next() >> 32) * limit >> 32; }
    ANYWHERE float fraction() { return (next() >> 40) / float(1 << 24); }
};
