// Carries out one operation at a time, and keeps what device code leaves behind: its output and
// the sticky error.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "simulator/engine/engine.h"
#include "simulator/runtime/process_state.h"
#include "simulator/runtime/progress_line.h"

namespace cuclinic::sim {

class Executor {
public:
    explicit Executor(ProcessState& process);

    // After a sticky error, only host functions still run.
    void run(Operation& operation);

    // Shows what kernels have printed, as the real runtime does when the host waits.
    void flush_output();
    // The first launch whose output has not been shown, or null.
    const Command* unshown_printer() const { return output_.empty() ? nullptr : &first_to_print_; }

    bool in_host_function() const { return host_function_ != nullptr; }
    Operation* host_function() const { return host_function_; }  // the one that is running
    bool in_kernel() const { return in_kernel_; }
    // The work that is running, or that an exception cut short; else null.
    const Command* unfinished() const { return running_ ? &*running_ : nullptr; }
    void reset();

    Engine engine;
    // The profiler puts its own way in the place of this one.
    std::function<LaunchResult(const Launch&)> run_launch = [this](const Launch& launch) {
        return engine.run(launch);
    };
    Error sticky_error = Error::none;
    bool copy_dropped_sticky_error = false;  // a copy returned it, and its status was not read

private:
    void run_on_device(Operation& operation);

    void run_kernel(Operation& operation, const KernelRun& kernel);

    ProcessState& process_;
    FootprintObserver footprints_;
    ProgressLine progress_;
    std::string output_;
    std::string error_output_;
    Command first_to_print_;
    std::optional<Command> running_;
    std::atomic<bool> in_kernel_ = false;
    Operation* host_function_ = nullptr;
};

}  // namespace cuclinic::sim
