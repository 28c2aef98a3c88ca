// Puts into words the races between queued operations, and between one of them and the host.
#include "simulator/checkers/host/race_wording.h"

#include <fmt/format.h>

#include "report/wording.h"

namespace cuclinic::sim {
namespace {

const char* verb_for(Use use) {
    switch (use) {
    case Use::release:
        return "frees";
    case Use::creation:
        return "allocates";
    case Use::atomic:
    case Use::idle_atomic:
        return "updates";
    default:
        return only_reads(use) ? "reads" : "writes";
    }
}

std::string stream_name(const Stream& stream) {
    if (stream.graph != nullptr) {
        return "a graph instantiated at " + short_place(stream.created_at->place());
    }
    if (stream.created_at == nullptr) {
        return stream.kind == Stream::Kind::legacy ? "the default stream"
                                                   : "a thread's own default stream";
    }
    return fmt::format("{} stream created at {}",
                       stream.kind == Stream::Kind::non_blocking ? "a non-blocking" : "a",
                       short_place(stream.created_at->place()));
}

Finding race_on(FindingKind kind, const Touch& touch, Range bytes) {
    const Allocation& allocation = *touch.allocation;
    Finding finding;
    finding.kind = kind;
    finding.tags = {"global", only_reads(touch.use) ? "read" : "write"};
    finding.extent =
        allocation.extent(static_cast<long long>(bytes.first), static_cast<long long>(bytes.last));
    return finding;
}

std::string what_it_does(QueuedTouch queued) {
    return fmt::format("{} {} it", queued.operation.name, verb_for(queued.touch.use));
}

void relate_line(Finding& finding, const Sites& sites, QueuedTouch queued) {
    finding.related.push_back({sites[queued.touch.site], what_it_does(queued) + " here"});
}

Witness witness_of(std::uint64_t operation, const Touch& touch, Range bytes, const Sites& sites) {
    return {.operation = operation,
            .line = sites[touch.site].line,
            .allocation = touch.allocation->base,
            .offset = static_cast<std::int64_t>(bytes.first),
            .writes = !only_reads(touch.use)};
}

// The line that put it in a stream.
Place queued_at(const Operation& operation) {
    return (operation.graph_launched_at != nullptr ? operation.graph_launched_at : operation.stack)
        ->place();
}

Finding stream_race(QueuedTouch earlier, QueuedTouch later, Range bytes, const Sites& sites) {
    const Operation& first = earlier.operation;
    const Operation& second = later.operation;
    Finding finding = race_on(FindingKind::stream_race, later.touch, bytes);
    finding.message = "race between two streams on " + later.touch.allocation->description();
    finding.place = second.stack->place();
    finding.context = second.name;
    const std::string one = stream_name(*second.stream);
    const std::string other = stream_name(*first.stream);
    const bool from_one_line = one == other && first.stream->created_at != nullptr;
    finding.details = {
        fmt::format("{} in {}", what_it_does(later), one),
        fmt::format("{} in {}, and nothing makes one wait for the other", what_it_does(earlier),
                    from_one_line ? "another one from the same line" : other)};
    finding.advice = {
        fmt::format("use one stream for both, or put cudaEventRecord after {} and "
                    "cudaStreamWaitEvent before {}",
                    short_place(queued_at(first)), short_place(queued_at(second)))};
    if (queued_at(first) == queued_at(second)) {
        finding.advice.back() =
            "one line queues both: give each its own memory, use one stream for both, or put "
            "cudaEventRecord and cudaStreamWaitEvent between them";
    }
    if (first.stream->graph != nullptr && first.stream->graph == second.stream->graph) {
        finding.message =
            "race between two nodes of a graph on " + later.touch.allocation->description();
        finding.details = {
            fmt::format("{} and {}, and no path of edges leads from one to the other",
                        what_it_does(later), what_it_does(earlier))};
        finding.advice = {
            "make one a dependency of the other; in a capture, use one stream for both, or an "
            "event between them"};
        finding.tags.emplace_back("graph");
    }
    if (first.looks_synchronous) {
        finding.details.push_back(first.name + " can return before the device is done");
    }
    finding.sides = {{second.name, verb_for(later.touch.use)},
                     {first.name, verb_for(earlier.touch.use)}};
    finding.related = {{first.stack->place(), "the other operation"}};
    for (const Operation* each : {&second, &first}) {
        if (each->graph_launched_at != nullptr &&
            (each == &second || queued_at(first) != queued_at(second))) {
            finding.related.push_back({queued_at(*each), "the graph is launched here"});
        }
    }
    if (const Stack* wait = second.stream->empty_wait) {
        finding.related.push_back(
            {wait->place(), "this waits for nothing: its event was not yet recorded"});
    }
    relate_line(finding, sites, later);
    relate_line(finding, sites, earlier);
    return finding;
}

Finding early_free(const Operation& free, QueuedTouch user, Range bytes, const Sites& sites) {
    Finding finding = race_on(FindingKind::use_after_free, user.touch, bytes);
    finding.message = fmt::format("{} is freed while queued work still {} it",
                                  user.touch.allocation->description(), verb_for(user.touch.use));
    finding.place = free.stack->place();
    finding.context = free.name;
    finding.details = {fmt::format("{} in {}, and the host has not waited for that",
                                   what_it_does(user), stream_name(*user.operation.stream))};
    finding.advice = {
        "cudaFree does not wait for work on memory from cudaMallocAsync: use "
        "cudaFreeAsync in that work's stream"};
    finding.related = {{user.operation.stack->place(), "queued here"}};
    relate_line(finding, sites, user);
    return finding;
}

}  // namespace

Finding describe_conflict(QueuedTouch earlier, QueuedTouch later, Range bytes, const Sites& sites) {
    // Work that comes after a free finds no allocation, and is reported for that.
    const bool plain_free = later.touch.use == Use::release && later.operation.looks_synchronous;
    Finding finding = plain_free ? early_free(later.operation, earlier, bytes, sites)
                                 : stream_race(earlier, later, bytes, sites);
    finding.witnesses = {witness_of(later.operation.number, later.touch, bytes, sites),
                         witness_of(earlier.operation.number, earlier.touch, bytes, sites)};
    return finding;
}

Finding describe_host_race(QueuedTouch queued, const Touch& host, Place place, Range bytes,
                           const Sites& sites) {
    const Operation& operation = queued.operation;
    Finding finding = race_on(FindingKind::host_race, host, bytes);
    finding.tags.emplace_back(host.allocation->kind == MemoryKind::pinned ? "pinned" : "managed");
    finding.message = fmt::format("the host {} {} that queued work still {}", verb_for(host.use),
                                  host.allocation->description(), verb_for(queued.touch.use));
    finding.place = std::move(place);
    finding.details = {fmt::format("{} was only queued, in {}, and the host has not waited for it",
                                   operation.name, stream_name(*operation.stream))};
    finding.advice = {
        "wait first, with cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize"};
    finding.sides = {{"the host", verb_for(host.use)},
                     {operation.name, verb_for(queued.touch.use)}};
    finding.witnesses = {witness_of(0, host, bytes, sites),
                         witness_of(operation.number, queued.touch, bytes, sites)};
    finding.related = {{queued_at(operation), "queued here"}};
    relate_line(finding, sites, queued);
    return finding;
}

}  // namespace cuclinic::sim
