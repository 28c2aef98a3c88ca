// Each scenario under programs/ raises its marked finding alone, and its twin raises none.
#include <doctest/doctest.h>

#include <algorithm>

#include "judge/confirmation.h"
#include "runtime/programs.h"
#include "support/text.h"

using namespace cuclinic;

namespace {

struct Scenario {
    std::string name;
    std::string kind = {};  // empty for a correct program
    bool warns = false;
    bool unjudged = false;
    int line = 0;
    std::vector<int> related = {};
    std::string advice = {};
};

std::vector<Scenario> scenarios_in(const fs::path& source) {
    constexpr std::string_view opening = "SCENARIO(";
    constexpr std::string_view finds = "// finds ";
    constexpr std::string_view warns = "// warns ";
    constexpr std::string_view advises = "// advises: ";
    std::vector<Scenario> scenarios;
    int number = 0;
    for (const std::string& line : split_lines(read_text(test::runtime_tests() / source))) {
        ++number;
        if (line.starts_with(opening)) {
            scenarios.push_back({line.substr(opening.size(), line.find(')') - opening.size())});
        } else if (line.ends_with("// cannot judge")) {
            scenarios.back().unjudged = true;
        } else if (const auto at = std::min(line.find(finds), line.find(warns));
                   at != std::string::npos) {
            scenarios.back().warns = contains(line, warns);
            scenarios.back().kind = line.substr(at + finds.size());
            scenarios.back().line = number;
        } else if (const auto start = line.find(advises); start != std::string::npos) {
            scenarios.back().advice = line.substr(start + advises.size());
        } else if (line.ends_with("// related")) {
            scenarios.back().related.push_back(number);
        }
    }
    return scenarios;
}

// They may hold a host address, which differs from run to run. Users are not shown them.
Finding without_witnesses(Finding finding) {
    finding.witnesses.clear();
    return finding;
}

std::string said(const TrialResult& result) {
    std::string text = result.simulator.unsupported;
    for (const Finding& finding : result.simulator.findings) {
        text += encode_finding(without_witnesses(finding));
    }
    for (const Finding& warning : result.simulator.warnings) {
        text += encode_warning(without_witnesses(warning));
    }
    return text;
}

void check_clean(const TrialResult& result) {
    CHECK(said(result) == "");
    CHECK(result.process.succeeded());
    CHECK(result.simulator.finished);
}

void check_found(const Scenario& scenario, const TrialResult& result, bool exact_lines) {
    INFO(said(result));
    const SimulatorReport& report = result.simulator;
    CHECK(report.findings.size() == (scenario.warns ? 0 : 1));
    CHECK(report.warnings.size() == (scenario.warns ? 1 : 0));
    for (const Finding& finding : scenario.warns ? report.warnings : report.findings) {
        CHECK(name_of(finding.kind) == scenario.kind);
        CHECK(contains(join(finding.details, " ") + join(finding.advice, " "), scenario.advice));
        if (!exact_lines) {
            continue;
        }
        CHECK(finding.place.line == scenario.line);
        for (const int line : scenario.related) {
            INFO("related line ", line);
            CHECK(std::ranges::any_of(finding.related, [&](const RelatedPlace& related) {
                return related.place.line == line;
            }));
        }
    }
}

void check_scenarios(const fs::path& source, const std::vector<std::string>& flags = {}) {
    const fs::path program = test::build_program(source, flags);
    const std::vector<Scenario> scenarios = scenarios_in(source);
    REQUIRE(scenarios.size() > 10);
    for (const Scenario& scenario : scenarios) {
        INFO(scenario.name);
        check_clean(test::run_program(program, {scenario.name, "fixed"}));
        const TrialResult broken = test::run_program(program, {scenario.name, "broken"});
        if (scenario.unjudged) {
            INFO(said(broken));
            CHECK(broken.simulator.findings.empty());
            CHECK(broken.simulator.unsupported != "");
        } else if (scenario.kind.empty()) {
            check_clean(broken);
        } else {
            check_found(scenario, broken, flags.empty());
            CHECK(said(test::run_program(program, {scenario.name, "broken"})) == said(broken));
        }
    }
}

// Optimised host code gives the same report, and a correct program needs no second run. Only leaks
// and the accesses that inline checks cannot see may be left to that run.
void check_with_fast_host(const fs::path& source) {
    const Recipe recipe = recipe_in_place({test::runtime_tests() / source}, {});
    const fs::path exact = test::builder().for_simulator(recipe).executable;
    const fs::path fast = test::builder().with_fast_host(recipe).executable;
    REQUIRE(fast != exact);
    for (const Scenario& scenario : scenarios_in(source)) {
        for (const std::string twin : {"fixed", "broken"}) {
            INFO(scenario.name, " ", twin);
            const TrialResult result = test::run_program(fast, {scenario.name, twin});
            const bool is_same =
                said(result) == said(test::run_program(exact, {scenario.name, twin}));
            if (scenario.name.starts_with("unseen_") || scenario.kind == "leak") {
                CHECK((is_same || needs_confirmation(result)));
            } else {
                CHECK_MESSAGE(is_same, said(result));
                CHECK((twin == "broken" || !needs_confirmation(result)));
            }
        }
    }
}

void check_device_scenarios(const fs::path& source, const std::string& architecture) {
    const cuclinic::Program debug =
        test::debug_view(source, {"--extended-lambda", "-arch=" + architecture});
    for (const fs::path& ptx : {fs::path(), test::builder().optimised(debug).ptx}) {
        SimulatorSettings settings;
        settings.ptx_file = ptx;
        settings.count = true;
        for (const Scenario& scenario : scenarios_in(source)) {
            INFO(scenario.name, std::string(ptx.empty() ? " with -G" : ", optimised"));
            const auto run = [&](const char* twin) {
                return test::run_program(debug.executable, {scenario.name, twin}, settings);
            };
            check_clean(run("fixed"));
            if (!scenario.kind.empty()) {
                check_found(scenario, run("broken"), true);
            }
        }
    }
}

TrialResult run_from_errors(const std::string& scenario, const SimulatorSettings& settings) {
    static const fs::path program = test::build_program("programs/errors.cu");
    return test::run_program(program, {scenario, "fixed"}, settings);
}

TrialResult run_one_of_each(const SimulatorSettings& settings) {
    return run_from_errors("one_of_each", settings);
}

}  // namespace

