// What is to be judged, and what is asked of it. A pair's answer and somebody's own program are
// both one of these.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "judge/rubric.h"
#include "report/protocol.h"
#include "support/process.h"
#include "toolchain/recipe.h"

namespace cuclinic {

// What a program may cost over one run of its checks, by the simulator's counts.
struct CostLimits {
    std::optional<double> sector_ratio;
    std::optional<double> conflicts_per_request;
    std::optional<std::uint64_t> global_atomics;
    std::optional<std::uint64_t> launches;
    std::optional<std::uint64_t> copies;
    std::map<std::string, std::uint64_t> calls;
    std::optional<std::uint64_t> least_writing_threads;
    std::optional<std::uint64_t> least_threads_per_block;

    // The profiler counts these, in the optimised kernels.
    std::optional<double> least_active_threads;
    std::optional<std::uint64_t> local_requests;
    std::optional<std::uint64_t> double_operations;
    std::optional<std::uint64_t> global_requests;
    std::optional<std::uint64_t> instructions;
};

// How far an answer may stray from the reference solution. docs/authors.md explains each.
struct Tolerances {
    bool spread = true;
    double host_work = 0.25;
    double bytes_moved = 8;
    std::optional<bool> exact_writes;  // when absent, it is asked in a lesson on overruns
    std::optional<double> peak_memory;
    std::optional<double> least_output;
    bool timed = false;
};

// What the reference solution did with the inputs of `reference_seed`.
struct Reference {
    std::optional<FindingKind> lesson;  // the mistake that the exercise is about
    std::vector<CallMeasures> calls;
    std::map<std::string, std::vector<CallMeasures>> cases = {};  // a lab's calls, in their place
};

// It is fixed, so that a hand-out can carry the reference's measures and not its code.
inline constexpr std::uint64_t reference_seed = 1;

struct Task {
    Recipe recipe;  // with `checks`, the program is an answer to an exercise
    Words arguments;
    bool echo = false;       // show main's output as it comes
    bool optimised = false;  // the optimised kernels must pass too, and their counts are wanted
    std::uint64_t watchdog_budget = 0;
    bool no_calls_after_main = false;
    InjectedFailure failure;  // for a run of the checks, or else for main
    CostLimits limits;
    Tolerances tolerances;
    std::optional<Rubric> rubric;  // makes it a lab
    fs::path hidden_checks;        // a lab's hidden cases; a hand-out has none
    std::optional<PartMarks> part_marks;
    // Asked only for an answer that has passed its checks, since it may take a build.
    std::function<std::optional<Reference>()> reference;

    [[nodiscard]] bool has_checks() const { return !recipe.checks.empty(); }
};

enum class Target { both, simulator, gpu };  // both: the simulator, and a GPU when there is one

struct JudgeOptions {
    Target target = Target::both;
    std::uint64_t seed = 1;
    ProcessLimits limits;              // for each run
    std::string terminal;              // on which to show a long launch's progress
    bool run_main = true;              // run the program's own main before the checks
    bool every_criterion = false;      // go on after a fail, where what follows can be judged
    bool every_sanitizer_tool = true;  // with Target::gpu, not memcheck alone
    // Estimate the times of main, or else of the checks, in the place of judging them.
    std::optional<ProfileSettings> profile;
    // After the verdict on the simulator, record the run that shows its findings for a trace page.
    std::optional<TraceSettings> trace;
    bool only_main = false;            // judge no more than the program's own main
    const Sandbox* sandbox = nullptr;  // confines the compiling, linking and running of the source
};

// Somebody's own program, built where it lies or by its own build.
struct Project {
    std::vector<fs::path> sources;
    std::string build_command;  // with `run_command`, in the place of sources
    std::string run_command;
    std::vector<std::string> nvcc_flags;
    std::vector<std::string> arguments;
    bool count = false;
    bool echo = false;
    InjectedFailure failure;
    std::uint64_t watchdog_budget = 0;
};

}  // namespace cuclinic
