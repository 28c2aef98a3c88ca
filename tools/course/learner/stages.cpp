// Takes out of a verdict what a stage must not yet say, and draws the rest.
#include "course/learner/stages.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "course/story.h"
#include "judge/marking.h"
#include "render/diagnostic.h"
#include "render/markdown_text.h"
#include "support/text.h"
#include "toolchain/build_line.h"

namespace cuclinic {
namespace {

bool fails_to_build(const Verdict& verdict) {
    return std::ranges::count(verdict.findings, FindingKind::build_error, &Finding::kind) > 0;
}

bool is_about_speed(FindingKind kind) {
    return traits_of(kind).only_costs_time || kind == FindingKind::too_few_threads;
}

bool has_criterion(const Verdict& verdict, std::string_view name, Outcome outcome) {
    return std::ranges::any_of(verdict.criteria, [&](const Criterion& each) {
        return each.name == name && each.outcome == outcome;
    });
}

// How a mistake that a plain run need not show would be noticed in the end. It names no cause.
const char* quiet_symptom(FindingKind kind) {
    switch (kind) {
    case FindingKind::leak:
        return "The program holds on to more of the GPU's memory than it should, and a long run "
               "would fill it up.";
    case FindingKind::unchecked_error:
        return "When a part of the GPU's work fails, the program goes on as if all were well.";
    case FindingKind::watchdog:
        return "On a GPU that drives a display, the program would be killed for taking too long.";
    case FindingKind::race:
    case FindingKind::stream_race:
    case FindingKind::host_race:
    case FindingKind::copy_race:
    case FindingKind::divergent_barrier:
    case FindingKind::uninitialised_read:
        return "The simulator found a mistake that leaves the result to chance: it may be right in "
               "one run, or on one GPU, and wrong in another.";
    case FindingKind::deadlock:
    case FindingKind::endless_loop:
        return "The program does not end.";
    case FindingKind::wrong_result:
        return "The result is wrong.";
    case FindingKind::failed_call:
        return "A call to CUDA fails.";
    case FindingKind::crash:
        return "The program crashes.";
    case FindingKind::no_device_work:
        return "The GPU has too small a part in the result.";
    default:
        return is_about_speed(kind) ? "The program takes a slower way than the exercise allows."
                                    : "The program does something that CUDA does not allow.";
    }
}

// After an edit, the recording still says something only while the first mistake is there.
const Recording* fitting_recording(const Attempt& attempt) {
    const Background& background = attempt.background;
    const std::vector<Finding>& findings = attempt.verdict.findings;
    const bool mistake_remains = background.pair && !findings.empty() &&
                                 findings.front().kind == background.pair->finding &&
                                 traits_of(findings.front().kind).names_cause;
    if (!background.recording || !attempt.is_edited) {
        return background.recording ? &*background.recording : nullptr;
    }
    const bool has_mended_main = !background.recording->broken.succeeded() &&
                                 has_criterion(attempt.verdict, "main", Outcome::pass);
    return mistake_remains && !has_mended_main ? &*background.recording : nullptr;
}

std::string draw_outputs(const Attempt& attempt, const Style& style, OutputLength length) {
    const std::string own = attempt.verdict.output + attempt.verdict.errors;
    const Recording* recording = fitting_recording(attempt);
    if (recording == nullptr) {
        return draw_output("The program printed:", own, style, length);
    }
    const RecordedRun& run = recording->broken;
    const std::string recorded = run.output + run.errors;
    const Words& arguments = attempt.background.arguments;
    const std::string heading = fmt::format(
        "{} on an {}{}, the program {}",
        attempt.is_edited ? "Before your edits, recorded" : "Recorded", recording->card,
        arguments.empty() ? "" : " with the argument " + join(arguments, " "), run.ending);
    std::string text = recorded.empty()
                           ? wrap(style, heading + ".") + '\n'
                           : draw_output(heading + " and printed:", recorded, style, length);
    // A time is slow only beside another.
    if (const RecordedRun& fixed = recording->fixed;
        run.succeeded() && attempt.background.pair && fixed.output != run.output) {
        text +=
            draw_output("With the reference's repair, it printed:", fixed.output, style, length);
    }
    // The simulator keeps a mistake from doing its damage, and its clock is not a GPU's. So what it
    // printed would only confuse, unless it is of a newer text or shows what the GPU did not.
    const std::vector<Finding>& findings = attempt.verdict.findings;
    const bool is_slow = !findings.empty() && is_about_speed(findings.front().kind);
    const bool says_more = attempt.is_edited || (run.succeeded() && !is_slow);
    if (attempt.is_edited && (own == recorded || own.empty())) {
        text += wrap(style, own.empty() ? "Here, on the simulator, your program prints nothing."
                                        : "Here, on the simulator, your program prints the same.") +
                '\n';
    } else if (own != recorded && (says_more || length == OutputLength::whole)) {
        text +=
            draw_output(is_slow ? "Here, on the simulator, whose times mean nothing, it printed:"
                                : "Here, on the simulator, it printed:",
                        own, style, length);
    }
    return text;
}

// What a user of the program would notice, where the output above may not show it.
std::string draw_symptom(const Attempt& attempt, const Style& style) {
    const Verdict& verdict = attempt.verdict;
    const Finding& first = verdict.findings.front();
    const Recording* recording = fitting_recording(attempt);
    // After an edit the recording no longer speaks for the output that is under it.
    if (recording != nullptr && recording->shows_fault() && !attempt.is_edited) {
        return "";
    }
    if (first.kind == FindingKind::build_error) {
        return draw_output("The program does not compile:", first.message, style,
                           OutputLength::whole);
    }
    // A lab's table of marks says what falls short.
    if (attempt.exercise->pair.is_lab() &&
        (!attempt.is_edited || first.tags == Words{shortfall_tag})) {
        return attempt.is_edited ? "" : wrap(style, "The function is yours to write.") + '\n';
    }
    if (has_criterion(verdict, "error handling", Outcome::fail)) {
        return wrap(style,
                    "The checks made a part of the GPU's work fail on purpose, and the program "
                    "went on as if all were well.") +
               '\n';
    }
    // A cost is summed over all the inputs, so no one of them shows it.
    const bool needs_input =
        !has_criterion(verdict, "main", Outcome::fail) && !is_about_speed(first.kind);
    return wrap(style, quiet_symptom(first.kind)) +
           (needs_input ? draw_input(first.input, style, 0) : "") + '\n';
}

// A learner who deletes a macro from the nvcc line would otherwise wait in vain for it to matter.
std::string draw_kept_flags(const Attempt& attempt, const Style& style) {
    if (!attempt.is_edited || !fs::exists(attempt.file)) {
        return "";
    }
    const auto words_of = [](const std::string& text) {
        Words found;
        std::ignore = with_build_line(text, [&](const Words& words) { found = words; });
        return found;
    };
    const Words own = words_of(read_text(attempt.file));
    for (const std::string& flag : words_of(attempt.exercise->starter)) {
        if (flag.starts_with("-D") && std::ranges::count(own, flag) == 0) {
            return wrap(style,
                        fmt::format("It is still built with {}, which is part of the exercise.",
                                    flag)) +
                   '\n';
        }
    }
    return "";
}

// A finding's sentences name its other places too, as in "which thread 5 writes at sum.cu:15".
void withhold_places(Finding& finding) {
    std::vector<RelatedPlace> places = std::exchange(finding.related, {});
    places.push_back({std::exchange(finding.place, {}), ""});
    finding.message = replace_all(finding.message, " that is made here", "");
    // Line 15 goes before line 1, whose name is the start of its own.
    std::ranges::sort(places, std::greater(), &RelatedPlace::place);
    for (const RelatedPlace& each : places) {
        const std::string at = " at " + short_place(each.place);
        finding.extent.label = replace_all(finding.extent.label, ", allocated" + at, "");
        for (std::string& detail : finding.details) {
            detail = replace_all(replace_all(detail, at, ""), "from this line", "from one line");
        }
    }
}

Verdict verdict_at(Stage stage, Verdict verdict) {
    for (std::vector<Finding>* findings : {&verdict.findings, &verdict.warnings}) {
        for (Finding& finding : *findings) {
            if (stage < Stage::remedy) {
                finding.advice.clear();
            }
            // With no line to blame, the place would be only the learner's own file.
            if (finding.place.line == 0) {
                finding.place = {};
            }
            if (stage < Stage::place) {
                withhold_places(finding);
            }
        }
    }
    if (verdict.score && stage < Stage::remedy) {
        for (ScoredCriterion& criterion : verdict.score->criteria) {
            criterion.advice.clear();
        }
    }
    return verdict;
}

// Where the simulator has nothing sure to say, the stage must still answer its key.
std::string draw_fallback(const Attempt& attempt, Stage stage, const Style& style) {
    const Verdict& verdict = attempt.verdict;
    const Pair& pair = attempt.exercise->pair;
    const auto has_line = [](const Finding& each) {
        return each.place.line > 0 || !each.related.empty();
    };
    if (stage == Stage::place && std::ranges::none_of(verdict.findings, has_line) &&
        std::ranges::none_of(verdict.warnings, has_line)) {
        return wrap(style, "No single line can be blamed for this.") + '\n';
    }
    if (stage != Stage::remedy || pair.is_lab() || pair.hints.empty()) {
        return "";
    }
    return paint(style, Colour::yellow, "For the mistake that this exercise came with") + '\n' +
           wrap(style, pair.hints.back(), 2) + '\n';
}

}  // namespace

bool Attempt::has_stages() const {
    return verdict.outcome == Outcome::fail && !(is_edited && fails_to_build(verdict));
}

std::string draw_stage(const Attempt& attempt, Stage stage, Style style) {
    if (!attempt.has_stages()) {
        return draw_attempt(attempt.verdict, attempt.file, style);
    }
    style.quotable.push_back(attempt.file);
    const Verdict verdict = verdict_at(stage, attempt.verdict);
    const std::string text =
        draw_outputs(attempt, style, OutputLength::ends) + draw_kept_flags(attempt, style);
    // A lab's table is long, and the end of the screen is what stays in sight.
    const std::string outcome = draw_outcome(verdict, style);
    if (stage == Stage::symptom) {
        return text + draw_symptom(attempt, style) + outcome;
    }
    const std::string findings =
        draw_findings(verdict, style) + draw_fallback(attempt, stage, style);
    return text + (verdict.score && stage != Stage::remedy ? outcome + '\n' + findings
                                                           : findings + outcome);
}

std::string draw_all_output(const Attempt& attempt, const Style& style) {
    const std::string text = draw_outputs(attempt, style, OutputLength::whole);
    return text.empty() ? "The program printed nothing.\n\n" : text;
}

std::string draw_lesson(const Attempt& attempt, const Style& style) {
    const std::optional<Pair>& pair = attempt.background.pair;
    std::string text;
    for (const std::string heading : {"Why", "The idea", "Remember"}) {
        if (const std::string body = pair ? story_section(*pair, heading) : ""; !body.empty()) {
            text += draw_markdown(fmt::format("## {}\n{}\n", heading, body), style);
        }
    }
    return text;
}

std::string draw_reference(const Attempt& attempt, const Style& style) {
    const std::optional<Pair>& pair = attempt.background.pair;
    if (!pair || !fs::exists(pair->fixed())) {
        return "";
    }
    return pair->is_lab() ? printable(read_text(pair->fixed())) : draw_fix(*pair, style);
}

}  // namespace cuclinic
