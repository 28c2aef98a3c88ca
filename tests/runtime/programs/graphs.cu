// Mistakes in building, capturing, replaying and updating graphs.
#include <cublas_v2.h>

#include <vector>

#include "streams.h"

void run_once(cudaGraph_t graph) {
    cudaGraphLaunch(instantiate(graph), nullptr);
    cudaDeviceSynchronize();
}

cudaGraph_t new_graph() {
    cudaGraph_t graph = nullptr;
    CUDA_CHECK(cudaGraphCreate(&graph, 0));
    return graph;
}

int first_of(const int* d) {
    int value = 0;
    CUDA_CHECK(cudaMemcpy(&value, d, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

SCENARIO(edge_left_out) {
    Zeros in;
    Zeros out;
    void* arguments[] = {&out.data, &in.data};
    const cudaKernelNodeParams kernel{reinterpret_cast<void*>(add), 1, n, 0, arguments, nullptr};
    const cudaMemsetParams ones{in, 0, 1, sizeof(int), n, 1};
    const cudaGraph_t graph = new_graph();
    cudaGraphNode_t set = nullptr;
    cudaGraphNode_t sum = nullptr;
    cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &ones);              // related
    cudaGraphAddKernelNode(&sum, graph, &set, broken ? 0 : 1, &kernel);  // finds stream-race
    run_once(graph);
    expect(first_of(out) == 1);
}

SCENARIO(download_not_after_a_child_graph) {
    Zeros d;
    int host[n] = {};
    const cudaStream_t stream = begin_capture();
    fill<<<1, n, 0, stream>>>(d, 3);  // related
    const cudaGraph_t graph = new_graph();
    cudaGraphNode_t end = nullptr;
    cudaGraphAddChildGraphNode(&end, graph, nullptr, 0, end_capture(stream));
    const auto kind = cudaMemcpyDeviceToHost;
    const int edges = broken ? 0 : 1;
    cudaGraphAddMemcpyNode1D(&end, graph, &end, edges, host, d, bytes, kind);  // finds stream-race
    run_once(graph);
    expect(host[5] == 3);
}

SCENARIO(branch_forks_too_early) {
    Zeros in;
    Zeros out;
    const cudaStream_t side = new_stream();
    const cudaStream_t stream = begin_capture();
    order(stream, side);
    fill<<<1, n, 0, stream>>>(in, 2);  // related
    order(broken ? side : stream, side);
    add<<<1, n, 0, side>>>(out, in);  // finds stream-race
    order(side, stream);
    run_once(end_capture(stream));
    expect(first_of(out) == 2);
}

SCENARIO(branch_never_joined) {
    Zeros d;
    const cudaStream_t side = new_stream();
    const cudaStream_t stream = begin_capture();
    order(stream, side);
    fill<<<1, n, 0, side>>>(d, 2);
    order(broken ? stream : side, stream);
    cudaGraph_t graph = nullptr;
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));  // finds failed-call
}

SCENARIO(waits_inside_a_capture) {
    Zeros d;
    const cudaStream_t stream = begin_capture();
    fill<<<1, n, 0, stream>>>(d, 2);
    broken ? cudaStreamSynchronize(stream) : cudaSuccess;  // finds unchecked-error
    run_once(end_capture(stream));
    expect(first_of(d) == 2);
}

SCENARIO(allocates_inside_a_capture) {
    int* d = nullptr;
    broken ? cudaSuccess : cudaMalloc(&d, bytes);
    const cudaStream_t stream = begin_capture();
    CUDA_CHECK(broken ? cudaMalloc(&d, bytes) : cudaSuccess);  // finds failed-call
    fill<<<1, n, 0, stream>>>(d, 2);
    run_once(end_capture(stream));
    cudaFree(d);
}

SCENARIO(launch_in_the_default_stream_during_a_capture) {
    Zeros d;
    const cudaStream_t stream = begin_capture();
    fill<<<1, n, 0, broken ? nullptr : stream>>>(d, 2);  // finds unchecked-error
    run_once(end_capture(stream));
}

SCENARIO(captures_the_default_stream) {
    const cudaStream_t stream = broken ? cudaStreamLegacy : new_stream();
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);  // finds unchecked-error
    run_once(end_capture(stream));
}

