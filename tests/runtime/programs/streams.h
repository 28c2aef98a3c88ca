// Streams, events, captures and pinned memory, for the scenarios that queue work.
#pragma once
// NOLINTBEGIN(misc-definitions-in-headers): a program includes it once.

#include "scenarios.h"

cudaStream_t new_stream(unsigned flags = 0) {
    cudaStream_t stream = nullptr;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

cudaEvent_t new_event() {
    cudaEvent_t event = nullptr;
    CUDA_CHECK(cudaEventCreate(&event));
    return event;
}

// Makes `later` wait for what `earlier` has been given so far.
void order(cudaStream_t earlier, cudaStream_t later) {
    const cudaEvent_t event = new_event();
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
}

cudaStream_t begin_capture() {
    const cudaStream_t stream = new_stream();
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    return stream;
}

cudaGraph_t end_capture(cudaStream_t stream) {
    cudaGraph_t graph = nullptr;
    cudaStreamEndCapture(stream, &graph);
    return graph;
}

cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t run = nullptr;
    cudaGraphInstantiate(&run, graph, 0);
    return run;
}

struct Pinned {
    Pinned() {
        CUDA_CHECK(cudaMallocHost(&data, bytes));
        std::memset(data, 0, bytes);
    }
    ~Pinned() { cudaFreeHost(data); }
    operator int*() const { return data; }

    int* data = nullptr;
};
// NOLINTEND(misc-definitions-in-headers)
