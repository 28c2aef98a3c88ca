// Reads a pair's example.toml.
#include <algorithm>

#include "course/catalogue.h"
#include "course/rubric_file.h"
#include "report/calls.h"
#include "support/text.h"
#include "support/toml_table.h"

namespace cuclinic {
namespace {

int small_count(const TomlTable& table, std::string_view key, int least) {
    const std::uint64_t value = table.count(key).value_or(least);
    if (value < static_cast<std::uint64_t>(least) || value > 1'000'000) {
        table.fail(key, "must be from " + std::to_string(least) + " to 1,000,000");
    }
    return static_cast<int>(value);
}

// The name as the simulator counts it. One that it never counts would turn a test off in silence.
std::string known_call(const std::string& name, const TomlTable& table, std::string_view key) {
    const std::string wanted = replace_all(lower_case(trim(name)), "_v2", "");
    for (const CallTraits& call : known_calls()) {
        if (lower_case(call.name) == wanted) {
            return call.name;
        }
    }
    table.fail(key, "names no call that the simulator counts; is \"" + name + "\" misspelt?");
}

void read_simulator(const TomlTable& table, Pair& pair) {
    table.allow_only(
        {"view", "least_architecture", "watchdog_budget", "no_calls_after_main", "fail"});
    pair.optimised_view =
        table.choice("view", {"debug", "optimised", "optimized"}, "debug") != "debug";
    pair.least_architecture = table.flag("least_architecture").value_or(false);
    pair.watchdog_budget = table.count("watchdog_budget").value_or(0);
    pair.no_calls_after_main = table.flag("no_calls_after_main").value_or(false);
    if (table.has("fail")) {
        const TomlTable failure = table.table("fail");
        failure.allow_only({"call", "occurrence"});
        const std::string call = failure.text("call");
        pair.failure = {call == "kernel" ? call : known_call(call, failure, "call"),
                        small_count(failure, "occurrence", 1)};
    }
}

CostLimits read_limits(const TomlTable& table) {
    table.allow_only({"sector_ratio", "conflicts_per_request", "global_atomics", "launches",
                      "copies", "calls", "least_writing_threads", "least_threads_per_block",
                      "least_active_threads", "local_requests", "double_operations",
                      "global_requests", "instructions"});
    CostLimits limits;
    limits.sector_ratio = table.number("sector_ratio");
    limits.conflicts_per_request = table.number("conflicts_per_request");
    limits.global_atomics = table.count("global_atomics");
    limits.launches = table.count("launches");
    limits.copies = table.count("copies");
    limits.least_writing_threads = table.count("least_writing_threads");
    limits.least_threads_per_block = table.count("least_threads_per_block");
    limits.least_active_threads = table.number("least_active_threads");
    if (limits.least_active_threads > simulated_card.warp_size) {
        table.fail("least_active_threads", "must be at most 32, the threads in a warp");
    }
    limits.local_requests = table.count("local_requests");
    limits.double_operations = table.count("double_operations");
    limits.global_requests = table.count("global_requests");
    limits.instructions = table.count("instructions");
    const TomlTable calls = table.table("calls");
    for (const std::string& call : calls.keys()) {
        limits.calls[known_call(call, calls, call)] = calls.count(call).value_or(0);
    }
    return limits;
}

Tolerances read_tolerances(const TomlTable& table) {
    table.allow_only({"spread", "host_work", "bytes_moved", "exact_writes", "peak_memory",
                      "least_output", "timed"});
    const Tolerances usual;
    return {table.flag("spread").value_or(usual.spread),
            table.number("host_work").value_or(usual.host_work),
            table.number("bytes_moved").value_or(usual.bytes_moved),
            table.flag("exact_writes"),
            table.number("peak_memory"),
            table.number("least_output"),
            table.flag("timed").value_or(usual.timed)};
}

std::optional<FindingKind> read_finding(const TomlTable& table) {
    if (!table.has("finding")) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    for (const KindTraits& traits : finding_kinds) {
        names.emplace_back(traits.name);
    }
    return finding_kind_named(table.choice("finding", names));
}

Level read_level(const TomlTable& table) {
    const std::string name = table.choice("level", {"first", "core", "advanced"}, "core");
    if (name == "core") {
        return Level::core;
    }
    return name == "first" ? Level::first : Level::advanced;
}

}  // namespace

Pair load_pair(const fs::path& folder) {
    Pair pair;
    pair.folder = fs::weakly_canonical(fs::absolute(folder));
    pair.name = pair.folder.filename();
    pair.chapter = pair.folder.parent_path().filename();

    const TomlTable table(pair.manifest());
    table.require_format(1);
    table.allow_only({"format", "title", "order", "level", "finding", "explains", "gpu_shows",
                      "errors", "hints", "record_arguments", "source", "simulator", "limits",
                      "reference", "rubric", "part_marks"});
    pair.title = trim(table.text("title"));
    pair.order = small_count(table, "order", 0);
    pair.level = read_level(table);
    pair.finding = read_finding(table);
    pair.explains = table.texts("explains");
    pair.gpu_shows = table.choice("gpu_shows", {"always", "sometimes", "never"}, "sometimes");
    pair.errors = table.texts("errors");
    pair.hints = table.texts("hints");
    pair.record_arguments = table.texts("record_arguments");
    for (const TomlTable& source : table.tables("source")) {
        source.allow_only({"title", "url"});
        pair.sources.push_back({source.text("title"), source.text_or("url", "")});
    }
    read_simulator(table.table("simulator"), pair);
    pair.limits = read_limits(table.table("limits"));
    pair.tolerances = read_tolerances(table.table("reference"));
    // A homework sets this, and its hand-out carries it here.
    pair.part_marks = read_part_marks(table);
    if (table.has("rubric")) {
        pair.rubric = read_rubric(table.table("rubric"));
        for (const char* key : {"finding", "explains", "gpu_shows", "limits", "part_marks"}) {
            if (table.has(key)) {
                table.fail(key, "belongs to a pair, and the [rubric] makes this a lab");
            }
        }
    }
    return pair;
}

}  // namespace cuclinic
