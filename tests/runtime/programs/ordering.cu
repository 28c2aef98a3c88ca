// Missing waits: between streams, between the host and the device, and around timers.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <mutex>
#include <thread>
#include <vector>

#include "streams.h"

__managed__ int managed_values[n];

__global__ void signal(int* data, volatile int* flag) {
    *data = 9;
    __threadfence_system();
    *flag = 1;
}

__global__ void count(int* total) {
    atomicAdd(total, 1);
}

__global__ void churn(int* values) {
    for (int i = 0; i < 200; ++i) {
        values[threadIdx.x] += i;
    }
}

__global__ void greet() {
    printf("hello\n");
}

__global__ void empty() {}

__global__ void leave_the_rest(int* out) {
    if (threadIdx.x < 32) {
        asm volatile("barrier.sync 0;" ::: "memory");
        out[threadIdx.x] = 1;
    }
}

SCENARIO(missing_event_wait) {
    Zeros out;
    int* d = nullptr;
    cudaMalloc(&d, bytes);
    const auto a = new_stream();
    const auto b = new_stream();
    const auto ready = new_event();
    fill<<<1, n, 0, a>>>(d, 1);  // related
    cudaEventRecord(ready, a);
    cudaStreamWaitEvent(broken ? a : b, ready);
    add<<<1, n, 0, b>>>(out, d);  // finds stream-race
    cudaStreamSynchronize(b);
    cudaFree(d);
}

SCENARIO(wait_before_record) {
    Zeros d;
    Zeros out;
    const auto a = new_stream();
    const auto b = new_stream();
    const auto ready = new_event();
    fill<<<1, n, 0, a>>>(d, 1);  // related
    cudaEventRecord(broken ? new_event() : ready, a);
    cudaStreamWaitEvent(b, ready);  // related
    cudaEventRecord(ready, a);
    add<<<1, n, 0, b>>>(out, d);  // finds stream-race
}

SCENARIO(halves_that_overlap) {
    Zeros d;
    fill<<<1, n / 2 + broken, 0, new_stream()>>>(d, 1);  // related
    fill<<<1, n / 2, 0, new_stream()>>>(d + n / 2, 2);   // finds stream-race
}

SCENARIO(non_blocking_stream_after_a_memset) {
    Zeros d;
    const auto stream = new_stream(broken ? cudaStreamNonBlocking : 0);
    cudaMemset(d, 1, bytes);          // related
    fill<<<1, n, 0, stream>>>(d, 2);  // finds stream-race
}

SCENARIO(non_blocking_stream_after_a_large_copy) {
    const std::vector<int> host(1 << 20, 1);
    int* d = nullptr;
    cudaMalloc(&d, 4 << 20);
    const auto stream = new_stream(cudaStreamNonBlocking);
    cudaMemcpy(d, host.data(), broken ? 4 << 20 : bytes, cudaMemcpyHostToDevice);  // related
    churn<<<1, n, 0, stream>>>(d);  // finds stream-race
    cudaFree(d);
}

SCENARIO(free_in_another_stream) {
    int* d = nullptr;
    const auto stream = new_stream();
    cudaMallocAsync(&d, bytes, stream);
    fill<<<1, n, 0, stream>>>(d, 1);                   // related
    cudaFreeAsync(d, broken ? new_stream() : stream);  // finds stream-race
}

SCENARIO(plain_free_of_pool_memory) {
    int* d = nullptr;
    const auto stream = new_stream();
    cudaMallocAsync(&d, bytes, stream);
    fill<<<1, n, 0, stream>>>(d, 1);  // related
    if (!broken) {
        cudaStreamSynchronize(stream);
    }
    cudaFree(d);  // finds use-after-free
    cudaMallocAsync(&d, bytes, stream);
    cudaFree(d);
}

SCENARIO(streams_that_share_reads_and_atomics) {
    Zeros in;
    Zeros total;
    Zeros out[4];
    for (const Zeros& own : out) {
        const auto stream = new_stream();
        add<<<1, n, 0, stream>>>(own, in);
        count<<<1, n, 0, stream>>>(total);
        cudaStreamDestroy(stream);
    }
    int sum = 0;
    cudaMemcpy(&sum, total, 4, cudaMemcpyDeviceToHost);
    expect(sum == 4 * n);
}

SCENARIO(threads_with_their_own_streams) {
    Zeros d;
    const auto work = [&](int offset) {
        for (int i = 1; i < 50; ++i) {
            int host[n / 2];
            fill<<<1, n / 2, 0, cudaStreamPerThread>>>(d + offset, i);
            cudaMemcpyAsync(host, d + offset, sizeof host, cudaMemcpyDefault, cudaStreamPerThread);
            expect(host[0] == i);
        }
    };
    std::thread other(work, n / 2);
    work(0);
    other.join();
}

SCENARIO(read_before_the_copy_lands) {
    Zeros d;
    Pinned host;
    const auto stream = new_stream();
    cudaMemcpyAsync(host, d, bytes, cudaMemcpyDeviceToHost, stream);  // related
    cudaStreamSynchronize(broken ? new_stream() : stream);
    expect(host[1] == 0);  // finds host-race
}

