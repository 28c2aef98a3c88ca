// What the verdict tells the simulator, and what the simulator answers.
//
// Settings travel as JSON in one environment variable. The answer is a stream of JSON lines, each
// written as soon as it is known, so that a program that crashes still leaves its findings.
#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/counts.h"
#include "report/finding.h"
#include "report/library_files.h"
#include "report/machine_code.h"
#include "report/measures.h"
#include "report/profile.h"
#include "report/trace.h"
#include "report/write_history.h"

namespace cuclinic {

inline constexpr const char* settings_variable = "CUCLINIC_SIMULATOR";
// The folder of the toolkit's libraries, from which the simulator loads cuRAND's CPU generators.
inline constexpr const char* libraries_variable = "CUCLINIC_TOOLKIT_LIBRARIES";

// Instrumented host code marks its stack frames in AddressSanitizer's shadow memory, which the
// compiler is told to expect at this address and the simulator maps there.
inline constexpr std::uintptr_t host_shadow_offset = 0x7fff8000;

// Sent again and again to a program that has met a limit, for a short while before it is killed.
// The simulator then reports what it has found and where it stood. Other processes ignore it.
inline constexpr int limit_signal = SIGURG;

// Makes one call or launch fail, for lessons on error handling.
struct InjectedFailure {
    // A function's name ("cudaMalloc"), "launch" for a launch that is refused, or "kernel" for one
    // that is accepted and fails while it runs. Empty for none.
    std::string call;
    int occurrence = 1;  // counted from 1
};

struct SimulatorSettings {
    int report_descriptor = -1;  // with none, findings are printed to standard error
    std::string report_file;     // in the descriptor's place: a file that several programs add to
    // Nonzero for an answer to an exercise, which is not trusted. The simulator then hides these
    // settings from it, seals each line of the report with the key, and lets it write no file.
    std::uint64_t key = 0;
    bool may_write_files = false;  // even with a key: the result may be a file
    std::uint64_t seed = 1;
    bool skip_device_work = false;  // the control run: kernels and library routines do nothing
    bool count = false;             // gather LineCounts for kernels too
    bool measure = false;           // gather CallMeasures for each call of the function under test
    bool no_calls_after_main = false;  // report one even if the program ignores its failure
    bool lanes_apart = false;          // run the threads of a warp one at a time
    // Be as kind as a GPU can be: new memory holds zeros, queued work ends at once, and a block's
    // warps keep in step. A lab's result that is right only then is spoilt by nothing else.
    bool lenient = false;
    std::string ptx_file;               // run this PTX in place of the program's own
    std::uint64_t watchdog_budget = 0;  // warp instructions that a launch may take; 0 for default
    int threads = 1;                    // that may share a launch
    double time_limit = 0;  // seconds; if not 0, a launch that cannot finish is stopped early
    std::string terminal;   // on which to show a long launch's progress; empty for none
    InjectedFailure failure;
    std::optional<ProfileSettings> profile;  // estimate times, in the place of checking kernels
    std::optional<TraceSettings> trace;      // record steps, likewise
    std::optional<HistoryRequest> history;   // follow each value back to its last writer
    LibraryFiles libraries = LibraryFiles::in_usual_places();
    MachineCode machine_code;  // empty unless an earlier run has shown the need
};

// What decides whether a run with optimised host code is repeated without.
struct HostRun {
    // A hook or a signal gave a finding, a status went unread, or an access may have gone
    // unchecked.
    bool needs_unoptimised_run = false;
    bool read_input = false;
};

struct SimulatorReport {
    bool started = false;         // the simulator, not NVIDIA's runtime, was loaded
    bool finished = false;        // the program reached its exit handlers
    bool kernels_unused = false;  // the program has kernels, and gave the device nothing to run
    std::string unsupported;      // the feature or limit that stopped the run: "cannot judge"
    std::vector<Finding> findings;
    std::vector<Finding> warnings;   // worth knowing, but they leave a pass
    std::vector<std::string> notes;  // about the run itself, such as what could not be checked
    std::vector<LineCounts> counts;
    std::size_t calls_ended = 0;  // of the function under test
    std::vector<CallMeasures> measures;
    std::vector<MachineCodeNeed> needs;
    Profile profile;
    RunTrace trace;
    std::optional<WriteHistory> history;
    HostRun host;
    std::string tampering;  // what an answer did to the report or the settings
};

std::string encode_settings(const SimulatorSettings& settings);
SimulatorSettings decode_settings(std::string_view json);

// One line each of the simulator's answer, newline included.
std::string encode_started();
std::string encode_finding(const Finding& finding);
std::string encode_warning(const Finding& warning);
std::string encode_note(std::string_view note);
std::string encode_measures(const CallMeasures& call);
std::string encode_need(const MachineCodeNeed& need);
std::string encode_profile(const Profile& profile);
std::string encode_trace(const TraceRecord& record);
std::string encode_sighting(const Sighting& sighting);
std::string encode_history(const WriteHistory& history);
std::string encode_tampering(std::string_view deed);
std::string encode_call_ended();
std::string encode_kernels_unused();
std::string encode_host_run(const HostRun& run);
std::string encode_unsupported(std::string_view feature);
std::string encode_finished(const std::vector<LineCounts>& counts);

// Adds the key and the line's number, so that a line which the program forges or loses is noticed.
std::string sealed(std::string_view line, std::uint64_t key, std::uint64_t number);

// Lines that are cut short or malformed are passed over: `finished` then stays false. With a key,
// a line that lacks the seal and a gap in the numbers count as tampering. The lines of several
// programs give one report, which is finished when each of them has.
SimulatorReport decode_report(std::string_view lines, std::uint64_t key = 0);

}  // namespace cuclinic
