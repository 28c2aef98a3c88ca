// cuclinic profile, on the small programs of tests/estimates/programs/scenarios.cu. The long suite
// in tests/estimates holds its times to a GPU's.
#include <map>
#include <random>
#include <set>

#include "course/terminal.h"
#include "report/card_figures.h"
#include "report/json.h"
#include "simulator/profiler/queueing.h"
#include "simulator/profiler/requests.h"

namespace cuclinic::test {
namespace {

fs::path scenarios() {
    return repository() / "tests/estimates/programs/scenarios.cu";
}

std::string profile_of(const std::string& words) {
    return "cuclinic profile " + shell_word(scenarios().string()) + " --args " + words;
}

Json profiled(const std::string& words) {
    const ProcessResult result = Terminal("profile").run(profile_of(words) + " --json");
    REQUIRE_MESSAGE(result.succeeded(), result.output, result.errors);
    return Json::parse(result.output);
}

Json kernel_in(const Json& profile, const std::string& name) {
    const Json& kernels = profile.at("kernels");
    const auto found = std::find_if(kernels.begin(), kernels.end(),
                                    [&](const Json& each) { return each["name"] == name; });
    REQUIRE_MESSAGE(found != kernels.end(), name);
    return *found;
}

std::string costliest_line_of(const Json& kernel) {
    return split_lines(read_text(scenarios())).at(kernel["lines"].at(0)["line"].get<int>() - 1);
}

template <typename Index>
std::uint32_t passes_for(std::uint32_t size, bool is_shared_load, Index index) {
    std::array<std::uint64_t, sim::warp_size> offsets{};
    for (std::uint64_t lane = 0; lane < offsets.size(); ++lane) {
        offsets.at(lane) = index(lane) * size;
    }
    return sim::bank_passes({offsets.data(), sim::all_lanes, size}, is_shared_load).passes;
}

}  // namespace

TEST_CASE("a profile names each kernel's bound, its costliest line and the pair for it") {
    const Json profile = profiled("mistakes");
    for (const auto& [name, bound, line, pair] : std::vector<std::array<std::string, 4>>{
             {"strided", "", "eight times", "uncoalesced-access"},
             {"conflicted", "shared memory", "all in one bank", "bank-conflicts"},
             {"contended", "atomics", "all at one address", "atomic-contention"},
             {"alone", "too few blocks", "in double precision", "single-thread-launch"}}) {
        const Json& kernel = kernel_in(profile, name);
        INFO(kernel.dump());
        CHECK((bound.empty() ? is_one_of(kernel["bound"].get<std::string>(), {"memory", "cache"})
                             : kernel["bound"] == bound));
        CHECK_HAS(costliest_line_of(kernel), line);
        CHECK(kernel["lines"][0].value("explained_by", "") == pair);
        CHECK(kernel["double_precision_without_doubles"] == (name == "alone"));
    }
    CHECK(kernel_in(profile, "strided")["sectors"] == 4096 * 8 * (32 + 4));
    CHECK(kernel_in(profile, "conflicted")["bank_conflicts"] == 132 * 32 * 32 * 31);
    CHECK(kernel_in(profile, "set_one")["bound"] == "launch");
    CHECK(kernel_in(profile, "spilling")["registers"] == 32);
    CHECK(kernel_in(profile, "spilling")["spill_store_bytes"] > 0);
    const Json roomy = kernel_in(profile, "roomy");
    CHECK(roomy["occupancy"] == 5 * 4 / 64.0);
    CHECK(roomy["occupancy_limited_by"] == "shared memory");
    CHECK(roomy["active_threads_per_warp"] < 6);
    CHECK(roomy["double_precision_without_doubles"] == false);

    const Terminal terminal("profile");
    for (const char* part : {"Times are estimates for the NVIDIA H100", "set_one<2>",
                             "cuclinic show bank-conflicts"}) {
        terminal.expect(profile_of("mistakes --out 'my page.html'"), 0, part);
    }
    const std::string page = read_text(terminal.folder / "my page.html");
    CHECK_HAS(page, "<svg");
    CHECK_HAS(page, "set_one&lt;2&gt;");
    CHECK_HAS(page, "k &lt; rounds");
    CHECK_FALSE((contains(page, "<script") || contains(page, "src=")));
}

TEST_CASE("sampling changes no estimate, and says when it has changed the results") {
    const Json whole = profiled("light");
    const Json sampled = profiled("light --blocks sample");
    const double microseconds = kernel_in(whole, "mark")["microseconds"];
    CHECK(kernel_in(whole, "mark")["launches"] == 10);
    CHECK(kernel_in(sampled, "mark")["microseconds"] == microseconds);
    CHECK_HAS(whole["stdout"].get<std::string>(), " complete");
    CHECK(whole["notes"].empty());
    CHECK(std::stod(whole["stdout"].get<std::string>()) ==
          doctest::Approx(microseconds).epsilon(0.02));

    // This one would take minutes, so it is sampled without being asked.
    for (const Json& profile : {sampled, profiled("heavy")}) {
        CHECK(profile["sampled"] == Json{"mark"});
        CHECK_HAS(profile["stdout"].get<std::string>(), "incomplete");
        CHECK_HAS(profile["notes"].dump(), "then read incomplete results");
        CHECK_HAS(profile["notes"].dump(), "addresses of follow depend");
        CHECK_HAS(profile["notes"].dump(), "status 3");
    }
    CHECK(profiled("meeting --blocks sample")["sampled"].empty());
    CHECK_HAS(profiled("overrun")["notes"].dump(), "strided does something that a kernel may not");
}

TEST_CASE("inline assembly that divides by PTX's name for the warp size has a profile") {
    CHECK(kernel_in(profiled("lanes"), "lanes")["sectors"] == 8);
}

TEST_CASE("a profile says whether streams overlap") {
    const Json in_turn = profiled("in-turn")["program"];
    const Json side_by_side = profiled("side-by-side")["program"];
    CHECK(in_turn["streams_overlap"] == false);
    CHECK(in_turn["copies"] == 24);
    CHECK_HAS(in_turn["remarks"].dump(), "transfers-in-loop");
    CHECK(side_by_side["streams_overlap"] == true);
    CHECK(side_by_side["copy_microseconds"] == in_turn["copy_microseconds"]);
    CHECK(side_by_side["microseconds"] < 0.65 * in_turn["microseconds"].get<double>());
}

TEST_CASE("a card file takes a card's place, and a wrong one is refused") {
    const Terminal terminal("cards");
    CardFigures card = known_card("H100").value();
    card.name = "Slow <card>";
    card.atomic_same_float *= 2;
    terminal.write("slow.json", "\xEF\xBB\xBF" + replace_all(encode_card(card), "\n", "\r\n"));
    const Json slow =
        profiled("mistakes --card " + shell_word((terminal.folder / "slow.json").string()));
    CHECK(slow["card"] == card.name);
    CHECK(kernel_in(slow, "contended")["microseconds"].get<double>() ==
          doctest::Approx(
              2 * kernel_in(profiled("mistakes"), "contended")["microseconds"].get<double>())
              .epsilon(0.05));

    terminal.write("later.json", edited(encode_card(card), "\"format\": 1", "\"format\": 2"));
    terminal.write("short.json", edited(encode_card(card), "l2_latency", "other"));
    terminal.expect(profile_of("x --card later.json"), 2, "its format is 2");
    terminal.expect(profile_of("x --card short.json"), 2, "l2_latency must be a number above 0");
    terminal.expect(profile_of("x --card a100"), 2, "--measure-card");
    terminal.expect(profile_of("x --out main.cu"), 2, "ends in .html");
    terminal.expect(profile_of("x --on gpu"), 2, "leave out --on gpu");
    terminal.expect("cuclinic profile --measure-card mine.json", 2, "no NVIDIA GPU");
}

TEST_CASE("wide accesses take the passes through the banks that an H200 counted") {
    CHECK(passes_for(8, true, [](auto lane) { return lane / 2; }) == 1);
    CHECK(passes_for(8, true, [](auto lane) { return lane % 2; }) == 1);
    CHECK(passes_for(8, true, [](auto lane) { return lane % 4; }) == 2);
    CHECK(passes_for(8, true, [](auto lane) { return lane / 16 * 32; }) == 2);
    CHECK(passes_for(8, false, [](auto lane) { return lane / 2; }) == 2);
    CHECK(passes_for(8, true, [](auto lane) { return lane * 40; }) == 16);
    CHECK(passes_for(16, true, [](auto lane) { return lane / 16 * 32; }) == 2);
    CHECK(passes_for(16, true, [](auto lane) { return lane % 8; }) == 4);
    CHECK(passes_for(16, true, [](auto lane) { return lane % 16 * 2; }) == 8);
    CHECK(passes_for(16, false, [](auto lane) { return lane / 16; }) == 4);
}

TEST_CASE("wide accesses by lanes far apart take more passes than the ideal, with no conflict") {
    std::array<std::uint64_t, sim::warp_size> offsets{};
    offsets[20] = 16;
    const sim::BankPasses banks = sim::bank_passes({offsets.data(), 1U | 1U << 20, 16}, false);
    CHECK(banks.passes == 2);
    CHECK(banks.fewest == 2);
    CHECK(banks.ideal == 1);
}

TEST_CASE("random requests touch the sectors and banks that a plain count finds") {
    std::mt19937 random(7);
    sim::BankPassesMemo memo;
    for (int round = 0; round < 500; ++round) {
        const std::uint32_t size = 1U << random() % 5;
        const std::uint64_t range = 1U << random() % 12;
        const sim::LaneMask lanes = random() | 1U;
        std::array<std::uint64_t, sim::warp_size> offsets{};
        std::set<std::uint64_t> sectors;
        std::map<std::uint64_t, std::set<std::uint64_t>> banks;
        for (const int lane : sim::Lanes{lanes}) {
            const std::uint64_t offset = offsets.at(lane) = random() % range * size;
            sectors.insert(offset / 32);
            banks[offset / 4 % 32].insert(offset / 4);
        }
        std::size_t found = 0;
        for (const auto& line : sim::TouchedLines({offsets.data(), lanes, size})) {
            found += std::popcount(line.sectors());
        }
        REQUIRE(found == sectors.size());
        std::size_t deepest = 0;
        for (const auto& [bank, words] : banks) {
            deepest = std::max(deepest, words.size());
        }
        const std::size_t passes = sim::bank_passes({offsets.data(), lanes, size}, true).passes;
        REQUIRE(memo({offsets.data(), lanes, size}, true).passes == passes);
        std::ranges::for_each(offsets, [&](std::uint64_t& offset) { offset += size; });
        REQUIRE(memo({offsets.data(), lanes, size}, true).passes ==
                sim::bank_passes({offsets.data(), lanes, size}, true).passes);
        REQUIRE((size <= 4 ? passes == deepest : passes >= deepest));
    }
}

TEST_CASE("a time lies between the largest of its parts and their sum, and grows with each") {
    std::mt19937 random(11);
    for (int round = 0; round < 500; ++round) {
        const double latency = 1 + random() % 1000;
        std::array<sim::Queueing, 1> unit = {{{static_cast<double>(random() % 1000), 0.25}}};
        const double time = sim::time_with_queues(latency, unit);
        REQUIRE(time >= std::max(latency, unit[0].busy));
        REQUIRE(time <= latency + unit[0].busy);
        REQUIRE(sim::time_with_queues(latency + 50, unit) > time);
        unit[0].busy += 50;
        REQUIRE(sim::time_with_queues(latency, unit) > time);
    }
}

}  // namespace cuclinic::test