SCENARIO(times_with_captured_events) {
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    const cudaStream_t stream = begin_capture();
    cudaEventRecord(event, broken ? stream : new_stream());
    run_once(end_capture(stream));
    float ms = 0;
    cudaEventElapsedTime(&ms, event, event);  // finds unchecked-error
}

SCENARIO(captured_and_never_launched) {
    int* d = nullptr;
    cudaMalloc(&d, bytes);  // related
    const cudaStream_t stream = begin_capture();
    fill<<<1, n, 0, stream>>>(d, 2);
    const cudaGraph_t graph = end_capture(stream);
    run_once(broken ? new_graph() : graph);
    int value = 0;
    cudaMemcpy(&value, d, sizeof value, cudaMemcpyDeviceToHost);
    expect(value == 2);  // finds uninitialised-read
    cudaFree(d);
}

SCENARIO(replay_after_its_buffer_is_freed) {
    int* d = nullptr;
    cudaMalloc(&d, bytes);
    const cudaStream_t stream = begin_capture();
    cudaMemsetAsync(d, 0, bytes, stream);  // finds use-after-free
    const cudaGraph_t graph = end_capture(stream);
    cudaFree(broken ? d : nullptr);  // related
    run_once(graph);
    cudaFree(d);
}

SCENARIO(replay_after_its_source_is_gone) {
    Zeros d;
    std::vector<int> host(n, 1);
    const cudaStream_t stream = begin_capture();
    cudaMemcpyAsync(d, host.data(), bytes, cudaMemcpyDefault, stream);  // finds use-after-free
    if (broken) {
        host = std::vector<int>(n, 2);  // related
    }
    run_once(end_capture(stream));
}

SCENARIO(host_reads_before_the_graph_ends) {
    int* m = nullptr;
    cudaMallocManaged(&m, bytes);
    const cudaStream_t stream = begin_capture();
    fill<<<1, n, 0, stream>>>(m, 2);
    const cudaStream_t other = new_stream();
    cudaGraphLaunch(instantiate(end_capture(stream)), other);  // related
    cudaStreamSynchronize(broken ? stream : other);
    expect(m[0] == 2);  // finds host-race
    cudaFree(m);
}

SCENARIO(two_instances_run_at_once) {
    Zeros total;
    Zeros in;
    cudaMemset(in, 1, bytes);
    const cudaStream_t stream = begin_capture();
    add<<<1, n, 0, stream>>>(total, in);  // finds stream-race
    const cudaGraph_t graph = end_capture(stream);
    const cudaGraphExec_t run = instantiate(graph);
    cudaGraphLaunch(run, new_stream());
    cudaGraphLaunch(broken ? instantiate(graph) : run, new_stream());  // related
}

SCENARIO(failed_update_goes_unnoticed) {
    Zeros d;
    const auto steps = [&](int count) {
        const cudaStream_t stream = begin_capture();
        for (int i = 0; i < count; ++i) {
            fill<<<1, n, 0, stream>>>(d, count);
        }
        return end_capture(stream);
    };
    const cudaGraphExec_t run = instantiate(steps(1));
    cudaGraphExecUpdateResultInfo info{};
    if (broken) {
        cudaGraphExecUpdate(run, steps(2), &info);  // finds unchecked-error
    } else if (cudaGraphExecUpdate(run, steps(2), &info) != cudaSuccess) {
        run_once(steps(2));
    }
    expect(first_of(d) == 2);
}

SCENARIO(launched_after_its_end) {
    const cudaGraphExec_t run = instantiate(new_graph());
    cudaGraphExecDestroy(broken ? run : instantiate(new_graph()));  // related
    cudaGraphLaunch(run, nullptr);                                  // finds use-after-free
}

SCENARIO(many_replays_of_a_library_routine) {
    const float one = 1;
    float* m = nullptr;
    cudaMallocManaged(&m, 2 * sizeof(float));
    m[0] = 1;
    m[1] = 0;
    cublasHandle_t blas = nullptr;
    cublasCreate(&blas);
    const cudaStream_t stream = begin_capture();
    cublasSetStream(blas, stream);
    cublasSaxpy(blas, 1, &one, m, 1, m + 1, 1);
    const cudaGraphExec_t run = instantiate(end_capture(stream));
    for (int i = 0; i < 2000; ++i) {
        cudaGraphLaunch(run, stream);
    }
    cudaStreamSynchronize(stream);
    expect(m[1] == 2000);
    cublasDestroy(blas);
    cudaFree(m);
}
