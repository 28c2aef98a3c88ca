// Runs each sort of action.
#include "simulator/runtime/executor.h"

#include <array>
#include <cstdio>

#include "simulator/process/inside.h"
#include "simulator/process/threads.h"
#include "simulator/runtime/transfers.h"
#include "simulator/runtime/work.h"

namespace cuclinic::sim {
namespace {

Error error_of(Outcome outcome) {
    constexpr std::array errors = {Error::none,
                                   Error::illegal_address,
                                   Error::misaligned_address,
                                   Error::assertion,
                                   Error::launch_failure,
                                   Error::illegal_instruction,
                                   Error::invalid_address_space,
                                   Error::launch_timeout};
    return errors.at(static_cast<std::size_t>(outcome));
}

// The time that events measure. It grows with the work, and is no estimate of a GPU's.
Microseconds running_time(const Launch& launch, const LaunchResult& result) {
    constexpr double instruction_time = 0.002;
    constexpr std::uint64_t warps_at_once = 16 * std::uint64_t{simulated_card.multiprocessors};
    const std::uint64_t warps =
        launch.grid.count() * ((launch.block.count() + warp_size - 1) / warp_size);
    return instruction_time * static_cast<double>(result.warp_instructions) /
           static_cast<double>(std::min(warps, warps_at_once));
}

void change_pool(Operation& operation, const PoolChange& change) {
    Allocation& allocation = *change.allocation;
    if (operation.may_race) {
        operation.footprint[{&allocation, change.frees ? Use::release : Use::creation}].add(
            {0, allocation.size});
    }
    if (change.frees) {
        allocation.release(Lifetime::freed, allocation.released_at);
    }
}

}  // namespace

Executor::Executor(ProcessState& process)
    : engine(process.memory), process_(process), progress_(process.settings.terminal) {
    engine.observers.push_back(&footprints_);
    engine.limits.watchdog_budget = process.settings.watchdog_budget;
    engine.lanes_apart = process.settings.lanes_apart;
    engine.lenient = process.settings.lenient;
    engine.threads = process.settings.threads;
    engine.start_thread = start_simulator_thread;
    engine.host_has_other_threads = has_several_threads;
    engine.time_limit = process.settings.time_limit;
    engine.show_progress = [this](const Progress& progress) { progress_.show(progress); };
}

void Executor::run(Operation& operation) {
    const auto* function = operation.as<HostFunction>();
    if (function == nullptr && sticky_error != Error::none) {
        return;
    }
    process_.observers.tell(&RuntimeObserver::operation_begins, operation);
    if (function != nullptr) {
        flush_output();
        host_function_ = &operation;
        {
            const InsideSimulator outside(false);
            function->call(sticky_error);
        }
        host_function_ = nullptr;
    } else {
        running_ = operation;
        try {
            run_on_device(operation);
        } catch (const DeviceFault& fault) {
            sticky_error = fault.error;
            operation.faulted = true;
        } catch (...) {
            // The run is over, but what the work has shown so far still counts.
            process_.observers.tell(&RuntimeObserver::operation_ended, operation);
            throw;
        }
        running_.reset();
    }
    process_.observers.tell(&RuntimeObserver::operation_ended, operation);
    // Only now, since a kernel's findings name those who wrote the memory before it.
    for (const Allocation* allocation : operation.trace.written) {
        process_.note_writer(*allocation, operation);
    }
}

void Executor::run_on_device(Operation& operation) {
    if (const auto* kernel = operation.as<KernelRun>()) {
        run_kernel(operation, *kernel);
    } else if (const auto* copy = operation.as<Copy>()) {
        run_copy(process_, operation, *copy);
    } else if (const auto* fill = operation.as<Fill>()) {
        run_fill(process_, operation, *fill);
    } else if (const auto* routine = operation.as<LibraryRoutine>()) {
        Work work(process_, operation);
        routine->compute(work);
    } else {
        change_pool(operation, std::get<PoolChange>(*operation.action));
    }
}

void Executor::run_kernel(Operation& operation, const KernelRun& kernel) {
    if (kernel.made_to_fail) {
        sticky_error = Error::launch_failure;
        process_.observers.tell(
            &RuntimeObserver::call_failed,
            FailedCall{operation.call, operation.name, error_name(sticky_error),
                       error_text(sticky_error), "this run made the kernel fail, as any kernel can",
                       operation.stack});
        return;
    }
    footprints_.footprint = operation.may_race ? &operation.footprint : nullptr;
    LaunchResult result;
    std::exception_ptr cut_short;
    in_kernel_ = true;
    try {
        result = run_launch(kernel.launch);
    } catch (...) {
        cut_short = std::current_exception();
        result.output = engine.unfinished_output;
    }
    in_kernel_ = false;
    progress_.clear();
    operation.trace = footprints_.trace;
    operation.duration += running_time(kernel.launch, result);
    if (output_.empty() && !result.output.empty()) {
        first_to_print_ = operation;
    }
    if (output_.size() < engine.limits.printf_bytes) {
        output_ += result.output;
    }
    error_output_ += result.error_output;
    if (cut_short) {
        std::rethrow_exception(cut_short);
    }
    if (result.outcome != Outcome::completed) {
        throw DeviceFault{error_of(result.outcome)};
    }
}

void Executor::flush_output() {
    if (!output_.empty() || !error_output_.empty()) {
        std::fwrite(output_.data(), 1, output_.size(), stdout);
        std::fflush(stdout);
        std::fputs(error_output_.c_str(), stderr);
        output_.clear();
        error_output_.clear();
    }
}

void Executor::reset() {
    engine.limits = {process_.settings.watchdog_budget};
    engine.heap_in_use = 0;
    if (sticky_error != Error::none) {
        sticky_error = Error::device_unavailable;
    }
}

}  // namespace cuclinic::sim
