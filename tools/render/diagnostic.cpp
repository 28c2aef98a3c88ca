// Draws findings and verdicts as text.
#include "render/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <span>

#include "judge/marking.h"
#include "render/element_picture.h"
#include "render/score_table.h"
#include "support/process.h"
#include "support/text.h"
#include "toolchain/build_line.h"

namespace cuclinic {
namespace {

constexpr std::size_t most_findings = 20;  // that are drawn

std::string spaces(int count) {
    return std::string(static_cast<std::size_t>(std::max(count, 0)), ' ');
}

std::string one_line(std::string_view text) {
    return replace_all(printable(text), "\n", " ");
}

std::string describe(const Place& place) {
    const std::string file = one_line(display_path(place.file));
    return place.line > 0 ? fmt::format("{}:{}", file, place.line) : file;
}

// A labelled paragraph, whose later lines are indented. Editors want it on one line.
std::string labelled(const Style& style, Colour colour, const std::string& label,
                     std::string_view text) {
    const std::string whole = label + ": " + one_line(text);
    const std::string lines = style.for_editors ? whole : wrap(style, whole, 2);
    return fmt::format("{}{}\n", paint(style, colour, label), trim(lines).substr(label.size()));
}

// The memory as a box, with the faulty bytes as crosses before, after or under it. It is to scale
// where that is legible, and dots stand for a longer gap.
std::string draw_extent(const Extent& extent, const Style& style) {
    const std::string label = one_line(extent.label);
    const auto size = static_cast<double>(extent.size);
    const auto first = static_cast<double>(extent.first);
    const auto last = static_cast<double>(extent.last);
    const int margin = std::min(16, style.width / 4);
    const int sides = (first < 0 ? 1 : 0) + (last > size ? 1 : 0);
    const int inside = std::min(std::max(48, static_cast<int>(label.size()) + 2),
                                style.width - 4 - sides * margin);
    const auto columns = [&](double bytes, int most) {
        const double exact = bytes * inside / std::max(size, 1.0);
        return static_cast<int>(std::clamp(std::round(exact), 1.0, static_cast<double>(most)));
    };
    const auto crosses = [&](int count) {
        return paint(style, Colour::red, std::string(static_cast<std::size_t>(count), 'x'));
    };
    const auto gap = [&](double bytes) {
        return bytes <= 0 ? "" : columns(bytes, 4) > 3 ? "..." : spaces(columns(bytes, 3));
    };

    const int before = first < 0 ? columns(std::min(last, 0.0) - first, margin - 3) : 0;
    const std::string gap_before = first < 0 ? gap(-last) : "";
    const bool fits = static_cast<int>(label.size()) + 2 <= inside;
    std::string picture = fmt::format("  {}{}[{:{}}]", before > 0 ? crosses(before) : "",
                                      gap_before, fits ? " " + label : "", inside);
    if (last > size) {
        picture += gap(first - size) + crosses(columns(last - std::max(first, size), margin - 3));
    }
    picture += '\n';
    if (sides == 0 && last > first) {
        const int start = first > 0 ? columns(first, inside - 1) : 0;
        picture += spaces(3 + start) + crosses(columns(last - first, inside - start)) + '\n';
    }
    return fits ? picture : picture + wrap(style, label, 3);
}

std::string draw_heading(const Finding& finding, const Style& style, Severity severity) {
    const bool is_error = severity == Severity::error;
    const std::string label = is_error ? "error" : "warning";
    const std::string context = finding.context.empty() ? "" : "in " + one_line(finding.context);
    const std::string place = finding.place.file.empty() ? "" : describe(finding.place);
    if (style.for_editors) {
        return fmt::format("{}{}: {}{} [{}]\n", place.empty() ? "" : place + ": ", label,
                           one_line(finding.message), context.empty() ? "" : ", " + context,
                           name_of(finding.kind));
    }
    std::string text =
        labelled(style, is_error ? Colour::red : Colour::yellow, label, finding.message);
    if (const std::string where(trim(place + " " + context)); !where.empty()) {
        text += fmt::format("  {} {}\n", paint(style, Colour::blue, "-->"),
                            trim(wrap(style, where, 6)));
    }
    return text;
}

}  // namespace

std::string quote_line(const Place& place, const Style& style) {
    std::error_code absent;
    const bool allowed =
        style.quotable.empty() || std::ranges::any_of(style.quotable, [&](const fs::path& file) {
            return fs::equivalent(file, place.file, absent);
        });
    if (place.line <= 0 || !allowed || !fs::is_regular_file(place.file, absent) ||
        access(place.file.c_str(), R_OK) != 0) {
        return "";
    }
    const std::vector<std::string> lines = split_lines(read_text(place.file));
    if (place.line > std::ssize(lines)) {
        return "";
    }
    std::string code = printable(replace_all(lines[place.line - 1], "\t", "    "));
    const std::string gutter = fmt::format("{:4} |", place.line);
    const std::size_t room = style.for_editors ? 200 : style.width - gutter.size() - 1;
    if (code.size() > room) {
        code = trim(code);
    }
    if (code.size() > room) {
        code = code.substr(0, room - 3) + "...";
    }
    return fmt::format("{} {}\n", paint(style, Colour::blue, gutter), code);
}

std::string draw_finding(const Finding& finding, const Style& style, const Lesson& lesson,
                         Severity severity) {
    std::string text = draw_heading(finding, style, severity) + quote_line(finding.place, style);
    // A wrong result's details are about its input.
    const bool opens_with_input = finding.kind == FindingKind::wrong_result;
    text += opens_with_input ? draw_input(finding.input, style, 2) : "";
    for (const std::string& detail : finding.details) {
        // A compiler's own lines keep their layout.
        text += finding.kind == FindingKind::build_error ? "  " + one_line(detail) + '\n'
                                                         : wrap(style, detail, 2);
    }
    text += opens_with_input ? "" : draw_input(finding.input, style, 2);
    if (const std::string picture = draw_elements(finding, style); !picture.empty()) {
        text += '\n' + picture + '\n';
    }
    if (!finding.extent.label.empty()) {
        text += '\n' + draw_extent(finding.extent, style) + '\n';
    }
    for (const RelatedPlace& related : finding.related) {
        const std::string place = describe(related.place);
        if (place.empty()) {
            continue;
        }
        const std::string quote = quote_line(related.place, style);
        const bool evident = !quote.empty() && related.place.file == finding.place.file;
        text += style.for_editors
                    ? fmt::format("{}: note: {}\n", place, one_line(related.note))
                    : wrap(style, fmt::format("{}: {}", related.note, evident ? "" : place), 2);
        text += quote;
    }
    for (const std::string& advice : finding.advice) {
        text += fmt::format("  {} {}\n", paint(style, Colour::green, "help:"),
                            trim(wrap(style, advice, 8)));
    }
    if (!lesson.pair.empty()) {
        text += text.ends_with("\n\n") ? "" : "\n";
        text +=
            wrap(style,
                 fmt::format("{}: cuclinic show {}",
                             lesson.same_mistake ? "same mistake, explained" : "a related lesson",
                             lesson.pair),
                 2);
    }
    return text.ends_with("\n\n") ? text.substr(0, text.size() - 1) : text;
}

std::string draw_notes(const Verdict& verdict, const Style& style) {
    std::string text;
    for (const std::string& note : verdict.notes) {
        text += labelled(style, Colour::blue, "note", note);
    }
    return text;
}

std::string draw_findings(const Verdict& verdict, const Style& style, const Catalogue& catalogue) {
    std::string text;
    const auto draw_all = [&](const std::vector<Finding>& findings, Severity severity) {
        for (const Finding& each :
             std::span(findings).first(std::min(findings.size(), most_findings))) {
            if (each.tags != Words{shortfall_tag}) {
                text += draw_finding(each, style, lesson_for(catalogue, each), severity) + '\n';
            }
        }
    };
    draw_all(verdict.findings, Severity::error);
    draw_all(verdict.warnings, Severity::warning);
    return text + draw_notes(verdict, style);
}

std::string draw_outcome(const Verdict& verdict, const Style& style) {
    const std::string where = verdict.judged_on.empty() ? "" : " on " + verdict.judged_on;
    const std::string outcome(name_of(verdict.outcome));
    if (verdict.outcome == Outcome::cannot_judge) {
        return labelled(style, Colour::yellow, outcome, verdict.cause);
    }
    if (verdict.score) {
        const bool is_full = verdict.outcome == Outcome::pass;
        return draw_score(*verdict.score, style) +
               labelled(style, is_full ? Colour::green : Colour::red,
                        is_full ? outcome : "not full marks",
                        points_in_words(*verdict.score) + where);
    }
    if (verdict.outcome == Outcome::fail) {
        const std::string shown = verdict.findings.size() > most_findings
                                      ? fmt::format("; the first {} are shown", most_findings)
                                      : "";
        return labelled(style, Colour::red, outcome,
                        count_of(verdict.findings.size(), "finding") + where + shown);
    }
    const std::string checks =
        verdict.assertions > 0 ? count_of(verdict.assertions, "check") + " held and " : "";
    const std::string found = verdict.warnings.empty()
                                  ? "nothing was found" + where
                                  : fmt::format("no error was found{}, and {}", where,
                                                count_of(verdict.warnings.size(), "warning"));
    return labelled(style, Colour::green, outcome, checks + found);
}

std::string draw_verdict(const Verdict& verdict, const Style& style, const Catalogue& catalogue) {
    return draw_findings(verdict, style, catalogue) + draw_outcome(verdict, style);
}

std::string draw_input(const CheckInput& input, const Style& style, int indent) {
    constexpr std::size_t most_calls = 4;
    if (input.calls.empty()) {
        return "";
    }
    const std::size_t shown = std::min(input.calls.size(), most_calls);
    std::string text =
        wrap(style,
             input.calls.size() == 1 ? "It happens with this input, which the checks use:"
                                     : "It happens with these inputs, which the checks use:",
             indent);
    for (const std::string& call : std::span(input.calls).first(shown)) {
        text += wrap(style, call, indent + 2);
    }
    if (shown < input.calls.size()) {
        text +=
            wrap(style, "and " + count_of(input.calls.size() - shown, "other call"), indent + 2);
    }
    for (const std::string& array : input.arrays) {
        text += wrap(style, array, indent + 2);
    }
    return text;
}

std::string draw_output(const std::string& heading, std::string_view output, const Style& style,
                        OutputLength length) {
    constexpr std::size_t lines_at_each_end = 5;
    constexpr std::size_t longest_line = 300;
    std::vector<std::string> lines = split_lines(output);
    if (length == OutputLength::ends) {
        if (lines.size() > 2 * lines_at_each_end + 1) {
            const std::size_t left_out = lines.size() - 2 * lines_at_each_end;
            lines.erase(lines.begin() + lines_at_each_end + 1, lines.end() - lines_at_each_end);
            lines[lines_at_each_end] = fmt::format("({})", count_of(left_out, "more line"));
        }
        for (std::string& line : lines) {
            if (line.size() > longest_line) {
                line = fmt::format("{} ({})", line.substr(0, longest_line),
                                   count_of(line.size() - longest_line, "more byte"));
            }
        }
    }
    std::string text;
    for (const std::string& line : lines) {
        text += "  " + printable(line) + '\n';
    }
    return text.empty()
               ? ""
               : paint(style, Colour::dim, trim(wrap(style, heading))) + '\n' + text + '\n';
}

std::string draw_attempt(const Verdict& verdict, const fs::path& source, Style style,
                         OutputLength length) {
    style.quotable.push_back(source);
    return draw_output("The program printed:", verdict.output + verdict.errors, style, length) +
           draw_verdict(verdict, style);
}

std::string draw_counts(const std::vector<LineCounts>& counts, const Style& style) {
    const auto ratio = [](std::uint64_t part, std::uint64_t whole) {
        return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
    };
    std::vector<LineCounts> sorted = counts;
    std::ranges::stable_sort(sorted, {}, &LineCounts::place);
    std::string text;
    const Place* previous = nullptr;
    for (const LineCounts& line : sorted) {
        std::vector<std::string> costs;
        if (line.global_requests > 0) {
            costs.push_back(fmt::format("global memory: {}, {}, {:.1f} times the fewest possible",
                                        count_of(line.global_requests, "request"),
                                        count_of(line.sectors, "sector"),
                                        ratio(line.sectors, line.ideal_sectors)));
        }
        if (line.shared_requests > 0) {
            costs.push_back(fmt::format("shared memory: {}, {}, {:.1f} a request",
                                        count_of(line.shared_requests, "request"),
                                        count_of(line.bank_conflicts, "bank conflict"),
                                        ratio(line.bank_conflicts, line.shared_requests)));
        }
        if (line.global_atomics + line.shared_atomics > 0) {
            costs.push_back(fmt::format("atomics: {} global, {} shared",
                                        with_commas(line.global_atomics),
                                        with_commas(line.shared_atomics)));
        }
        if (line.launches > 0) {
            costs.push_back(fmt::format("{}: {}, {}", count_of(line.launches, "launch"),
                                        count_of(line.blocks, "block"),
                                        count_of(line.threads, "thread")));
        } else if (line.copies > 0) {
            costs.push_back(count_of(line.copies, "copy") + ": " +
                            count_of(line.copied_bytes, "byte"));
        } else if (line.calls > 1) {
            costs.push_back(count_of(line.calls, "call") + " of " + line.call);
        }
        if (!costs.empty() && (previous == nullptr || *previous != line.place)) {
            text += paint(style, Colour::bold, describe(line.place) + ":") + '\n';
            text += quote_line(line.place, style);
            previous = &line.place;
        }
        for (const std::string& cost : costs) {
            text += wrap(style, cost, 7);
        }
    }
    return text;
}

std::string draw_diff(std::string_view before, std::string_view after,
                      const std::string& before_label, const std::string& after_label,
                      const Style& style) {
    const TemporaryFolder folder;
    write_file(folder.path() / "a", before);
    write_file(folder.path() / "b", after);
    Process diff;
    diff.arguments = {"diff", "-au", "--label", before_label, "--label", after_label, "a", "b"};
    diff.folder = folder.path();
    std::string text;
    for (const std::string& line : split_lines(printable(run_process(diff).output))) {
        const std::size_t mark = std::string_view("-+@").find(line.empty() ? ' ' : line.front());
        constexpr std::array colours = {Colour::red, Colour::green, Colour::blue};
        text += (mark < colours.size() ? paint(style, colours[mark], line) : line) + '\n';
    }
    return text;
}

std::string draw_fix(const Pair& pair, const Style& style) {
    // The build lines differ only in the files' names.
    const auto name_alike = [&](Words& words) {
        for (std::string& word : words) {
            word = replace_all(word, pair.fixed().stem().string(), pair.broken().stem().string());
        }
    };
    const std::string before = with_build_line(read_text(pair.broken()), name_alike);
    const std::string after = with_build_line(read_text(pair.fixed()), name_alike);
    return draw_diff(before, after, pair.broken().filename(), pair.fixed().filename(), style);
}

}  // namespace cuclinic