TEST_CASE("mistakes with memory are found at their lines") {
    check_scenarios("programs/memory.cu");
}

TEST_CASE("optimising host code neither hides nor moves a finding") {
    check_scenarios("programs/host_code.cu");
    check_with_fast_host("programs/host_code.cu");
    check_with_fast_host("programs/leaks.cu");
}

TEST_CASE("missing waits are found at their lines") {
    check_scenarios("programs/ordering.cu");
}

TEST_CASE("a race is found however much is queued between its sides") {
    check_scenarios("programs/long_queues.cu");
}

TEST_CASE("mistakes with the tensor cores are found at their lines, in both views") {
    check_device_scenarios("programs/tensor_cores.cu", "sm_80");
}

TEST_CASE("mistakes with asynchronous copies and barriers are found likewise") {
    check_device_scenarios("programs/async_copies.cu", "sm_90");
    check_device_scenarios("programs/pipelined_products.cu", "sm_90");
}

TEST_CASE("signals between running work are never taken for races or hangs") {
    check_scenarios("programs/signals.cu");
}

TEST_CASE("a leak that grows is told from memory that is left for the exit") {
    check_scenarios("programs/leaks.cu");
}

TEST_CASE("overlapping arguments of library calls are found at the caller's line") {
    check_scenarios("programs/overlaps.cu");
}

TEST_CASE("mistakes with arrays, textures and surfaces are found likewise") {
    check_device_scenarios("programs/textures.cu", "sm_75");
}

TEST_CASE("mistakes with cuFFT are found at their lines") {
    check_scenarios("programs/fourier.cu");
}

TEST_CASE("mistakes with cuBLASLt and cublas.h are found at their lines") {
    check_scenarios("programs/cublas_interfaces.cu");
}

TEST_CASE("mistakes with graphs and captures are found at their lines") {
    check_scenarios("programs/graphs.cu");
}

TEST_CASE("kernels that break the memory model or never end are found at their lines") {
    check_scenarios("../engine/programs/memory_model.cu");
}

TEST_CASE("failed calls are found at their lines") {
    check_scenarios("programs/errors.cu");
}

