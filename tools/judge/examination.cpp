// Sets up each kind of run, and passes its result to the criteria that it bears on.
#include "judge/examination.h"

#include <fmt/format.h>

#include <algorithm>

#include "judge/assessment.h"
#include "judge/marking.h"
#include "support/text.h"
#include "toolchain/checks_build.h"

namespace cuclinic {

void Examination::on_simulator() {
    // An answer's marks rest on a hook for each of its loads and stores.
    host_is_optimised_ = !task_.recipe.copy && !task_.has_checks();
    program_ = host_is_optimised_ ? builder_.with_fast_host(task_.recipe)
                                  : builder_.for_simulator(task_.recipe);
    carry_out(plan_for_simulator(task_, options_));
    explain_wrong_result();
    if (!builder_.steps().toolchain().has_host_hooks) {
        verdict_.add(Criterion::undecided(
            "host code",
            "host code's loads and stores were not checked, since that takes GCC and NVCC_CCBIN "
            "names another compiler: unset it"));
    }
}

void Examination::on_gpu(const Gpu& gpu) {
    on_gpu_ = true;
    host_is_optimised_ = false;
    program_ = builder_.for_gpu(task_.recipe, gpu);
    carry_out(plan_for_gpu(task_, options_));
}

Reference Examination::measures() {
    program_ = builder_.for_simulator(task_.recipe);
    Reference reference;
    if (task_.rubric) {
        const std::vector<std::string> names = names_of(task_.rubric->cases);
        const LabRuns runs = measure_cases(names);
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (!runs.cases[i].right || !runs.doubt.empty()) {
                return {};
            }
            reference.cases[names[i]] = runs.cases[i].measures;
        }
        return reference;
    }
    const Trial trial = measuring_trial();
    const TrialResult result = run_trial(trial);
    if (assess_run("", trial, result).outcome == Outcome::pass) {
        reference.calls = result.simulator.measures;
    }
    return reference;
}

void Examination::give_marks() {
    if (task_.rubric) {
        mark_lab(task_, lab_, verdict_);
    } else if (task_.part_marks) {
        mark_pair(*task_.part_marks, minor_, verdict_);
    }
}

void Examination::carry_out(const std::vector<PlannedRun>& plan) {
    for (const PlannedRun& run : plan) {
        if (!may_go_on(run)) {
            return;
        }
        switch (run.purpose) {
        case Purpose::main:
            run_main();
            break;
        case Purpose::checks:
            run_checks();
            break;
        case Purpose::lab_cases:
            run_lab_cases();
            break;
        case Purpose::timed:
            run_lab_timed();
            break;
        case Purpose::machine_code:
            run_machine_code();
            break;
        case Purpose::control:
            run_control();
            break;
        case Purpose::failure:
            run_with_failure();
            break;
        case Purpose::measures:
            run_measured();
            break;
        case Purpose::lanes_apart:
            run_lanes_apart();
            break;
        case Purpose::optimised:
            run_optimised();
            break;
        case Purpose::instructions:
            run_instructions();
            break;
        case Purpose::sanitizer:
            run_sanitizer(run.tool);
            break;
        }
    }
}

bool Examination::is_settled() const {
    return verdict_.outcome == Outcome::fail && !options_.every_criterion && !task_.rubric &&
           !task_.part_marks;
}

bool Examination::may_go_on(const PlannedRun& run) const {
    return !is_settled() && (run.precondition == Requires::build || result_is_right_);
}

Trial Examination::trial_of(const Program& program) const {
    Trial trial;
    trial.executable = program.executable;
    trial.project = program.project.get();
    trial.in_place = !task_.recipe.copy;
    trial.process.arguments = task_.arguments;
    trial.process.input = input_.value_or("");
    trial.process.limits = options_.limits;
    trial.process.environment[libraries_variable] = builder_.steps().toolchain().libraries();
    trial.settings.seed = options_.seed;
    trial.settings.threads = options_.limits.cores;
    trial.settings.terminal = options_.terminal;
    // An answer that is too slow has failed, which only meeting the limit may show.
    trial.settings.time_limit = trial.in_place ? options_.limits.seconds : 0;
    trial.settings.ptx_file = program.ptx;
    trial.settings.libraries = program.libraries;
    trial.settings.watchdog_budget = task_.watchdog_budget;
    trial.settings.no_calls_after_main = task_.no_calls_after_main;
    trial.sandbox = options_.sandbox;
    trial.needs = {builder_.steps().readable(), on_gpu_, false};
    return trial;
}

// A task without checks runs its main instead.
Trial Examination::trial_with_checks(const Program& program) const {
    Trial trial = trial_of(program);
    if (task_.has_checks()) {
        trial.checks =
            build_checks(builder_.steps(),
                         task_.hidden_checks.empty() ? task_.recipe.checks : task_.hidden_checks);
    }
    if (task_.rubric) {
        trial.cases = choose_cases(names_of(task_.rubric->cases));
    }
    return trial;
}

