// What a learner is told of each pair's mistake: the lesson that it leads to, and its stages.
#include <doctest/doctest.h>

#include "course/answers.h"
#include "course/learner/stages.h"
#include "locations.h"
#include "render/diagnostic.h"
#include "support/parallel.h"
#include "support/text.h"

namespace cuclinic::test {
namespace {

const Catalogue& all_pairs() {
    static const Catalogue pairs = without_labs(load_catalogue({repository() / "examples"}));
    return pairs;
}

// On each broken.cu, in the order of the pairs.
const std::vector<Verdict>& all_verdicts() {
    static const std::vector<Verdict> verdicts = [] {
        const Catalogue& pairs = all_pairs();
        JudgeOptions options;
        options.target = Target::simulator;
        std::vector<Verdict> judged(pairs.size());
        for_each_index(pairs.size(), [&](std::size_t i) {
            judged[i] = judge_answer(Judge(), pairs[i], pairs[i].broken(), options);
        });
        return judged;
    }();
    return verdicts;
}

// However the two are wrapped.
bool says(const std::string& screen, const std::string& text) {
    return contains(join(split_words(screen), " "), join(split_words(text), " "));
}

// The advice, the last hint, and each line of code that only the fix has.
Words remedies_of(const Pair& pair, const Verdict& verdict) {
    Words remedies = {pair.hints.back()};
    for (const Finding& finding : verdict.findings) {
        remedies = remedies + finding.advice;
    }
    const std::string broken = read_text(pair.broken());
    for (const std::string& line : split_lines(read_text(pair.fixed()))) {
        if (line.ends_with(';') && !says(broken, line)) {
            remedies.push_back(line);
        }
    }
    return remedies;
}

void check_symptom(const Attempt& attempt, const std::string& screen) {
    const std::optional<Recording>& recording = attempt.background.recording;
    if (!recording) {
        FAIL_CHECK("its recording is missing, or is of another text");
        return;
    }
    const RecordedRun& run = recording->broken;
    CHECK(says(screen, run.ending));
    if (const Words lines = split_lines(trim(run.output + run.errors)); !lines.empty()) {
        CHECK(says(screen, lines.back()));
    }
    // Where the GPU let the mistake pass, a sentence of our own comes before the outcome.
    if (!recording->shows_fault()) {
        const Words lines = split_lines(screen);
        const std::string& sentence = lines.at(lines.size() - 3);
        CHECK((contains(screen, "which the checks use") ||
               (sentence.ends_with('.') && sentence[0] != ' ')));
    }
}

}  // namespace

TEST_CASE("each pair's first screen shows its symptom, and only its last gives the remedy") {
    for (std::size_t i = 0; i < all_pairs().size(); ++i) {
        const Pair& pair = all_pairs()[i];
        Assignment practice = {"", true, false, {}};
        practice.add(pair, 0);
        Exercise& exercise = practice.exercises.front();
        exercise.pair.original = pair.folder;
        const Attempt attempt = {&exercise, pair.broken(), false, all_verdicts()[i],
                                 background_of(practice, exercise)};
        const auto screen = [&](Stage stage) { return draw_stage(attempt, stage, {}); };
        INFO(pair.name, "\n", screen(Stage::symptom), screen(Stage::evidence));
        REQUIRE(attempt.has_stages());
        check_symptom(attempt, screen(Stage::symptom));
        for (const std::string& remedy : remedies_of(pair, attempt.verdict)) {
            INFO(remedy);
            CHECK_FALSE(says(screen(Stage::symptom), remedy));
            CHECK_FALSE(says(screen(Stage::place), remedy));
        }
        CHECK(says(screen(Stage::remedy), pair.hints.back()));
        const Finding& first = attempt.verdict.findings.front();
        if (const std::string quote = quote_line(first.place, {}); !quote.empty()) {
            CHECK_FALSE(contains(screen(Stage::evidence), quote));
            CHECK(contains(screen(Stage::place), quote));
        }
        // "It exited with status 1" is no evidence.
        CHECK((first.kind != FindingKind::wrong_result || !first.details.empty()));
    }
}

TEST_CASE("a wrong result's evidence claims no more than is so") {
    const auto evidence = [](const std::string& name) {
        const Pair& pair = find_pair(all_pairs(), name);
        return draw_verdict(all_verdicts().at(&pair - all_pairs().data()), {});
    };
    CHECK(says(evidence("result-not-copied-back"), "none of that reached the host"));
    CHECK_FALSE(says(evidence("isamin-index-base"), "nothing came back"));
    CHECK_FALSE(says(evidence("softmax-overflow"), "more than once"));
    CHECK_FALSE(says(evidence("variance-cancels"), "in rows of 5"));
    CHECK(says(evidence("float-sum-loses-precision"), "element 2 was last written"));
    CHECK(says(evidence("gemm-row-major"), "last written by cublasSgemm"));
}

TEST_CASE("an answer that touches a few bytes of a 4 GB array needs little memory to judge") {
    const Pair& pair = find_pair(all_pairs(), "byte-count-in-int");
    JudgeOptions options;
    options.target = Target::simulator;
    options.limits.memory_bytes = 300 << 20;
    const Verdict verdict = judge_answer(Judge(), pair, pair.fixed(), options);
    CHECK_MESSAGE(verdict.outcome == Outcome::pass, draw_verdict(verdict, {}));
}

TEST_CASE("each broken.cu is sent to its own pair, or to none if its finding names no cause") {
    const Catalogue& pairs = all_pairs();
    const std::vector<Verdict>& verdicts = all_verdicts();
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        INFO(pairs[i].name);
        REQUIRE(!verdicts[i].findings.empty());
        for (const Finding& finding : verdicts[i].findings) {
            INFO(join(finding.tags, " "));
            const Lesson lesson = lesson_for(pairs, finding);
            const bool names_cause =
                traits_of(finding.kind).names_cause || !pairs[i].explains.empty();
            CHECK(lesson.pair == (names_cause ? pairs[i].name : ""));
            CHECK(lesson.same_mistake == names_cause);
        }
    }
}

}  // namespace cuclinic::test
