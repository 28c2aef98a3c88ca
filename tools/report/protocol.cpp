// Writes and reads the settings and the lines of the report.
#include "report/protocol.h"

#include <algorithm>
#include <array>
#include <utility>

#include "report/json.h"

namespace cuclinic {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Witness, operation, block, thread, line, allocation, offset,
                                   writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceSettings, witnesses, launch, blocks, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sighting, witness, block)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HistoryRequest, call, array, element)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Writer, element, place, launched_at, operation, thread, computes,
                                   is_atomic)

namespace {

WriteHistory history_in(const Json& json) {
    WriteHistory history;
    json.at("is_result").get_to(history.is_result);
    json.at("element_size").get_to(history.element_size);
    json.at("copied_at").get_to(history.copied_at);
    json.at("writers").get_to(history.writers);
    for (const Json& run : json.at("runs")) {
        add_elements(history.runs, {run.at(0), false, run.at(1)});
    }
    if (json.contains("neighbour")) {
        history.neighbour = json["neighbour"].get<Writer>();
    }
    if (json.contains("stranded")) {
        history.stranded = json["stranded"].get<Writer>();
    }
    return history;
}

// How a sealed line opens, up to its number.
std::string seal(std::uint64_t key) {
    return "{\"seal\":[" + std::to_string(key) + ",";
}

// Adds another program's counts to those of the same lines.
void add_counts(std::vector<LineCounts>& all, const std::vector<LineCounts>& more) {
    const std::ptrdiff_t earlier = std::ssize(all);
    for (const LineCounts& line : more) {
        const auto same = std::find_if(all.begin(), all.begin() + earlier, [&](const auto& other) {
            return other.place == line.place && other.call == line.call;
        });
        if (same == all.begin() + earlier) {
            all.push_back(line);
            continue;
        }
        for (const auto& [name, member] : line_counters) {
            std::uint64_t& total = (*same).*member;
            total = member == &LineCounts::writing_threads ? std::max(total, line.*member)
                                                           : total + line.*member;
        }
        for (const auto& [name, member] : line_requests) {
            if ((line.*member).cost > ((*same).*member).cost) {
                (*same).*member = line.*member;
            }
        }
    }
}

// Two programs of a project may run the same faulty line.
void add_once(std::vector<Finding>& findings, Finding finding) {
    if (std::ranges::none_of(findings, [&](const Finding& other) {
            return other.kind == finding.kind && other.place == finding.place;
        })) {
        findings.push_back(std::move(finding));
    }
}

// The witnesses travel beside a finding, since its own JSON form is also what users get.
Finding finding_in(const Json& line, const char* key) {
    Finding finding = line[key];
    finding.witnesses = line.value("witnesses", finding.witnesses);
    return finding;
}

// `running` counts the programs that have started and not finished.
void apply_line(const Json& line, SimulatorReport& report, int& running) {
    if (line.contains("started")) {
        report.started = true;
        report.finished = false;
        ++running;
    } else if (line.contains("kernels_unused")) {
        report.kernels_unused = true;
    } else if (line.contains("needs_unoptimised_run")) {
        report.host.needs_unoptimised_run |= line["needs_unoptimised_run"].get<bool>();
        report.host.read_input |= line.at("read_input").get<bool>();
    } else if (line.contains("finding")) {
        auto finding = finding_in(line, "finding");
        finding.call = report.calls_ended;
        add_once(report.findings, std::move(finding));
    } else if (line.contains("call_ended")) {
        ++report.calls_ended;
    } else if (line.contains("warning")) {
        add_once(report.warnings, finding_in(line, "warning"));
    } else if (line.contains("measures")) {
        report.measures.push_back(line["measures"].get<CallMeasures>());
    } else if (line.contains("profile")) {
        report.profile.add(line["profile"].get<Profile>());
    } else if (line.contains("trace")) {
        report.trace.records.push_back(
            {line.at("process"), line.at("places"), line["trace"].dump()});
    } else if (line.contains("sighting")) {
        report.trace.sightings.push_back(line["sighting"]);
    } else if (line.contains("history")) {
        report.history = history_in(line["history"]);
    } else if (line.contains("tampering")) {
        report.tampering = line["tampering"].get<std::string>();
    } else if (line.contains("needs")) {
        report.needs.push_back({line["needs"], line.at("threads"), line.at("recurses")});
    } else if (line.contains("note")) {
        report.notes.push_back(line["note"].get<std::string>());
    } else if (line.contains("unsupported") && report.unsupported.empty()) {
        report.unsupported = line["unsupported"].get<std::string>();
    } else if (line.contains("finished")) {
        add_counts(report.counts, line["finished"].get<std::vector<LineCounts>>());
        report.finished = --running <= 0;
    }
}

}  // namespace

std::string encode_settings(const SimulatorSettings& settings) {
    return dump_json({{"report_descriptor", settings.report_descriptor},
                      {"key", settings.key},
                      {"may_write_files", settings.may_write_files},
                      {"report_file", settings.report_file},
                      {"seed", settings.seed},
                      {"skip_device_work", settings.skip_device_work},
                      {"count", settings.count},
                      {"measure", settings.measure},
                      {"lanes_apart", settings.lanes_apart},
                      {"lenient", settings.lenient},
                      {"threads", settings.threads},
                      {"time_limit", settings.time_limit},
                      {"terminal", settings.terminal},
                      {"ptx_file", settings.ptx_file},
                      {"library_folders", settings.libraries.folders},
                      {"claimed_files", settings.libraries.claimed},
                      {"machine_code", settings.machine_code},
                      {"no_calls_after_main", settings.no_calls_after_main},
                      {"watchdog_budget", settings.watchdog_budget},
                      {"card", settings.profile ? encode_card(settings.profile->card) : ""},
                      {"blocks", settings.profile ? settings.profile->blocks : Blocks::all},
                      {"trace", settings.trace ? Json(*settings.trace) : Json()},
                      {"history", settings.history ? Json(*settings.history) : Json()},
                      {"fail_call", settings.failure.call},
                      {"fail_occurrence", settings.failure.occurrence}});
}

