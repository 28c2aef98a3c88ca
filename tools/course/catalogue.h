// The pairs of a course, read from their folders and manifests.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "judge/task.h"
#include "support/files.h"

namespace cuclinic {

struct Citation {
    std::string title;
    std::string url;  // may be empty
};

// How much an exercise assumes. A learner meets those of one level before the next.
enum class Level : std::uint8_t { first, core, advanced };

// A broken program beside its fix, or a lab: a program to write, with a rubric.
struct Pair {
    std::string name;     // of its folder
    std::string chapter;  // the name of the folder above
    fs::path folder;      // absolute
    fs::path original;    // for a copy with no solution, the folder of the pair that has one

    std::string title;
    int order = 0;
    Level level = Level::core;
    std::optional<FindingKind> finding;  // absent in a hand-out
    std::vector<std::string> explains;
    std::string gpu_shows;  // "always", "sometimes" or "never"
    std::vector<std::string> errors;
    std::vector<std::string> hints;
    std::vector<Citation> sources;
    std::vector<std::string> record_arguments;  // for main, in a recording's plain runs
    bool optimised_view = false;
    bool least_architecture = false;  // the build line's -arch is a floor, and not the lesson
    std::uint64_t watchdog_budget = 0;
    bool no_calls_after_main = false;
    InjectedFailure failure;
    CostLimits limits;
    Tolerances tolerances;
    std::optional<Rubric> rubric;         // a lab's
    std::optional<PartMarks> part_marks;  // a pair's, where a homework gives them

    // Whether the mistake is one that the compiler refuses, so that broken.cu never runs.
    [[nodiscard]] bool is_compile_error() const { return finding == FindingKind::build_error; }
    [[nodiscard]] bool is_lab() const { return rubric.has_value(); }
    [[nodiscard]] std::string finding_name() const {
        return std::string(finding ? name_of(*finding) : "");
    }
    // What a learner is given, and the reference solution.
    [[nodiscard]] fs::path broken() const { return folder / (is_lab() ? "start.cu" : "broken.cu"); }
    [[nodiscard]] fs::path fixed() const {
        return folder / (is_lab() ? "solution.cu" : "fixed.cu");
    }
    [[nodiscard]] fs::path checks() const { return folder / "check.cpp"; }
    [[nodiscard]] fs::path manifest() const { return folder / "example.toml"; }
    [[nodiscard]] fs::path readme() const { return folder / "README.md"; }

    // Only a lab has these.
    [[nodiscard]] fs::path statement() const { return folder / "statement.md"; }
    [[nodiscard]] fs::path hidden_checks() const { return folder / "hidden.cpp"; }
    [[nodiscard]] fs::path ladder() const { return folder / "ladder.cu"; }
    [[nodiscard]] fs::path answers() const { return folder / "answers"; }
};

using Catalogue = std::vector<Pair>;

// Reads the folder's example.toml. Throws UserError, naming the line, when it is wrong.
Pair load_pair(const fs::path& folder);

// Every pair at or under the folders, in teaching order. A pair in a later folder replaces one of
// the same name in an earlier folder.
Catalogue load_catalogue(const std::vector<fs::path>& folders);

// Only the labs, or all but them.
Catalogue labs_in(Catalogue catalogue);
Catalogue without_labs(Catalogue catalogue);

// Takes a name or a pair's folder. Throws UserError, suggesting near names, when there is none.
const Pair& find_pair(const Catalogue& catalogue, std::string_view name);

struct Lesson {
    std::string pair;           // its name; empty when no pair fits
    bool same_mistake = false;  // not merely one of its kind
};

// The pair that comes nearest to the finding's mistake.
Lesson lesson_for(const Catalogue& catalogue, const Finding& finding);

// "04-shared-memory-and-races" gives "Shared memory and races", or its README's heading.
std::string chapter_title(const Pair& pair);

}  // namespace cuclinic