SCENARIO(saved_before_the_copy_lands) {
    Zeros d;
    Pinned host;
    cudaMemcpyAsync(host, d, bytes, cudaMemcpyDeviceToHost);  // related
    broken ? cudaGetLastError() : cudaDeviceSynchronize();
    std::fwrite(host, 1, bytes, std::tmpfile());  // finds host-race
}

SCENARIO(wait_for_an_idle_stream) {
    Pinned host;
    const auto idle = new_stream();
    fill<<<1, n>>>(host, 1);  // related
    cudaStreamSynchronize(broken ? idle : nullptr);
    expect(host[1] == 1);  // finds host-race
}

SCENARIO(source_refilled_too_early) {
    Zeros d;
    Pinned host;
    const int next[n] = {1};
    cudaMemcpyAsync(d, host, bytes / 2, cudaMemcpyHostToDevice);  // related
    std::memcpy(host + (broken ? 0 : n / 2), next, bytes / 2);    // finds host-race
    expect(host[3] == 0);
}

SCENARIO(source_incremented_too_early) {
    Zeros d;
    Pinned host;
    int* values = host;
    cudaMemcpyAsync(d, host, bytes / 2, cudaMemcpyHostToDevice);  // related
    values[broken ? 0 : n - 1] += 1;                              // finds host-race
}

SCENARIO(pageable_source_is_staged) {
    Zeros d;
    std::vector<int> host(n, 1);
    cudaMemcpyAsync(d, host.data(), bytes, cudaMemcpyHostToDevice);
    host[0] = 2;
    cudaMemcpyAsync(host.data(), d, bytes, cudaMemcpyDeviceToHost);
    expect(host[0] == 1);
}

SCENARIO(registered_memory_in_flight) {
    Zeros d;
    std::vector<int> host(n);
    cudaHostRegister(host.data(), bytes, 0);
    cudaMemcpyAsync(host.data(), d, bytes, cudaMemcpyDeviceToHost);  // related
    while (!broken && cudaStreamQuery(nullptr) == cudaErrorNotReady) {
    }
    expect(host[0] == 0);  // finds host-race
    cudaHostUnregister(host.data());
}

SCENARIO(managed_read_before_sync) {
    int* m = nullptr;
    cudaMallocManaged(&m, bytes);
    fill<<<1, n>>>(m, 1);  // related
    broken ? cudaGetLastError() : cudaDeviceSynchronize();
    expect(m[0] == 1);  // finds host-race
    cudaFree(m);
}

SCENARIO(managed_variable_written_during_a_kernel) {
    fill<<<1, n / 2>>>(managed_values, 1);   // related
    managed_values[broken ? 0 : n / 2] = 2;  // finds host-race
    cudaDeviceSynchronize();
}

SCENARIO(host_waits_for_a_flag) {
    Pinned host;
    volatile int* flag = host + 1;
    signal<<<1, 1>>>(host, flag);
    while (*flag == 0) {
    }
    expect(host[0] == 9);
}

SCENARIO(host_waits_for_a_host_function) {
    static std::atomic<bool> done;
    Pinned host;
    fill<<<1, n>>>(host, 3);
    cudaLaunchHostFunc(
        nullptr, [](void* values) { done = *static_cast<int*>(values) == 3; }, host);
    while (!done) {
        std::this_thread::yield();
    }
    expect(host[1] == 3);
}

void refill(void* values) {
    std::fill_n(static_cast<int*>(values), n, 5);
}

SCENARIO(host_function_refills_too_soon) {
    Pinned host;
    Zeros d;
    const auto uploads = new_stream();
    cudaMemcpyAsync(d, host, bytes, cudaMemcpyHostToDevice, uploads);   // related
    cudaLaunchHostFunc(broken ? new_stream() : uploads, refill, host);  // finds stream-race
    // advises: in another one from the same line
    cudaDeviceSynchronize();
}

SCENARIO(kernel_does_not_wait_for_a_host_function) {
    Pinned host;
    Zeros d;
    const auto stream = new_stream();
    cudaLaunchHostFunc(stream, refill, host);                   // related
    add<<<1, n, 0, broken ? new_stream() : stream>>>(d, host);  // finds stream-race
    cudaDeviceSynchronize();
}

SCENARIO(host_functions_take_turns_by_a_lock) {
    static std::mutex lock;
    const auto refill_in_turn = [](void* values) {
        const std::scoped_lock held(lock);
        refill(values);
    };
    Pinned host;
    cudaLaunchHostFunc(new_stream(), refill_in_turn, host);
    cudaLaunchHostFunc(new_stream(), refill_in_turn, host);
    refill_in_turn(host);
    cudaDeviceSynchronize();
}

SCENARIO(host_function_waits_for_the_word_of_main) {
    static std::atomic<bool> uploaded;
    Pinned host;
    Zeros d;
    const auto uploads = new_stream();
    cudaMemcpyAsync(d, host, bytes, cudaMemcpyHostToDevice, uploads);
    const auto end_of_upload = new_event();
    cudaEventRecord(end_of_upload, uploads);
    const auto refill_when_told = [](void* values) {
        while (!uploaded) {
            std::this_thread::yield();
        }
        refill(values);
    };
    cudaLaunchHostFunc(new_stream(), refill_when_told, host);
    cudaEventSynchronize(end_of_upload);
    uploaded = true;
    cudaDeviceSynchronize();
}