// With part marks, a finding that has a deduction must not keep the other criteria from being
// judged.
TrialResult Examination::run_sparing_minor_findings(const Trial& trial) {
    TrialResult result = run_trial(trial);
    if (const std::optional<PartMarks>& rule = task_.part_marks) {
        std::erase_if(result.simulator.findings, [&](const Finding& finding) {
            const bool is_minor =
                finding.kind != rule->lesson && rule->safety.deductions.contains(finding.kind);
            if (is_minor && std::ranges::count(minor_, finding.place, &Finding::place) == 0) {
                minor_.push_back(finding);
            }
            return is_minor;
        });
    }
    return result;
}

Trial Examination::measuring_trial() const {
    Trial trial = trial_with_checks(program_);
    trial.settings.seed = reference_seed;
    trial.settings.measure = true;
    return trial;
}

void Examination::add(std::vector<Criterion> criteria) {
    for (Criterion& criterion : criteria) {
        if (!is_settled()) {
            verdict_.add(std::move(criterion));
        }
    }
}

void Examination::run_main() {
    Trial trial = trial_of(program_);
    if (trial.in_place && !input_) {
        const bool runs_again = task_.optimised || options_.trace ||
                                (options_.target != Target::simulator && find_gpu());
        trial.process.input_from = runs_again ? Input::recorded : Input::ours;
        trial.process.echo = task_.echo;
        for (const std::string& warning : program_.warnings) {
            verdict_.note("the compiler warns: " + warning);
        }
    }
    if (!task_.has_checks() && !task_.failure.call.empty()) {
        trial.settings.failure = task_.failure;
        verdict_.note("as asked, " + describe(task_.failure) + ", if there was one");
    }
    const InputPosition start;
    TrialResult result = run_sparing_minor_findings(trial);
    if (host_is_optimised_ && needs_confirmation(result)) {
        confirm_unoptimised(trial, start, result);
    }
    needs_ = result.simulator.needs;
    can_repeat_main_ = trial.project == nullptr && trial.settings.failure.call.empty() &&
                       !result.simulator.host.read_input;
    if (!input_) {
        input_ = result.process.input;
        verdict_.output = result.process.output;
        verdict_.errors = result.process.errors;
        verdict_.warnings = result.simulator.warnings;
    }
    for (const std::string& note : notes_on(trial, result)) {
        verdict_.note(note);
    }
    verdict_.add(assess_run(on_gpu_ ? "main on the GPU" : "main", trial, result));
    result_is_right_ = verdict_.criteria.back().outcome == Outcome::pass;
}

// Puts the result of a run with unoptimised host code in the place of the first one's.
void Examination::confirm_unoptimised(const Trial& first, const InputPosition& start,
                                      TrialResult& result) {
    Trial trial = first;
    trial.process.echo = false;
    if (!start.give_again(result, trial.process)) {
        verdict_.note(
            "the host code was optimised, which can cause, move or hide a finding in this program: "
            "give the input from a file, so that a second run can confirm the verdict");
        return;
    }
    const Program exact = builder_.for_simulator(task_.recipe);
    if (exact.project == nullptr && exact.executable == program_.executable) {
        return;  // none of its files was optimised
    }
    trial.executable = exact.executable;
    trial.project = exact.project.get();
    TrialResult second = run_trial(trial);
    if (second.process.met_limit() && second.simulator.findings.empty()) {
        verdict_.note(
            "the host code was optimised, and a second run without that met a limit before it "
            "could confirm the verdict");
        return;
    }
    if (first.process.echo && second.process.succeeded() && !result.process.succeeded()) {
        verdict_.note(
            "the output above is from a run with optimised host code, which failed; the verdict "
            "is from a second run without that, which did not");
    }
    second.process.input = result.process.input;
    result = std::move(second);
    program_ = exact;
}

void Examination::run_checks() {
    const bool main_passed = result_is_right_;
    Trial trial = trial_with_checks(program_);
    trial.settings.count = true;
    normal_ = run_sparing_minor_findings(trial);
    needs_ = normal_.simulator.needs;
    for (const std::string& note : notes_on(trial, normal_)) {
        verdict_.note(note);
    }
    const Criterion whole = assess_run(on_gpu_ ? "checks on the GPU" : "checks", trial, normal_);
    verdict_.add(whole);
    result_is_right_ = whole.outcome == Outcome::pass;
    if (main_passed && whole.outcome == Outcome::fail) {
        verdict_.note(
            "main passed. This comes from the checks, which do not run main: they call the "
            "function themselves, with other inputs, so it cannot rely on what main sets up");
    }
    if (on_gpu_) {
        return;
    }
    // A case that was cut short, or spoilt by what was found, says nothing of its own.
    if (normal_.process.succeeded() && normal_.simulator.findings.empty() &&
        whole.outcome != Outcome::cannot_judge) {
        add(assess_cases(normal_.checks));
    }
    if (result_is_right_) {
        verdict_.assertions = normal_.checks.assertions;
    }
}

}  // namespace cuclinic