SimulatorSettings decode_settings(std::string_view json) {
    SimulatorSettings settings;
    if (json.empty()) {
        return settings;
    }
    const Json object = Json::parse(json);
    const auto read = [&](const char* key, auto& value) { value = object.value(key, value); };
    read("report_descriptor", settings.report_descriptor);
    read("key", settings.key);
    read("may_write_files", settings.may_write_files);
    read("threads", settings.threads);
    read("time_limit", settings.time_limit);
    read("terminal", settings.terminal);
    read("report_file", settings.report_file);
    read("seed", settings.seed);
    read("skip_device_work", settings.skip_device_work);
    read("count", settings.count);
    read("measure", settings.measure);
    read("lanes_apart", settings.lanes_apart);
    read("lenient", settings.lenient);
    read("ptx_file", settings.ptx_file);
    read("library_folders", settings.libraries.folders);
    read("claimed_files", settings.libraries.claimed);
    read("machine_code", settings.machine_code);
    read("no_calls_after_main", settings.no_calls_after_main);
    read("watchdog_budget", settings.watchdog_budget);
    if (const std::string card = object.value("card", ""); !card.empty()) {
        settings.profile = {decode_card(card), object.at("blocks")};
    }
    if (const Json trace = object.value("trace", Json()); !trace.is_null()) {
        settings.trace = trace.get<TraceSettings>();
    }
    if (const Json history = object.value("history", Json()); !history.is_null()) {
        settings.history = history.get<HistoryRequest>();
    }
    read("fail_call", settings.failure.call);
    read("fail_occurrence", settings.failure.occurrence);
    return settings;
}

std::string encode_started() {
    return dump_json({{"started", true}});
}

std::string encode_finding(const Finding& finding) {
    return dump_json({{"finding", finding}, {"witnesses", finding.witnesses}});
}

std::string encode_warning(const Finding& warning) {
    return dump_json({{"warning", warning}, {"witnesses", warning.witnesses}});
}

std::string encode_note(std::string_view note) {
    return dump_json({{"note", note}});
}

std::string encode_measures(const CallMeasures& call) {
    return dump_json({{"measures", call}});
}

std::string encode_need(const MachineCodeNeed& need) {
    return dump_json(
        {{"needs", need.kernel}, {"threads", need.threads}, {"recurses", need.recurses}});
}

std::string encode_profile(const Profile& profile) {
    return dump_json({{"profile", profile}});
}

std::string encode_trace(const TraceRecord& record) {
    return dump_json({{"trace", Json::parse(record.json)},
                      {"process", record.process},
                      {"places", record.places}});
}

std::string encode_sighting(const Sighting& sighting) {
    return dump_json({{"sighting", sighting}});
}

std::string encode_history(const WriteHistory& history) {
    Json json = {{"is_result", history.is_result},
                 {"element_size", history.element_size},
                 {"copied_at", history.copied_at},
                 {"writers", history.writers},
                 {"runs", Json::array()}};
    for (const ElementRun& run : history.runs) {
        json["runs"].push_back({run.length, run.written});
    }
    if (history.neighbour) {
        json["neighbour"] = *history.neighbour;
    }
    if (history.stranded) {
        json["stranded"] = *history.stranded;
    }
    return dump_json({{"history", json}});
}

std::string encode_tampering(std::string_view deed) {
    return dump_json({{"tampering", deed}});
}

std::string encode_call_ended() {
    return dump_json({{"call_ended", true}});
}

std::string encode_kernels_unused() {
    return dump_json({{"kernels_unused", true}});
}

std::string encode_host_run(const HostRun& run) {
    return dump_json(
        {{"needs_unoptimised_run", run.needs_unoptimised_run}, {"read_input", run.read_input}});
}

std::string encode_unsupported(std::string_view feature) {
    return dump_json({{"unsupported", feature}});
}

std::string encode_finished(const std::vector<LineCounts>& counts) {
    return dump_json({{"finished", counts}});
}

std::string sealed(std::string_view line, std::uint64_t key, std::uint64_t number) {
    return seal(key) + std::to_string(number) + "]," + std::string(line.substr(1));
}

SimulatorReport decode_report(std::string_view lines, std::uint64_t key) {
    // The program under test can write here too, and copying deeply nested JSON recurses.
    const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < 8; };
    SimulatorReport report;
    std::uint64_t count = 0;
    int running = 0;
    while (!lines.empty()) {
        const std::size_t left = lines.size();
        const std::string_view line = lines.substr(0, lines.find('\n'));
        lines.remove_prefix(std::min(lines.size(), line.size() + 1));
        const bool is_whole = line.size() < left;
        if (key != 0 && !line.starts_with(seal(key))) {
            report.tampering = is_whole ? "wrote to the simulator's report" : report.tampering;
            continue;
        }
        try {
            const Json object = Json::parse(line, shallow);
            // Each of the programs that a command runs in turn numbers its own lines.
            count = running == 0 && object.contains("started") ? 0 : count;
            if (key != 0 && object.at("seal").at(1) != count++) {
                report.tampering = "kept back part of the simulator's report";
            }
            apply_line(object, report, running);
        } catch (const std::exception&) {
            continue;
        }
    }
    return report;
}

}  // namespace cuclinic
