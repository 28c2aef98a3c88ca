// Makes a task of a pair and an answer, and measures, stores and loads the pair's reference.
#include "course/answers.h"

#include <map>
#include <mutex>

#include "judge/cost_limits.h"
#include "report/json.h"
#include "toolchain/build_line.h"
#include "toolchain/checks_build.h"

namespace cuclinic {
namespace {

constexpr int reference_format = 1;

Task task_for(const Installation& installation, const Pair& pair, const fs::path& source) {
    Task task;
    task.recipe = recipe_for_answer(installation, pair, source);
    task.recipe.checks = pair.checks();
    task.optimised = pair.optimised_view || limits_memory_traffic(pair.limits);
    task.watchdog_budget = pair.watchdog_budget;
    task.no_calls_after_main = pair.no_calls_after_main;
    task.failure = pair.failure;
    task.limits = pair.limits;
    task.tolerances = pair.tolerances;
    task.rubric = pair.rubric;
    if (pair.is_lab() && fs::exists(pair.hidden_checks())) {
        task.hidden_checks = pair.hidden_checks();
    }
    return task;
}

Reference load_reference(const fs::path& file) {
    try {
        const Json json = Json::parse(read_text(file));
        if (json.at("format") != reference_format) {
            throw UserError(display_path(file) + " is from a later version of cuclinic");
        }
        return {finding_kind_named(json.at("lesson").get<std::string>()), json.at("calls"),
                json.value("cases", Json::object())};
    } catch (const Json::exception&) {
        throw UserError(display_path(file) + " is damaged: get a fresh copy of the hand-out");
    }
}

// A solution takes as long to run as an answer, and a whole class is held against it.
Reference measure_once(const Judge& judge, const Pair& pair, const Task& task) {
    static std::mutex mutex;
    static std::map<std::string, Reference> measured;
    std::string texts = read_text(pair.manifest());
    for (const Sources& sources :
         {*task.recipe.copy, gather_sources(pair.checks(), {pair.folder})}) {
        for (const auto& [name, text] : sources.texts) {
            texts += text;
        }
    }
    const std::string key = hash_of(texts);
    if (const std::scoped_lock lock(mutex); measured.contains(key)) {
        return measured.at(key);
    }
    Reference reference = judge.measure(task);
    if (const std::scoped_lock lock(mutex); !reference.cases.empty() || !reference.calls.empty()) {
        measured[key] = reference;
    }
    return reference;
}

std::optional<Reference> reference_for(const Judge& judge, const Pair& pair) {
    if (fs::exists(pair.folder / reference_file)) {
        return load_reference(pair.folder / reference_file);
    }
    const bool is_copy = !pair.original.empty();
    const Pair solved = is_copy ? load_pair(pair.original) : pair;
    if (!fs::exists(solved.fixed())) {
        return std::nullopt;
    }
    // The inputs must be the answer's, so a copy's own checks are the ones to run.
    Task task = task_for(judge.installation(), solved, solved.fixed());
    task.recipe.checks = pair.checks();
    task.rubric = pair.rubric;
    task.hidden_checks = is_copy ? "" : task.hidden_checks;
    Reference reference = measure_once(judge, pair, task);
    reference.lesson = solved.finding;
    const bool passes = !reference.calls.empty() || !reference.cases.empty();
    return passes ? std::optional(std::move(reference)) : std::nullopt;
}

// A compiler's error would quote a header that only the solution or the hidden cases include.
void drop_private_headers(const Pair& pair, Sources& sources) {
    const Sources program = gather_sources(pair.broken(), {pair.folder});
    const Sources checks = gather_sources(pair.checks(), {pair.folder});
    std::erase_if(sources.texts, [&](const auto& file) {
        const std::string& name = file.first;
        return name != sources.main && sources.origins.at(name) == pair.folder / name &&
               !program.texts.contains(name) && !checks.texts.contains(name);
    });
}

}  // namespace

Recipe recipe_for_answer(const Installation& installation, const Pair& pair,
                         const fs::path& source) {
    Sources sources = gather_sources(source, {pair.folder, installation.common});
    const std::string& text = sources.texts.at(sources.main);
    // The pair's own fix may change any flag.
    std::error_code absent;
    const bool is_fixed = fs::equivalent(source, pair.fixed(), absent);
    NvccFlags flags =
        flags_for_answer(is_fixed ? text : read_text(pair.broken()), text, pair.least_architecture);
    if (!is_fixed) {
        drop_private_headers(pair, sources);
    }
    return recipe_for_copy(std::move(sources), std::move(flags));
}

Verdict judge_answer(const Judge& judge, const Pair& pair, const fs::path& source,
                     const JudgeOptions& options) {
    const auto make_task = [&] {
        Task task = task_for(judge.installation(), pair, source);
        task.reference = [&] { return reference_for(judge, pair); };
        task.part_marks = pair.part_marks;
        if (task.part_marks) {
            task.part_marks->lesson =
                pair.finding ? pair.finding : task.reference().value_or(Reference{}).lesson;
        }
        return task;
    };
    return judge.judge(make_task, options);
}

void prepare_pair(const Judge& judge, const Pair& pair) {
    const StepRunner steps(judge.installation());
    const bool hides_cases = pair.is_lab() && fs::exists(pair.hidden_checks());
    std::ignore = build_checks(steps, hides_cases ? pair.hidden_checks() : pair.checks());
    std::ignore = build_worker(steps, pair.checks());
    std::ignore = reference_for(judge, pair);
}

std::optional<std::string> reference_text(const Judge& judge, const Pair& pair) {
    std::optional<Reference> reference = reference_for(judge, pair);
    if (!reference) {
        return std::nullopt;
    }
    // The solution's lines are no business of a hand-out.
    const auto forget_places = [](std::vector<CallMeasures>& calls) {
        for (CallMeasures& call : calls) {
            for (Measure& measure : call.measures) {
                measure.place = {};
            }
        }
    };
    forget_places(reference->calls);
    for (auto& [name, calls] : reference->cases) {
        forget_places(calls);
    }
    return dump_json({{"format", reference_format},
                      {"lesson", reference->lesson ? name_of(*reference->lesson) : ""},
                      {"calls", reference->calls},
                      {"cases", reference->cases}});
}

}  // namespace cuclinic
