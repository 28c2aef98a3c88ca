// Races whose two sides are thousands of operations apart, and right programs of that length.
#include <algorithm>
#include <random>
#include <vector>

#include "streams.h"

constexpr int many = 5000;

std::vector<cudaStream_t> new_streams(int count) {
    std::vector<cudaStream_t> streams(count);
    std::generate(streams.begin(), streams.end(), [] { return new_stream(); });
    return streams;
}

void keep_busy(cudaStream_t stream, int* values, int launches) {
    for (int i = 0; i < launches; ++i) {
        fill<<<1, n, 0, stream>>>(values, i);
    }
}

SCENARIO(another_stream_fills_up) {
    Zeros in;
    Zeros out;
    const auto streams = new_streams(2);
    fill<<<1, n, 0, streams[0]>>>(in, 1);  // related
    keep_busy(streams[1], out, many);
    order(streams[broken ? 1 : 0], streams[1]);
    add<<<1, n, 0, streams[1]>>>(out, in);  // finds stream-race
}

// The host cannot get so far ahead of one stream that its first launch is still running.
SCENARIO(its_own_stream_fills_up) {
    Zeros in;
    Zeros out;
    Zeros other;
    const auto streams = new_streams(2);
    fill<<<1, n, 0, streams[0]>>>(in, 1);  // related
    keep_busy(streams[0], other, broken ? 1000 : many);
    add<<<1, n, 0, streams[1]>>>(out, in);  // finds stream-race
}

SCENARIO(host_reads_after_another_stream_fills_up) {
    Zeros other;
    int* managed = nullptr;
    cudaMallocManaged(&managed, bytes);
    const auto streams = new_streams(2);
    fill<<<1, n, 0, streams[0]>>>(managed, 1);  // related
    keep_busy(streams[1], other, many);
    cudaStreamSynchronize(streams[broken ? 1 : 0]);
    expect(managed[0] == 1);  // finds host-race
    cudaFree(managed);
}

SCENARIO(a_graph_is_one_entry) {
    Zeros in;
    Zeros out;
    Zeros other;
    const auto streams = new_streams(2);
    const cudaStream_t captured = begin_capture();
    keep_busy(captured, other, 50);
    const cudaGraphExec_t executable = instantiate(end_capture(captured));
    fill<<<1, n, 0, streams[0]>>>(in, 1);  // related
    for (int i = 0; i < many / 50; ++i) {
        cudaGraphLaunch(executable, streams[0]);
    }
    order(streams[broken ? 1 : 0], streams[1]);
    add<<<1, n, 0, streams[1]>>>(out, in);  // finds stream-race
}

SCENARIO(one_early_chunk_of_many) {
    Zeros out;
    int* chunks = nullptr;
    cudaMalloc(&chunks, many * bytes);
    const auto streams = new_streams(9);
    for (size_t i = 0; i < many; ++i) {
        fill<<<1, n, 0, streams[i % 8]>>>(chunks + i * n, 1);  // related
    }
    order(streams[broken ? 1 : 0], streams[8]);
    add<<<1, n, 0, streams[8]>>>(out, chunks + size_t{800} * n);  // finds stream-race
    cudaFree(chunks);
}

SCENARIO(branches_of_one_large_graph) {
    Zeros in;
    Zeros out;
    Zeros other;
    const cudaStream_t side = new_stream();
    const cudaStream_t stream = begin_capture();
    order(stream, side);
    fill<<<1, n, 0, stream>>>(in, 1);  // related
    keep_busy(stream, other, many / 2);
    order(broken ? side : stream, side);
    add<<<1, n, 0, side>>>(out, in);  // finds stream-race
    order(side, stream);
    cudaGraphLaunch(instantiate(end_capture(stream)), stream);
}

SCENARIO(thousands_of_short_lived_streams) {
    Zeros in;
    Zeros out;
    const auto streams = new_streams(2);
    int* chunks = nullptr;
    cudaMalloc(&chunks, many * bytes);
    fill<<<1, n, 0, streams[0]>>>(in, 1);  // related
    for (size_t i = 0; i < many; ++i) {
        const cudaStream_t stream = new_stream();
        fill<<<1, n, 0, stream>>>(chunks + i * n, 1);
        cudaStreamDestroy(stream);
    }
    add<<<1, n, 0, streams[broken ? 1 : 0]>>>(out, in);  // finds stream-race
    cudaFree(chunks);
}

SCENARIO(host_refills_long_after_an_upload) {
    Pinned host;
    Zeros d;
    Zeros other;
    const auto streams = new_streams(2);
    cudaMemcpyAsync(d, host, bytes, cudaMemcpyHostToDevice, streams[0]);  // related
    keep_busy(streams[1], other, many);
    cudaStreamSynchronize(streams[broken ? 1 : 0]);
    host[0] = 1;  // finds host-race
}

SCENARIO(pool_memory_freed_long_after_its_use) {
    Zeros other;
    int* d = nullptr;
    const auto streams = new_streams(2);
    cudaMallocAsync(&d, bytes, streams[0]);
    fill<<<1, n, 0, streams[0]>>>(d, 1);  // related
    keep_busy(streams[1], other, many);
    cudaFreeAsync(d, streams[broken ? 1 : 0]);  // finds stream-race
}

SCENARIO(default_stream_fills_up) {
    Zeros in;
    Zeros out;
    const cudaStream_t stream = new_stream(broken ? cudaStreamNonBlocking : 0);
    fill<<<1, n, 0, stream>>>(in, 1);  // related
    keep_busy(nullptr, out, many);
    add<<<1, n>>>(out, in);  // finds stream-race
}

// Each chunk is filled by the host, uploaded in one stream and used in another, chosen at random.
SCENARIO(random_pipeline) {
    std::mt19937 random(broken ? 1 : 2);  // NOLINT(bugprone-random-generator-seed): repeatable
    int* host = nullptr;
    int* chunks = nullptr;
    cudaMallocHost(&host, many * bytes);
    cudaMalloc(&chunks, many * bytes);
    const auto streams = new_streams(6);
    const std::vector<Zeros> sums(streams.size());
    for (size_t i = 0; i < many; ++i) {
        const size_t uploader = random() % streams.size();
        const size_t user = random() % streams.size();
        std::memset(host + i * n, 0, bytes);
        cudaMemcpyAsync(chunks + i * n, host + i * n, bytes, cudaMemcpyHostToDevice,
                        streams[uploader]);
        order(streams[uploader], streams[user]);
        add<<<1, n, 0, streams[user]>>>(sums[user], chunks + i * n);
        if (random() % 2000 == 0) {
            cudaStreamSynchronize(streams[user]);
        }
    }
    cudaFree(chunks);
    cudaFreeHost(host);
}
