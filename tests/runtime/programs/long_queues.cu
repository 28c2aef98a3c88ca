// Races whose two sides are thousands of operations apart, and right programs of that length.
#include <random>
#include <vector>

#include "scenarios.h"

constexpr int many = 5000;

struct Streams : std::vector<cudaStream_t> {
    explicit Streams(int count) : vector(count) {
        for (cudaStream_t& stream : *this) {
            CUDA_CHECK(cudaStreamCreate(&stream));
        }
    }
};

void order(cudaStream_t first, cudaStream_t then) {
    cudaEvent_t event = nullptr;
    CUDA_CHECK(cudaEventCreate(&event));
    CUDA_CHECK(cudaEventRecord(event, first));
    CUDA_CHECK(cudaStreamWaitEvent(then, event));
    CUDA_CHECK(cudaEventDestroy(event));
}

void keep_busy(cudaStream_t stream, int* values, int launches) {
    for (int i = 0; i < launches; ++i) {
        fill<<<1, n, 0, stream>>>(values, i);
    }
}

SCENARIO(another_stream_fills_up) {
    Zeros in;
    Zeros out;
    const Streams streams(2);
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
    const Streams streams(2);
    fill<<<1, n, 0, streams[0]>>>(in, 1);  // related
    keep_busy(streams[0], other, broken ? 1000 : many);
    add<<<1, n, 0, streams[1]>>>(out, in);  // finds stream-race
}

SCENARIO(host_reads_after_another_stream_fills_up) {
    Zeros other;
    int* managed = nullptr;
    cudaMallocManaged(&managed, bytes);
    const Streams streams(2);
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
    const Streams streams(2);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
    keep_busy(streams[0], other, 50);
    cudaStreamEndCapture(streams[0], &graph);
    cudaGraphInstantiate(&executable, graph);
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
    const Streams streams(9);
    for (size_t i = 0; i < many; ++i) {
        fill<<<1, n, 0, streams[i % 8]>>>(chunks + i * n, 1);  // related
    }
    order(streams[broken ? 1 : 0], streams[8]);
    add<<<1, n, 0, streams[8]>>>(out, chunks + size_t{800} * n);  // finds stream-race
    cudaFree(chunks);
}

// Each chunk is filled by the host, uploaded in one stream and used in another, chosen at random.
SCENARIO(random_pipeline) {
    std::mt19937 random(broken ? 1 : 2);  // NOLINT(bugprone-random-generator-seed): repeatable
    int* host = nullptr;
    int* chunks = nullptr;
    cudaMallocHost(&host, many * bytes);
    cudaMalloc(&chunks, many * bytes);
    const Streams streams(6);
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
