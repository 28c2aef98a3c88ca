// How findings are drawn: in a terminal, a narrow one, and for editors.
#include "render/diagnostic.h"

#include <climits>
#include <random>

#include "course/helpers.h"
#include "render/markdown_text.h"

namespace cuclinic::test {
namespace {

struct Overrun {
    Overrun() {
        fs::current_path(scratch.path());
        scratch.write("layer.cu", "cudaMalloc(&values, 8704);\r\n    values[i] = 0;\r\n");
        finding.context = "sigmoid<<<5, 256>>>";
        finding.related = {{{"layer.cu", 1}, "allocated here"}};
        finding.extent = {"8,704 bytes", 8704, 8704, 10240};
    }
    Overrun(const Overrun&) = delete;
    Overrun& operator=(const Overrun&) = delete;
    ~Overrun() { fs::current_path(before); }

    fs::path before = fs::current_path();
    Scratch scratch;
    Finding finding =
        make_finding(FindingKind::out_of_bounds, "write past the end of a device allocation",
                     {"layer.cu", 2}, {"192 threads wrote up to 1,536 bytes too far"});
    Style style;
};

}  // namespace

TEST_CASE_FIXTURE(Overrun, "a finding in a terminal") {
    CHECK(draw_finding(finding, style, {"sigmoid-overrun", true}) ==
          "error: write past the end of a device allocation\n"
          "  --> layer.cu:2 in sigmoid<<<5, 256>>>\n"
          "   2 |     values[i] = 0;\n"
          "  192 threads wrote up to 1,536 bytes too far\n"
          "\n"
          "  [ 8,704 bytes                                    ]xxxxxxxx\n"
          "\n"
          "  allocated here:\n"
          "   1 | cudaMalloc(&values, 8704);\n"
          "\n"
          "  same mistake, explained: cuclinic show sigmoid-overrun\n");
}

TEST_CASE_FIXTURE(Overrun, "a finding for an editor") {
    style.for_editors = true;
    const std::string text = draw_finding(finding, style);
    CHECK(
        text.starts_with("layer.cu:2: error: write past the end of a device allocation, in "
                         "sigmoid<<<5, 256>>> [out-of-bounds]\n"));
    CHECK_HAS(text, "\nlayer.cu:1: note: allocated here\n");
}

TEST_CASE_FIXTURE(Overrun, "any extent is drawn within any width") {
    const std::vector<long long> offsets = {LLONG_MIN, -5000, -4,   0,        1,
                                            4000,      8704,  9000, LLONG_MAX};
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const std::size_t first = random() % (offsets.size() - 1);
        const std::size_t last = first + 1 + random() % (offsets.size() - first - 1);
        finding.extent = {"8,704 bytes, allocated at layer.cu:1", round % 9 == 0 ? 0 : 8704,
                          offsets[first], offsets[last]};
        style.width = 28 + static_cast<int>(random() % 90);
        const std::string text = draw_finding(finding, style);
        CHECK_HAS(text, "x");
        for (const std::string& line : split_lines(text)) {
            REQUIRE_MESSAGE(std::ssize(line) <= style.width, text);
        }
    }
}

TEST_CASE_FIXTURE(Overrun, "a program can neither drive the terminal nor have other files quoted") {
    finding.message = "\x1b[2J";
    style.quotable = {scratch.write("own.cu", "")};
    const std::string text = draw_finding(finding, style);
    CHECK_FALSE(contains(text, "\x1b"));
    CHECK_FALSE(contains(text, "values"));
}

TEST_CASE("a story's Markdown is drawn without its marks, and its tables fit") {
    const std::string story =
        "A *warp* has `n * 2 * 3` or 4 * 8.\n\n| Lane | Holds |\n|--:|---|\n| **0** | the whole "
        "sum |\n";
    CHECK(draw_markdown(story, {}) ==
          "A warp has `n * 2 * 3` or 4 * 8.\n\n  Lane  Holds\n  0     the whole sum\n");
    Style narrow;
    narrow.width = 18;
    CHECK(
        draw_markdown(story, narrow) ==
        "A warp has\n`n * 2 * 3` or\n4 * 8.\n\n  Lane  Holds\n\n  0     the whole\n        sum\n");
}

}  // namespace cuclinic::test