SCENARIO(stream_used_after_its_end) {
    const auto stream = new_stream();
    cudaStreamDestroy(broken ? stream : new_stream());  // related
    empty<<<1, 1, 0, stream>>>();                       // finds use-after-free
}

SCENARIO(output_lost_at_exit) {
    greet<<<1, 1>>>();  // finds lost-output
    broken ? cudaGetLastError() : cudaDeviceSynchronize();
}

SCENARIO(timer_without_sync) {
    Zeros d;
    const auto start = std::chrono::steady_clock::now();  // related
    churn<<<1, n>>>(d);                                   // related
    broken ? cudaGetLastError() : cudaDeviceSynchronize();
    expect(std::chrono::steady_clock::now() >= start);  // finds timing-without-sync
}

SCENARIO(timer_without_sync_in_a_loop) {
    Zeros d;
    for (int i = 0; i < 3; ++i) {
        const auto start = std::clock();  // related
        churn<<<1, n>>>(d);
        broken ? cudaGetLastError() : cudaDeviceSynchronize();
        expect(std::clock() >= start);  // finds timing-without-sync
        cudaDeviceSynchronize();
    }
}

SCENARIO(launch_overhead_timed_on_purpose) {
    Zeros d;
    const auto start = std::clock();
    broken ? churn<<<1, n>>>(d) : empty<<<1, 1>>>();
    const auto queued = std::clock();
    cudaDeviceSynchronize();
    expect(queued >= start && (!broken || std::clock() >= queued));
}

SCENARIO(event_times_follow_the_work) {
    Zeros d;
    const cudaEvent_t events[] = {new_event(), new_event(), new_event()};
    cudaEventRecord(events[0]);
    fill<<<1, n>>>(d, 1);
    cudaEventRecord(events[1]);
    churn<<<1, n>>>(d);
    cudaEventRecord(events[2]);
    cudaEventSynchronize(events[2]);
    float light = 0;
    float heavy = 0;
    CUDA_CHECK(cudaEventElapsedTime(&light, events[0], events[1]));
    CUDA_CHECK(cudaEventElapsedTime(&heavy, events[1], events[2]));
    expect(0 < light && light < heavy);
}

__global__ void draw_tickets(int* counter, bool any_block_resets);

SCENARIO(last_block_resets_the_counter) {
    Zeros counter;
    draw_tickets<<<8, n>>>(counter, broken);
}

__global__ void draw_tickets(int* counter, bool any_block_resets) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
        last = atomicAdd(counter, 1) == gridDim.x - 1;  // finds race
    }
    __syncthreads();
    if ((last || any_block_resets) && threadIdx.x == 1) {
        *counter = 0;  // related
    }
}

__global__ void hand_over(int* values, bool narrow);

SCENARIO(fence_of_block_scope) {
    Zeros values;
    hand_over<<<2, 1>>>(values, broken);
    CUDA_CHECK(cudaDeviceSynchronize());
}

__global__ void hand_over(int* values, bool narrow) {
    values[blockIdx.x] = 7;  // related
    if (narrow) {
        __threadfence_block();
    } else {
        __threadfence();
    }
    if (atomicAdd(&values[2], 1) == 1) {
        __threadfence();
        values[3] = values[1 - blockIdx.x];  // finds race
    }
}

__global__ void tally(int* totals, unsigned stride);

SCENARIO(atomic_of_block_scope) {
    Zeros totals;
    tally<<<2, n>>>(totals, broken ? 0 : 1);
    CUDA_CHECK(cudaDeviceSynchronize());
}

__global__ void tally(int* totals, unsigned stride) {
    atomicAdd_block(&totals[blockIdx.x * stride], 1);  // finds race
}

SCENARIO(unaligned_barrier_needs_only_live_threads) {
    Zeros out;
    leave_the_rest<<<1, n>>>(out);
    CUDA_CHECK(cudaDeviceSynchronize());
}

double seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

#define LOG(text) std::printf("[%.0f] %s\n", seconds() * 0, text)

SCENARIO(log_lines_with_time_stamps) {
    Zeros d;
    int first = 0;
    LOG("start");
    churn<<<1, n>>>(d);
    LOG("launched");
    cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
    LOG("done");
}

SCENARIO(timer_with_a_message_inside) {
    Zeros d;
    const double start = seconds();  // related
    std::printf("launching %d threads\n", n);
    churn<<<1, n>>>(d);
    broken ? cudaGetLastError() : cudaDeviceSynchronize();
    expect(seconds() >= start);  // finds timing-without-sync
}

SCENARIO(many_live_streams) {
    std::vector<cudaStream_t> streams(broken ? 16'000 : 16);
    for (cudaStream_t& stream : streams) {
        stream = new_stream();
        empty<<<1, 1, 0, stream>>>();
    }
    CUDA_CHECK(cudaDeviceSynchronize());
}