TEST_CASE("an ignored status is told from a tested one in optimised host code") {
    check_scenarios("programs/errors.cu", {"-O2", "--default-stream", "per-thread"});
}

TEST_CASE("the control run copies but runs no kernel") {
    SimulatorSettings settings;
    CHECK(run_one_of_each(settings).process.output == "cudaSuccess 1\n");
    settings.skip_device_work = true;
    CHECK(run_one_of_each(settings).process.output == "cudaSuccess 0\n");
}

TEST_CASE("a program that seeds itself from the time or the system gets the run's seed") {
    const auto numbers = [](std::uint64_t seed) {
        SimulatorSettings settings;
        settings.seed = seed;
        return split_lines(run_from_errors("seeds_itself", settings).process.output);
    };
    const std::vector<std::string> first = numbers(1);
    const std::vector<std::string> second = numbers(2);
    REQUIRE(first.size() == 3);
    CHECK(numbers(1) == first);
    CHECK(first[0] != second.at(0));
    CHECK(first[1] != second.at(1));
    CHECK(first[2] == second.at(2));  // from a seed of its own
}

TEST_CASE("a program built without the hooks is told what was not checked") {
    CHECK(run_one_of_each({}).simulator.notes.empty());
    const fs::path plain =
        test::build_program("programs/errors.cu", {"-Xcompiler=--param=asan-instrument-reads=0"});
    const auto notes = test::run_program(plain, {"one_of_each", "fixed"}).simulator.notes;
    REQUIRE(notes.size() == 1);
    CHECK(contains(notes.front(), "not checked: the host code's own loads and stores"));
}

TEST_CASE("an injected failure hits the chosen call") {
    struct Case {
        InjectedFailure failure;
        std::string output;
        std::string kind;
    };
    for (const auto& [failure, output, kind] : {
             Case{{"launch", 1}, "cudaSuccess 0\n", "unchecked-error"},
             Case{{"kernel", 1}, "cudaErrorLaunchFailure 0\n", "failed-call"},
             Case{{"cudaMemcpy", 1}, "cudaSuccess 1\n", "unchecked-error"},
             Case{{"cudaMemcpy", 2}, "cudaErrorInvalidValue 0\n", "failed-call"},
             Case{{"cudaMalloc", 1}, "cudaErrorInvalidValue 0\n", "unchecked-error"},
         }) {
        SimulatorSettings settings;
        settings.failure = failure;
        const TrialResult result = run_one_of_each(settings);
        CHECK(result.process.output == output);
        REQUIRE(result.simulator.findings.size() == 1);
        CHECK(name_of(result.simulator.findings.front().kind) == kind);
    }
}

TEST_CASE("the advice for a kernel that fails as it runs is to check the next wait") {
    SimulatorSettings settings;
    settings.failure = {"kernel", 1};
    const std::string report = said(run_from_errors("only_the_launch_is_checked", settings));
    CHECK(contains(report, "the next call that waits"));
    CHECK(!contains(report, "cudaGetLastError"));
}

TEST_CASE("sixteen thousand live streams take little memory") {
    Trial trial;
    trial.executable = test::build_program("programs/ordering.cu");
    trial.process.arguments = {"many_live_streams", "broken"};
    trial.process.limits.memory_bytes = 100 << 20;
    trial.in_place = true;
    check_clean(run_trial(trial));
}

TEST_CASE("calls, copies and launches are counted by line") {
    SimulatorSettings settings;
    settings.count = true;
    std::vector<std::string> calls;
    LineCounts total;
    for (const LineCounts& line : run_one_of_each(settings).simulator.counts) {
        CHECK(line.place.line != 0);
        calls.insert(calls.end(), line.calls, line.call);
        total.launches += line.launches;
        total.copies += line.copies;
        total.copied_bytes += line.copied_bytes;
    }
    CHECK(join(calls, " ") == "cudaMalloc cudaMemcpy cudaMemcpy cudaFree");
    CHECK(total.launches == 1);
    CHECK(total.copies == 2);
    CHECK(total.copied_bytes == 8);
}

TEST_CASE("a call that is not simulated names its feature") {
    const TrialResult result =
        test::run_program(test::build_program("programs/unsupported.cu"), {});
    CHECK(result.simulator.unsupported == "cudaDeviceEnablePeerAccess (several GPUs)");
    CHECK(!result.process.succeeded());
}
