// A command in a stream, and its place in the order that streams and events make.
#pragma once

#include <cstdint>

#include "simulator/runtime/clock.h"
#include "simulator/runtime/command.h"
#include "simulator/runtime/footprint.h"

namespace cuclinic::sim {

struct Stream {
    enum class Kind : std::uint8_t { legacy, blocking, non_blocking };

    Kind kind = Kind::blocking;
    int priority = 0;
    std::size_t slot = 0;               // its place in every vector clock
    const Stack* created_at = nullptr;  // null for the default streams
    const void* graph = nullptr;        // the executable graph that it is a branch of, if any
    Clock clock;
    std::uint64_t entries = 0;  // launches, copies and graphs that it has been given
    Clock clock_a_queue_ago;
    Microseconds finish = 0;
    const Stack* empty_wait = nullptr;  // its last wait for an event that was not yet recorded
};

struct Operation : Command {
    explicit Operation(Command command) : Command(std::move(command)) {}

    bool ends_before(const Clock& later) const { return later[stream->slot] >= number; }

    Stream* stream = nullptr;
    std::uint64_t number = 0;  // in the order of issue, over all streams
    Clock clock;
    Microseconds start = 0;
    bool may_race = false;  // set by an observer that needs the footprint; else none is gathered
    Footprint footprint;
    // What work other than a kernel came to, for the profiler.
    std::vector<const Allocation*> arrays;
    std::uint64_t bytes = 0;
    std::uint64_t arithmetic = 0;
    // Only when the settings ask for a history of writes.
    std::vector<std::pair<const Allocation*, Region>> written_regions;
    LaunchTrace trace;     // of a kernel
    bool faulted = false;  // it went wrong as it ran, and its finding has been reported
};

}  // namespace cuclinic::sim
