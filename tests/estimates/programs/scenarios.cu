// Small programs for the tests of `cuclinic profile`, each chosen by its name.
#include "jobs.h"

__global__ void strided(float* out, const float* in) {
    out[thread_number()] = in[thread_number() * 8];  // eight times the sectors
}

__global__ void conflicted(float* out, int rounds) {
    __shared__ float tile[32][32];
    tile[threadIdx.x / 32][threadIdx.x % 32] = 1;
    __syncthreads();
    float total = 0;
    for (int k = 0; k < rounds; ++k) {
        total += tile[threadIdx.x % 32][k % 32];  // all in one bank
    }
    out[thread_number()] = total;
}

__global__ void contended(float* total) {
    atomicAdd(total, 1.0f);  // all at one address
}

__global__ void alone(float* values, int n) {
    for (int i = 0; i < n; ++i) {
        values[i] = values[i] * 0.1 + 1;  // in double precision
    }
}

__global__ void __launch_bounds__(1024, 2) spilling(float* values, int rounds) {
    float own[48];
    for (int k = 0; k < 48; ++k)
        own[k] = values[threadIdx.x + k];
    for (int round = 0; round < rounds; ++round)
        for (int k = 0; k < 48; ++k)
            own[k] += own[(k + 7) % 48] * own[(k + 19) % 48];
    for (int k = 0; k < 48; ++k)
        values[2048 + 1024 * k + threadIdx.x] = own[k];
}

__global__ void roomy(float* out) {
    extern __shared__ float room[];
    room[threadIdx.x] = 1;
    if (threadIdx.x % 32 < 4) {
        for (int k = 0; k < 20; ++k)
            out[thread_number()] += sinf(room[threadIdx.x] + k);
    }
}

template <int Value>
__global__ void set_one(int* out) {
    *out = Value;
}

void mistakes() {
    float *in = zeros<float>(1 << 23), *out = zeros<float>(1 << 20);
    strided<<<4096, 256>>>(out, in);
    conflicted<<<132, 1024>>>(out, 32);
    contended<<<132, 256>>>(out);
    alone<<<1, 1>>>(out, 1000);
    spilling<<<1, 1024>>>(out, 1);
    roomy<<<132, 128, 40'000>>>(out);
    set_one<1><<<1, 1>>>(reinterpret_cast<int*>(out));
    set_one<2><<<1, 1>>>(reinterpret_cast<int*>(out));
}

// Its blocks differ in length, and each leaves a 1.
__global__ void mark(int* out, int rounds) {
    unsigned value = thread_number();
    for (int k = 0; k < rounds + blockIdx.x % 7; ++k)
        value = mix(value);
    out[thread_number()] = value != 0x12345;
}

__global__ void follow(int* out, const int* places) {
    out[places[thread_number()]] = 1;
}

template <typename Work>
float milliseconds_of(Work work) {
    cudaEvent_t start, stop;
    require(cudaEventCreate(&start));
    require(cudaEventCreate(&stop));
    require(cudaEventRecord(start));
    work();
    require(cudaEventRecord(stop));
    require(cudaEventSynchronize(stop));
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds;
}

void marks(int rounds) {
    const int n = 1 << 21;
    int *first = zeros<int>(n), *second = zeros<int>(n);
    const float milliseconds = milliseconds_of([&] {
        for (int i = 0; i < 10; ++i)
            mark<<<n / 256, 256>>>(first, rounds);
    });
    follow<<<1, 256>>>(second, first + n / 2);
    std::vector<int> found(n);
    require(cudaMemcpy(found.data(), first, n * sizeof(int), cudaMemcpyDeviceToHost));
    const bool complete = std::count(found.begin(), found.end(), 1) == n;
    std::printf("%f %s\n", 100 * milliseconds, complete ? "complete" : "incomplete");
    if (!complete)
        std::exit(3);
}

// Each block waits for the last one, so none of them can be left out.
__global__ void meet(unsigned* arrived, int rounds) {
    unsigned value = thread_number();
    for (int k = 0; k < rounds; ++k)
        value = mix(value);
    if (threadIdx.x == 0 || value == 0x12345) {
        atomicAdd(arrived, 1);
        while (*static_cast<volatile unsigned*>(arrived) < gridDim.x) {
        }
    }
}

void pipeline(int count) {
    const int n = 1 << 18;
    float *pinned = nullptr, *d_values = zeros<float>(4 * n);
    require(cudaMallocHost(&pinned, 4 * n * sizeof(float)));
    std::fill(pinned, pinned + 4 * n, 1.0f);
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams)
        require(cudaStreamCreate(&stream));
    for (int part = 0; part < 12; ++part) {
        float *host = pinned + part % 4 * n, *device = d_values + part % 4 * n;
        const cudaStream_t stream = streams[part % count];
        require(cudaMemcpyAsync(device, host, n * sizeof(float), cudaMemcpyHostToDevice, stream));
        alone<<<1, 1, 0, stream>>>(device, 4);
        require(cudaMemcpyAsync(host, device, n * sizeof(float), cudaMemcpyDeviceToHost, stream));
    }
    require(cudaDeviceSynchronize());
}

__global__ void lanes(unsigned* out) {
    asm("rem.u32 %0, %1, WARP_SZ;" : "=r"(out[threadIdx.x]) : "r"(threadIdx.x));
}

int main(int argc, char** argv) {
    return run_jobs(
        argc, argv,
        {{"mistakes", mistakes},
         {"light", [] { marks(4); }},
         {"heavy", [] { marks(200000); }},
         {"misled", [] { marks(7000); }},
         {"meeting", [] { meet<<<132, 256>>>(zeros<unsigned>(1), 300); }},
         {"in-turn", [] { pipeline(1); }},
         {"side-by-side", [] { pipeline(2); }},
         {"lanes", [] { lanes<<<1, 64>>>(zeros<unsigned>(64)); }},
         {"overrun", [] { strided<<<1, 256>>>(zeros<float>(256), zeros<float>(256)); }}});
}
